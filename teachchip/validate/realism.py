"""The statistics by which a simulated array is compared with a real one."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from teachchip import summarise
from teachchip.core.chips import Probes
from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, robust_sd, row_medians
from teachchip.core.spots import CHANNELS, Spots
from teachchip.normalise.local_regression import lowess
from teachchip.normalise.ratios import log_ratios


class Statistic(NamedTuple):
    title: str
    matters: float
    """A difference worth removing, should real arrays happen to agree more closely than this."""


STATISTICS = {
    "red_background": Statistic("Median background, red", 1),
    "green_background": Statistic("Median background, green", 1),
    "a_low": Statistic("A, 5th percentile", 0.1),
    "a_middle": Statistic("A, median", 0.1),
    "a_high": Statistic("A, 95th percentile", 0.1),
    "median_m": Statistic("Median M", 0.03),
    "bend": Statistic("Range of the MA curve", 0.03),
    "tip_sd": Statistic("SD between print tips", 0.005),
    "dim_scatter": Statistic("Scatter of M, dimmest fifth", 0.005),
    "bright_scatter": Statistic("Scatter of M, brightest fifth", 0.005),
    "neighbours": Statistic("Correlation of neighbours", 0.005),
    "flagged": Statistic("Share of spots flagged", 0.005),
    "diameter": Statistic("Median diameter, µm", 0.5),
    "size_spread": Statistic("SD of log diameter", 0.005),
    "pm_low": Statistic("log2 PM, 5th percentile", 0.05),
    "pm_middle": Statistic("log2 PM, median", 0.05),
    "pm_high": Statistic("log2 PM, 95th percentile", 0.1),
    "pm_top": Statistic("log2 PM, 99.9th percentile", 0.15),
    "mm_above": Statistic("Share of pairs with MM > PM", 0.01),
    "pm_with_mm": Statistic("Correlation of log2 PM and MM", 0.01),
    "present": Statistic("Share of sets called present", 0.015),
    "rma_sd": Statistic("Median SD between chips, RMA", 0.005),
}


def array_statistics(spots: Spots) -> pd.DataFrame:
    """A row an array, with the spotted arrays' `STATISTICS` and `tilt`, the rise of the MA curve.

    M and A are after background subtraction, for every printed spot that has them. Scatter is the scaled MAD
    of the residuals from a lowess curve of M on A, and so includes real biology. The curve's range is over
    the central 90% of A.
    """
    ratios, printed = log_ratios(spots, background="subtract"), ~spots.layout.is_empty
    all_m = np.where(printed[:, None], ratios.m, np.nan).T
    curves, (first, second) = lowess(ratios.a.T, all_m), _neighbouring_pairs(spots.layout)
    diameters = spots.measures.get(
        "diameter", 2 * np.sqrt(spots.measures.get("pixels", np.nan * ratios.m) / np.pi)
    )
    rows = []
    for array, (a, m, curve) in enumerate(zip(ratios.a.T, all_m, curves, strict=True)):
        residual, known = m - curve, np.isfinite(m)
        low, dim, middle, bright, high = np.quantile(a[known], [0.05, 0.2, 0.5, 0.8, 0.95])
        central = curve[(a >= low) & (a <= high)]
        tips = pd.Series(residual).groupby(spots.layout.block).median()
        ranks = pd.Series(residual).rank()
        diameter = diameters[printed & (spots.flags[:, array] >= 0), array] * spots.pixel_size
        rows.append(
            {
                f"{channel}_background": _median(spots.background[:, array, at])
                for channel, at in CHANNELS.items()
            }
            | {
                "a_low": low,
                "a_middle": middle,
                "a_high": high,
                "median_m": _median(m),
                "bend": np.ptp(central),
                "tip_sd": tips.std(),
                "dim_scatter": robust_sd(residual[a <= dim]),
                "bright_scatter": robust_sd(residual[a >= bright]),
                "neighbours": pd.DataFrame({0: ranks[first].to_numpy(), 1: ranks[second].to_numpy()})
                .corr()
                .at[0, 1],
                "flagged": np.mean(spots.flags[printed, array] < 0),
                "diameter": _median(diameter),
                "size_spread": robust_sd(np.log(diameter.clip(1))) if len(diameter) else np.nan,
                "tilt": _median(curve[a >= bright]) - _median(curve[a <= dim]),
            }
        )
    return pd.DataFrame(rows, index=list(spots.arrays))


def chip_statistics(probes: Probes) -> pd.DataFrame:
    """A row a chip, with the GeneChips' `STATISTICS`. `rma_sd` compares each chip with the next."""
    pm, mm = np.log2(probes.pm.clip(1)), np.log2(probes.mm.clip(1))
    quantiles = np.quantile(pm, [0.05, 0.5, 0.95, 0.999], axis=1)
    table = pd.DataFrame(quantiles.T, list(probes.arrays), ["pm_low", "pm_middle", "pm_high", "pm_top"])
    rma = summarise.METHODS["rma"](probes) if len(pm) > 1 else np.full((1, 1), np.nan)
    return table.assign(
        mm_above=np.mean(mm > pm, axis=1),
        pm_with_mm=[np.corrcoef(pair)[0, 1] for pair in zip(pm, mm, strict=True)],
        present=np.mean(summarise.detection_calls(summarise.detection_p(probes)) == "P", axis=0),
        rma_sd=np.median(np.abs(rma - np.roll(rma, 1, axis=1)), axis=0) / np.sqrt(2),
    )


def _median(values: Floats) -> float:
    return float(row_medians(values[None])[0]) if len(values) else np.nan


def _neighbouring_pairs(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each spot and the next in its row, unless the two are duplicates."""
    beside = (np.diff(layout.column) == 1) & (np.diff(layout.row) == 0)
    duplicates = (layout.id[1:] == layout.id[:-1]) & (layout.name[1:] == layout.name[:-1])
    first = np.flatnonzero(beside & ~duplicates)
    return first, first + 1
