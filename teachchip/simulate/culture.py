"""What the two platforms share: the genes, the samples grown from them, and the truth about both."""

from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import Floats
from teachchip.core.samples import Samples
from teachchip.core.settings import Overrides
from teachchip.differential.contrasts import POOL, Contrast

from .biology import Biology, make_biology
from .catalogue import load_scenario, recorded_seed
from .design import make_samples
from .preparation import preparation_error
from .scenario import Scenario
from .streams import Streams
from .truth import Truth

MOST_MEASUREMENTS = 50_000_000  # spots × arrays
MOST_CELLS = 400_000_000  # on all the chips together

ScenarioSource = str | PathLike[str] | Scenario


@dataclass(frozen=True, eq=False)
class Culture:
    scenario: Scenario
    seed: int
    biology: Biology
    samples: Samples
    abundance: dict[str, Floats]
    """Log2, by sample and then gene."""

    def preparation_error(self, sample: str, dye: str, array: str) -> Floats:
        """What extraction, amplification and labelling add to each gene's log2 abundance in one channel."""
        scenario, genes = self.scenario.in_effect(), len(self.biology.id)
        return preparation_error(scenario, Streams(self.seed), genes, sample=sample, dye=dye, array=array)

    def truth_with(self, spots: pd.DataFrame) -> Truth:
        biology = self.biology
        labels = pd.DataFrame({"id": biology.id, "name": biology.name})
        expressed = np.isfinite(biology.abundance)
        baseline, *others = self.scenario.groups
        changes = [
            pd.DataFrame({"contrast": str(Contrast(group, baseline)), "id": biology.id, "log2_fold": folds})
            for group, folds in biology.log2_folds[others].items()
        ]
        differential = pd.concat(changes, ignore_index=True)
        return Truth(
            genes=labels.assign(
                expressed=expressed,
                log2_abundance=np.where(expressed, biology.abundance, np.nan),
                sd=biology.sd,
                module=biology.module,
                family=biology.family,
                kind=biology.kind,
            ),
            differential=differential.assign(changed=differential["log2_fold"] != 0),
            expression=labels.join(pd.DataFrame(self.abundance).replace(-np.inf, np.nan)),
            spots=spots,
        )


def grow(source: ScenarioSource, seed: int | None, overrides: Overrides | None, *, platform: str) -> Culture:
    seed = recorded_seed(source) if seed is None else seed
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise TeachchipError(f"The seed cannot be {seed}. Give a whole number from 0 to 2^63 - 1.")
    stated = load_scenario(source, overrides)
    if stated.platform != platform:
        raise TeachchipError(
            "Use simulate_chips for a GeneChip scenario, and simulate_experiment for slides."
        )
    model, streams = stated.in_effect(), Streams(int(seed))
    samples = make_samples(model, streams.seed)
    each, most = (
        (2 * max(model.chip.pairs), MOST_CELLS)
        if platform == "genechip"
        else (model.slide.copies, MOST_MEASUREMENTS)
    )
    if max(model.gene_count * each, (model.chip.side or 0) ** 2) * len(samples.arrays) > most:
        raise TeachchipError(
            f"The arrays would hold more than {most:,} spots or cells in all. Use fewer of either."
        )
    biology = make_biology(model, streams)
    assert samples.sheet is not None
    members = zip(samples.sheet["sample"], samples.sheet["group"], strict=True)
    abundance = {name: biology.sample(group, streams.of(name)) for name, group in members if name != POOL}
    if POOL in samples.sheet["sample"].to_numpy():  # equal amounts of RNA from every sample
        abundance[POOL] = np.logaddexp2.reduce(list(abundance.values())) - np.log2(len(abundance))
    return Culture(stated, int(seed), biology, samples, abundance)
