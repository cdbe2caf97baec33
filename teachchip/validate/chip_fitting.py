"""Fitting a scenario to real GeneChips."""

from typing import Any

import numpy as np
import pandas as pd

from teachchip.core.chips import Probes
from teachchip.core.errors import TeachchipError
from teachchip.core.parallel import Progress
from teachchip.simulate.chip_experiment import simulate_chips
from teachchip.simulate.scenario import Scenario

from .realism import chip_statistics
from .search import Fit, Knob, aim, search

_TRIAL_SETS = 1_500
_SEEDS = 3


def fit_chips(probes: Probes, *, progress: Progress | None = None) -> Fit:
    layout = probes.layout
    if not layout.has_mismatches or len(layout.sizes) < 100:
        raise TeachchipError("Fitting needs chips with mismatch probes and 100 or more probe sets.")
    real = chip_statistics(probes)
    fixed: dict[str, Any] = {
        "platform": "genechip",
        "genes.count": len(layout.sizes),
        "genes.biological_sd": 0.05,
        "genes.module_sd": 0.05,
        "design.replicates": min(max(len(probes.arrays) // 2, 2), 20),
        "chip.pairs": np.quantile(layout.sizes, [0.05, 0.95]).clip(2, 100).astype(int).tolist(),
        "chip.array_sd": round(float(np.nan_to_num(real["pm_middle"].std())), 3),
    }

    def simulated(settings: dict[str, Any], seed: int) -> Probes:
        return simulate_chips(Scenario.checked({}, fixed | settings), seed=1_000 + seed).probes()

    def trial(settings: dict[str, float], seed: int) -> pd.DataFrame:
        return chip_statistics(
            simulated(settings | {"genes.count": _TRIAL_SETS, "design.replicates": 1}, seed)
        )

    found = search(real, _knobs(aim(real)), trial, seeds=_SEEDS, progress=progress)
    fresh = [simulated(found | {"design.replicates": 1}, seed) for seed in range(_SEEDS, _SEEDS + 3)]
    return Fit(fixed | found, real, pd.concat(map(chip_statistics, fresh)), fresh[0])


def _knobs(target: pd.Series) -> dict[str, Knob]:
    floor, top = 2 ** target["pm_low"], 2 ** target["pm_top"]
    knobs = {
        "genes.silent": Knob(0.85 - target["present"], 0, 0.95, 0.03),
        "genes.abundance": Knob(target["pm_middle"] + 2.3, 2, 18, 0.2),
        "chip.optical": Knob(0.7 * floor, 0, 20_000, 0.08 * floor),
        "chip.non_specific": Knob(0.6 * floor, 0, 20_000, 0.08 * floor),
        "chip.saturation": Knob(1.4 * top, 100, 1e7, 0.2 * top),
        "chip.mismatch_penalty": Knob(2, 0.2, 6, 0.15),
        "chip.likeness_sd": Knob(0.9, 0, 3, 0.1),
    }
    return knobs | ({"chip.cell_sd": Knob(0.14, 0.01, 1, 0.015)} if np.isfinite(target["rma_sd"]) else {})
