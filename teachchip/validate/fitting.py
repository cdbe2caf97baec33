"""Fitting a scenario to real arrays: adjust its settings until its arrays have the same statistics."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import Floats
from teachchip.core.parallel import Progress, in_parallel
from teachchip.core.spots import Spots
from teachchip.simulate.experiment import simulate_experiment
from teachchip.simulate.scenario import Scenario

from .realism import STATISTICS, array_statistics

FEWEST_SPOTS = 500
_ROUNDS, _SEEDS, _ARRAYS = 9, 6, 2  # each trial of the settings is this many experiments of this many arrays
_MOST_GENES = 10_000  # a larger slide's statistics are those of a part of it


class _Knob(NamedTuple):
    """A setting that is searched for: where it starts, its limits, and a noticeable change in it."""

    start: float
    low: float
    high: float
    step: float


# A difference that matters in each statistic, should the real arrays happen to agree more closely than that.
_MATTERS = {"a_low": 0.1, "a_middle": 0.1, "a_high": 0.1, "median_m": 0.03, "bend": 0.03, "flagged": 0.005}
_MATTERS |= dict.fromkeys(["tip_sd", "dim_scatter", "bright_scatter", "neighbours", "size_spread"], 0.005)
_MATTERS |= {"diameter": 0.5, "red_background": 1.0, "green_background": 1.0}


@dataclass(frozen=True, eq=False)
class Fit:
    settings: Mapping[str, Any]
    """By dotted key, over the defaults."""
    real: pd.DataFrame
    simulated: pd.DataFrame
    """The statistics of arrays from seeds that the search did not use."""
    example: Spots

    @property
    def scenario(self) -> Scenario:
        return Scenario.checked({}, self.settings)

    def comparison(self) -> pd.DataFrame:
        """By statistic: the real arrays' range, the simulated median, and whether it is `within` that range
        once the range is made a quarter wider. One or two arrays show no range, and get a tenth."""
        real = self.real[list(STATISTICS)].dropna(axis=1)
        low, high, simulated = real.min(), real.max(), self.simulated[list(real)].median()
        least = np.maximum(0.1 * (high + low).abs() / 2, 3 * pd.Series(_MATTERS)[real.columns])
        margin = np.maximum((high - low) / 8, least * (len(real) < 3))
        within = simulated.between(low - margin, high + margin)
        return pd.DataFrame({"low": low, "high": high, "simulated": simulated, "within": within})


def fit_scenario(spots: Spots, *, progress: Progress | None = None) -> Fit:
    """Copy what can be read off the arrays, and find the rest by damped Gauss-Newton steps."""
    usable = np.count_nonzero((spots.foreground > spots.background).all(axis=2), axis=0).min()
    if usable < FEWEST_SPOTS:
        raise TeachchipError(
            f"Fitting needs two-colour arrays with {FEWEST_SPOTS} or more spots above background."
        )
    real = array_statistics(spots)
    if not real["flagged"].any():  # the program that measured them sets no flags
        real["flagged"] = np.nan
    target = (
        real.min() + real.max()
    ) / 4 + real.median() / 2  # inside the range, and not swayed by one array
    fixed, knobs = _read_off(spots, real), _knobs(target)
    used = [name for name in _MATTERS if np.isfinite(target[name])]
    scale = np.maximum((real.max() - real.min())[used] / 4, pd.Series(_MATTERS)[used]).to_numpy()
    start, low, high, step = np.array(list(knobs.values())).T

    def settings_at(values: Floats) -> dict[str, Any]:
        found = dict(zip(knobs, values.round(4).tolist(), strict=True))
        scatter = found[
            "noise.multiplicative"
        ]  # biology and labelling cannot be told apart, so they keep in step
        return fixed | found | {"genes.biological_sd": scatter, "genes.module_sd": scatter}

    def misfit(values: Floats, seeds: int) -> Floats:
        trial = settings_at(values) | {"design.replicates": _ARRAYS} | _smaller(fixed)
        simulated = pd.concat(array_statistics(_spots(trial, seed)) for seed in range(seeds))
        return np.nan_to_num((simulated.median() - target)[used].to_numpy() / scale)

    values = start.clip(low, high)
    for done in range(_ROUNDS):
        if progress:
            progress("Fitting", done, _ROUNDS)
        if done % 3 == 0:  # the slopes change slowly, and one seed shows them well enough
            nudges = np.diag(np.where(values + step > high, -step, step))
            base, *nudged = in_parallel(lambda trial: misfit(trial, 1), [values, *(values + nudges)])
            slopes = (np.array(nudged) - base).T * np.sign(np.diag(nudges))
        values = _improved(values, misfit(values, _SEEDS), slopes, low, high, step)

    settings = settings_at(values)
    fresh = [_spots(settings | {"design.replicates": 4}, seed) for seed in range(_SEEDS, _SEEDS + 3)]
    return Fit(settings, real, pd.concat(map(array_statistics, fresh)), fresh[0])


def _improved(
    values: Floats, misfit: Floats, slopes: Floats, low: Floats, high: Floats, step: Floats
) -> Floats:
    """The short move, within the limits, that the slopes say would do most to remove the misfit."""
    from scipy.optimize import lsq_linear

    damping = 0.25 * np.eye(len(values))
    limits = np.maximum((low - values) / step, -4) - 1e-9, np.minimum((high - values) / step, 4) + 1e-9
    move = lsq_linear(np.vstack([slopes, damping]), np.append(-misfit, np.zeros(len(values))), limits).x
    return (values + 0.8 * move * step).clip(low, high)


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


def _knobs(target: pd.Series) -> dict[str, _Knob]:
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
        "genes.abundance": _Knob(target["a_middle"], 2, 17, 0.15),
        "genes.abundance_sd": _Knob(spread, 0.2, 5, 0.1),
        "genes.abundance_skew": _Knob(np.clip(-12 * lean, -3, 3), -8, 8, 0.5),
        "genes.silent": _Knob(0.04 + 0.15 * max(lean, 0), 0, 0.4, 0.005),
        "noise.non_specific": _Knob(floor, 0, 20_000, 0.15 * floor),
        "noise.non_specific_sd": _Knob(0.25, 0, 2, 0.06),
        "noise.multiplicative": _Knob(target["bright_scatter"] / 2.6, 0.005, 1.5, 0.015),
        "noise.additive": _Knob(20, 0, 5_000, 4 + 0.1 * floor),
        "bias.dye_offset": _Knob(target["median_m"], -6, 6, 0.05),
        "bias.intensity": _Knob(bend, *((0, 4) if bend >= 0 else (-4, 0)), 0.06),
        "bias.intensity_centre": _Knob((target["a_low"] + target["a_middle"]) / 2, 0, 20, 0.1),
        "bias.print_tip_sd": _Knob(0.7 * target["tip_sd"] if target["tip_sd"] > 0 else 0, 0, 2, 0.02),
        "bias.spatial_sd": _Knob(0.15, 0, 2, 0.02),
        "bias.spatial_range": _Knob(1_000, 200, 6_000, 150),
        "scanner.red_background": _Knob(red, 0, 60_000, 1 + 0.05 * red),
        "scanner.green_background": _Knob(green, 0, 60_000, 1 + 0.05 * green),
    }
    if np.isfinite(target["flagged"]):
        knobs["artefacts.missing"] = _Knob(target["flagged"], 0, 0.7, 0.005)
    if np.isfinite(target["diameter"]):
        knobs["slide.diameter"] = _Knob(diameter, 0.8 * diameter, 1.1 * diameter, 0.02 * diameter)
        knobs["slide.size_sd"] = _Knob(target["size_spread"], 0, 0.5, 0.015)
    return knobs
