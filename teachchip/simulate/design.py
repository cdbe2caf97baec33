"""The samples of an experiment, and which pairs of them share an array."""

from collections.abc import Sequence

import pandas as pd

from teachchip.core.errors import TeachchipError, did_you_mean
from teachchip.core.samples import Samples

from .scenario import MOST_ARRAYS, Scenario


def make_samples(scenario: Scenario) -> Samples:
    """Samples are called GROUP-1, GROUP-2 and so on, and arrays array1, array2 and so on."""
    design = scenario.design
    replicates = range(1, design.replicates + 1)
    group_of = {f"{group}-{number}": group for group in scenario.groups for number in replicates}
    channels = (
        ["Cy3", "Cy5"] if scenario.scanner.channels == 2 and scenario.platform == "slide" else ["Target"]
    )
    pairs: Sequence[tuple[str, ...]] = [
        (pair.cy3, pair.cy5) for pair in design.arrays or ()
    ] or _direct_pairs(scenario)
    if channels == ["Target"]:
        pairs = [(sample,) for sample in dict.fromkeys(sample for pair in pairs for sample in pair)]
    if len(pairs) > MOST_ARRAYS:
        raise TeachchipError(f"The design has {len(pairs):,} arrays. Use at most {MOST_ARRAYS:,}.")
    used = {sample for pair in pairs for sample in pair}
    for sample in sorted(used - group_of.keys()):
        raise TeachchipError(
            f"design.arrays names '{sample}', but samples are GROUP-1 to GROUP-{design.replicates} "
            f"(design.replicates). {did_you_mean(sample, group_of)}"
        )
    targets = pd.DataFrame(pairs, columns=channels)
    targets.insert(0, "Name", [f"array{number + 1:0{len(str(len(pairs)))}d}" for number in range(len(pairs))])
    sheet = pd.DataFrame([item for item in group_of.items() if item[0] in used], columns=["sample", "group"])
    if design.batches > 1:  # the arrays are done in order, a batch at a time
        targets["Batch"] = [1 + number * design.batches // len(pairs) for number in range(len(pairs))]
        first_use = targets.melt("Batch", channels, value_name="sample").groupby("sample")["Batch"].min()
        sheet["batch"] = sheet["sample"].map(first_use)
    return Samples(targets, sheet)


def _direct_pairs(scenario: Scenario) -> list[tuple[str, str]]:
    """(Cy3, Cy5) with each replicate of each group against the same replicate of the baseline."""
    baseline, *others = scenario.groups
    swap = scenario.design.dye_swap
    pairs = []
    for group in others:
        for number in range(1, scenario.design.replicates + 1):
            pair = f"{baseline}-{number}", f"{group}-{number}"
            if swap != "alternate" or number % 2 == 1:
                pairs.append(pair)
            if swap == "both" or (swap == "alternate" and number % 2 == 0):
                pairs.append((pair[1], pair[0]))
    return pairs
