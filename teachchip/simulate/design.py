"""The samples of an experiment, which of them share an array, and the order of the arrays."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise

import pandas as pd

from teachchip.core.errors import TeachchipError, did_you_mean
from teachchip.core.samples import Samples
from teachchip.differential.contrasts import POOL

from .scenario import MOST_ARRAYS, Scenario
from .streams import Streams

Array = tuple[str, ...]
"""The samples in Cy3 and Cy5, or a one-colour array's only sample."""


def make_samples(scenario: Scenario, seed: int = 1) -> Samples:
    """Samples are called GROUP-1, GROUP-2 and so on, and arrays array1, array2 and so on.

    >>> loop = Scenario.checked({"design": {"kind": "loop", "groups": ["a", "b", "c"], "replicates": 1}})
    >>> make_samples(loop).targets[["Cy3", "Cy5"]].to_numpy().tolist()
    [['a-1', 'b-1'], ['b-1', 'c-1'], ['c-1', 'a-1']]
    """
    design = scenario.design
    group_of = {_sample(group, number): group for group in scenario.groups for number in _numbers(scenario)}
    arrays = _listed(scenario, group_of) or _planned(scenario)
    two_colour = scenario.scanner.channels == 2 and scenario.platform == "slide"
    if not two_colour:  # with no ratios to take, a pool has no use
        arrays = [(sample,) for sample in _used(arrays) if sample in group_of]
    if (count := len(arrays) * design.technical_replicates) > MOST_ARRAYS:
        raise TeachchipError(f"The design has {count:,} arrays. Use at most {MOST_ARRAYS:,}.")
    group_of[POOL] = POOL
    arrays = _in_order(arrays * design.technical_replicates, group_of, design.order, Streams(seed))

    channels, used = ["Cy3", "Cy5"] if two_colour else ["Target"], _used(arrays)
    targets = pd.DataFrame(arrays, columns=channels)
    targets.insert(0, "Name", [f"array{number + 1:0{len(str(count))}d}" for number in range(count)])
    sheet = pd.DataFrame([item for item in group_of.items() if item[0] in used], columns=["sample", "group"])
    if design.times:
        sheet["time"] = sheet["group"].map(dict(zip(scenario.groups, design.times, strict=True)))
    if design.batches > 1:  # the arrays are done in order, a batch at a time
        targets["Batch"] = [1 + number * design.batches // count for number in range(count)]
        first_use = targets.melt("Batch", channels, value_name="sample").groupby("sample")["Batch"].min()
        sheet["batch"] = sheet["sample"].map(first_use)
    return Samples(targets, sheet)


def _sample(group: str, number: int) -> str:
    return f"{group}-{number}"


def _numbers(scenario: Scenario) -> range:
    return range(1, scenario.design.replicates + 1)


def _used(arrays: Sequence[Array]) -> list[str]:
    return list(dict.fromkeys(sample for array in arrays for sample in array))


def _listed(scenario: Scenario, known: Mapping[str, str]) -> list[Array]:
    arrays: list[Array] = [(pair.cy3, pair.cy5) for pair in scenario.design.arrays or ()]
    for sample in sorted(set(_used(arrays)) - known.keys()):
        raise TeachchipError(
            f"design.arrays names '{sample}', but samples are GROUP-1 to GROUP-{scenario.design.replicates} "
            f"(design.replicates). {did_you_mean(sample, known)}"
        )
    return arrays


def _planned(scenario: Scenario) -> list[Array]:
    design, arrays = scenario.design, []
    swap = "both" if design.kind in ("dye-swap", "latin-square") else design.dye_swap
    for number, pair in _KINDS[design.kind](scenario.groups, _numbers(scenario)):
        if swap == "both":
            arrays += [pair, pair[::-1]]
        else:  # a loop already has every sample in both dyes
            turned = swap == "alternate" and number % 2 == 0 and design.kind != "loop"
            arrays.append(pair[::-1] if turned else pair)
    return arrays


# Each kind of design gives its pairs of samples, each with the number of its replicate.
_Plan = list[tuple[int, Array]]


def _direct(groups: list[str], numbers: range) -> _Plan:
    """Each sample against the same replicate of the baseline."""
    return [(n, (_sample(groups[0], n), _sample(group, n))) for group in groups[1:] for n in numbers]


def _reference(groups: list[str], numbers: range) -> _Plan:
    """Each sample against a pool of them all."""
    return [(n, (POOL, _sample(group, n))) for n in numbers for group in groups]


def _loop(groups: list[str], numbers: range) -> _Plan:
    """One ring through all the samples."""
    ring = [(n, _sample(group, n)) for n in numbers for group in groups]
    return [(n, (green, red)) for (n, green), (_, red) in pairwise([*ring, ring[0]])]


def _latin_square(groups: list[str], numbers: range) -> _Plan:
    """Every two groups meet, and each replicate starts one group later than the last."""
    rows = {n: [groups[(at + n - 1) % len(groups)] for at in range(len(groups))] for n in numbers}
    return [(n, (_sample(a, n), _sample(b, n))) for n, row in rows.items() for a, b in combinations(row, 2)]


def _time_course(groups: list[str], numbers: range) -> _Plan:
    """Each time against the one before."""
    return [(n, (_sample(a, n), _sample(b, n))) for n in numbers for a, b in pairwise(groups)]


_KINDS: dict[str, Callable[[list[str], range], _Plan]] = {
    "direct": _direct,
    "dye-swap": _direct,
    "reference": _reference,
    "loop": _loop,
    "latin-square": _latin_square,
    "time-course": _time_course,
}


def _in_order(arrays: list[Array], group_of: Mapping[str, str], order: str, streams: Streams) -> list[Array]:
    """The arrays in the order of the work. Arrays are alike if they have the same groups in the same dyes."""
    if order in ("random", "blocked"):
        arrays = [arrays[at] for at in streams("order of arrays").permutation(len(arrays))]
    kinds = [tuple(group_of[sample] for sample in array) for array in arrays]
    places: Sequence[float] = range(len(arrays))
    if order == "by-group":
        places = [kinds.index(kind) for kind in kinds]
    if order == "blocked":  # spread the arrays of each kind evenly from first to last
        total = Counter(kinds)
        places = [(kinds[:at].count(kind) + 0.5) / total[kind] for at, kind in enumerate(kinds)]
    return [arrays[at] for at in sorted(range(len(arrays)), key=places.__getitem__)]
