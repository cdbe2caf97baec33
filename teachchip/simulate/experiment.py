"""A simulated experiment, in memory: biology, then samples, then slides, then scans."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd

from teachchip.core.errors import TeachchipError
from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats
from teachchip.core.samples import Samples
from teachchip.core.scan import Scan
from teachchip.core.settings import Overrides
from teachchip.core.spots import GREEN, RED, Spots
from teachchip.differential.contrasts import Contrast

from .biology import Biology, make_biology
from .catalogue import load_scenario, recorded_seed
from .design import make_samples
from .hybridisation import Hybridisation, hybridise
from .printing import PrintRun, plan_print_run
from .scanner import amplification, render, tabulate
from .scenario import Scenario
from .streams import Streams
from .truth import Truth

MOST_MEASUREMENTS = 50_000_000  # spots × arrays


@dataclass(frozen=True, eq=False)
class Experiment:
    """Scans are drawn only when asked for, and come out the same in any order."""

    scenario: Scenario
    seed: int
    biology: Biology
    samples: Samples
    print_run: PrintRun
    abundance: dict[str, Floats]
    """Log2, by sample and then gene."""
    hybridisations: dict[str, Hybridisation]

    @property
    def layout(self) -> Layout:
        return self.print_run.layout

    def scan(self, array: str, *, gain: float = 1) -> Scan:
        """The images of an array, named as in `samples.arrays`, at a multiple of the scenario's gain."""
        streams = Streams(self.seed).of(array)
        return render(self.hybridisations[array], self.print_run, self.scenario.in_effect(), streams, gain)

    def spots(self) -> Spots:
        """Spot tables for every array, from the same model but without drawing pixels."""
        scenario, streams = self.scenario.in_effect(), Streams(self.seed)
        arrays = self.hybridisations.items()
        return Spots.join(
            [tabulate(one, self.print_run, scenario, streams.of(name), name) for name, one in arrays]
        )

    @cached_property
    def truth(self) -> Truth:
        biology = self.biology
        labels = pd.DataFrame({"id": biology.id, "name": biology.name})
        expressed = np.isfinite(biology.abundance)
        level = np.where(expressed, biology.abundance, np.nan)
        baseline, *others = self.scenario.groups
        changes = [
            pd.DataFrame({"contrast": str(Contrast(group, baseline)), "id": biology.id, "log2_fold": folds})
            for group, folds in biology.log2_folds[others].items()
        ]
        differential = pd.concat(changes, ignore_index=True)
        return Truth(
            genes=labels.assign(
                expressed=expressed,
                log2_abundance=level,
                sd=biology.sd,
                module=biology.module,
                family=biology.family,
                kind=biology.kind,
            ),
            differential=differential.assign(changed=differential["log2_fold"] != 0),
            expression=labels.join(pd.DataFrame(self.abundance).replace(-np.inf, np.nan)),
            spots=pd.concat([self._true_spots(array) for array in self.samples.arrays], ignore_index=True),
        )

    def _true_spots(self, array: str) -> pd.DataFrame:
        one = self.hybridisations[array]
        columns = {"array": array, "feature": self.layout.address, "id": self.layout.id}
        place = {"x": one.slide.x, "y": one.slide.y, "diameter": 2 * one.slide.radius}
        scanner = self.scenario.in_effect().scanner
        counts = one.signal * amplification(scanner)
        signal = {"red": counts[:, RED], "green": counts[:, GREEN] if scanner.channels == 2 else np.nan}
        balance = np.log2(np.divide(*amplification(scanner))) if scanner.channels == 2 else 0
        artefacts = np.full(len(self.layout), "", dtype=object)
        for name, touched in one.artefacts().items():
            artefacts[touched] = [f"{others};{name}".lstrip(";") for others in artefacts[touched]]
        ratio = {"log2_ratio": one.log2_ratio, "bias": one.bias + balance}
        return pd.DataFrame({**columns, **place, **signal, **ratio, "artefacts": artefacts})


def simulate_experiment(
    scenario: str | PathLike[str] | Scenario, *, seed: int | None = None, overrides: Overrides | None = None
) -> Experiment:
    """Run a scenario. The same seed always gives the same experiment.

    >>> experiment = simulate_experiment("yeast-oxygen", overrides={"genes.count": 1000})
    >>> int(experiment.truth.differential["changed"].sum()), experiment.spots().foreground.shape
    (400, (1024, 6, 2))
    """
    seed = recorded_seed(scenario) if seed is None else seed
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise TeachchipError(f"The seed cannot be {seed}. Give a whole number from 0 to 2^63 - 1.")
    stated = load_scenario(scenario, overrides)
    model, streams = stated.in_effect(), Streams(seed)
    samples = make_samples(model)
    if model.gene_count * model.slide.copies * len(samples.arrays) > MOST_MEASUREMENTS:
        raise TeachchipError(
            f"Spots times arrays come to more than {MOST_MEASUREMENTS:,}. Use fewer of either."
        )
    biology = make_biology(model, streams)
    run = plan_print_run(model, biology, streams)
    assert samples.sheet is not None
    group_of = dict(zip(samples.sheet["sample"], samples.sheet["group"], strict=True))
    abundance = {name: biology.sample(group, streams.of(name)) for name, group in group_of.items()}
    hybridisations = {}
    for row in samples.targets.to_dict("records"):
        pair = np.column_stack([abundance[row.get(dye) or row["Target"]] for dye in ("Cy5", "Cy3")])
        hybridisations[row["Name"]] = hybridise(
            run, biology, pair, model, streams, row["Name"], row.get("Batch", 1)
        )
    return Experiment(stated, int(seed), biology, samples, run, abundance, hybridisations)
