"""Fitting a scenario to real two-colour arrays."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from teachchip.core.errors import TeachchipError
from teachchip.core.parallel import Progress
from teachchip.core.spots import Spots
from teachchip.simulate.experiment import simulate_experiment
from teachchip.simulate.scenario import Scenario

from .realism import array_statistics
from .search import Fit, Knob, aim, search

FEWEST_SPOTS = 500
_SEEDS, _ARRAYS = 6, 2  # each trial of the settings is this many experiments of this many arrays
_MOST_GENES = 10_000  # a larger slide's statistics are those of a part of it


def fit_scenario(spots: Spots, *, progress: Progress | None = None) -> Fit:
    """Copy what can be read off the arrays, and search for the rest."""
    usable = np.count_nonzero((spots.foreground > spots.background).all(axis=2), axis=0).min()
    if usable < FEWEST_SPOTS:
        raise TeachchipError(
            f"Fitting needs two-colour arrays with {FEWEST_SPOTS} or more spots above background."
        )
    real = array_statistics(spots)
    if not real["flagged"].any():  # the program that measured them sets no flags
        real["flagged"] = np.nan
    fixed = _read_off(spots, real)

    def whole(found: dict[str, float]) -> dict[str, Any]:
        scatter = found[
            "noise.multiplicative"
        ]  # biology and labelling cannot be told apart, so they keep in step
        return fixed | found | {"genes.biological_sd": scatter, "genes.module_sd": scatter}

    def trial(found: dict[str, float], seed: int) -> pd.DataFrame:
        return array_statistics(_spots(whole(found) | {"design.replicates": _ARRAYS} | _smaller(fixed), seed))

    settings = whole(search(real, _knobs(aim(real)), trial, seeds=_SEEDS, progress=progress))
    fresh = [_spots(settings | {"design.replicates": 4}, seed) for seed in range(_SEEDS, _SEEDS + 3)]
    return Fit(settings, real, pd.concat(map(array_statistics, fresh)), fresh[0])


def _spots(settings: Mapping[str, Any], seed: int) -> Spots:
    return simulate_experiment(Scenario.checked({}, settings), seed=1_000 + seed).spots()


def _read_off(spots: Spots, real: pd.DataFrame) -> dict[str, Any]:
    """The settings that need no search."""
    layout, tips = spots.layout, int(spots.layout.block.max())
    diameter = real["diameter"].median()
    return {
        "genes.count": int((~layout.is_empty).sum()),
        "design.replicates": min(len(spots.arrays), 1_000),
        "design.dye_swap": "alternate",
        "slide.blocks": list(layout.blocks or (ceil(tips / 4), min(tips, 4))),
        "slide.spots": list(layout.spots),
        "slide.pitch": round(float(np.fmax(_pitch(spots), np.fmax(1.3 * diameter, 60)))),
        "slide.pin_size_sd": 0.03,
        "scanner.pixel_size": min(spots.pixel_size, 80),
        "bias.array_sd": round(float(np.nan_to_num(real["median_m"].std())), 3),
        "artefacts.haze": 0.1,
        "artefacts.missing": 0,
    }


def _pitch(spots: Spots) -> float:
    if "x" not in spots.measures:
        return 180.0
    steps = np.diff(spots.measures["x"][:, 0])[np.diff(spots.layout.column) == 1]
    return float(pd.Series(np.abs(steps)).median() * spots.pixel_size)


def _smaller(fixed: Mapping[str, Any]) -> dict[str, Any]:
    (down, across), genes = fixed["slide.blocks"], fixed["genes.count"]
    kept = min(down, max(round(down * _MOST_GENES / genes), 2))
    return {"slide.blocks": [kept, across], "genes.count": genes * kept // down}


def _knobs(target: pd.Series) -> dict[str, Knob]:
    spread, diameter = (
        max(target["a_high"] - target["a_low"], 0.1) / 3.3,
        np.nan_to_num(target["diameter"], nan=110),
    )
    lean = (2 * target["a_middle"] - target["a_low"] - target["a_high"]) / (
        3.3 * spread
    )  # towards the dim end
    floor, bend = 2 ** (target["a_low"] - 0.5), np.copysign(target["bend"] / 1.3, target["tilt"])
    red, green = (max(target[f"{channel}_background"], 0) for channel in ("red", "green"))
    knobs = {
        "genes.abundance": Knob(target["a_middle"], 2, 17, 0.15),
        "genes.abundance_sd": Knob(spread, 0.2, 5, 0.1),
        "genes.abundance_skew": Knob(np.clip(-12 * lean, -3, 3), -8, 8, 0.5),
        "genes.silent": Knob(0.04 + 0.15 * max(lean, 0), 0, 0.4, 0.005),
        "noise.non_specific": Knob(floor, 0, 20_000, 0.15 * floor),
        "noise.non_specific_sd": Knob(0.25, 0, 2, 0.06),
        "noise.multiplicative": Knob(target["bright_scatter"] / 2.6, 0.005, 1.5, 0.015),
        "noise.additive": Knob(20, 0, 5_000, 4 + 0.1 * floor),
        "bias.dye_offset": Knob(target["median_m"], -6, 6, 0.05),
        "bias.intensity": Knob(bend, *((0, 4) if bend >= 0 else (-4, 0)), 0.06),
        "bias.intensity_centre": Knob((target["a_low"] + target["a_middle"]) / 2, 0, 20, 0.1),
        "bias.print_tip_sd": Knob(0.7 * target["tip_sd"] if target["tip_sd"] > 0 else 0, 0, 2, 0.02),
        "bias.spatial_sd": Knob(0.15, 0, 2, 0.02),
        "bias.spatial_range": Knob(1_000, 200, 6_000, 150),
        "scanner.red_background": Knob(red, 0, 60_000, 1 + 0.05 * red),
        "scanner.green_background": Knob(green, 0, 60_000, 1 + 0.05 * green),
    }
    if np.isfinite(target["flagged"]):
        knobs["artefacts.missing"] = Knob(target["flagged"], 0, 0.7, 0.005)
    if np.isfinite(target["diameter"]):
        knobs["slide.diameter"] = Knob(diameter, 0.8 * diameter, 1.1 * diameter, 0.02 * diameter)
        knobs["slide.size_sd"] = Knob(target["size_spread"], 0, 0.5, 0.015)
    return knobs
