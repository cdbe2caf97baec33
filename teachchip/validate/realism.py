"""The statistics by which a simulated array is compared with a real one."""

import numpy as np
import pandas as pd

from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, robust_sd, row_medians
from teachchip.core.spots import CHANNELS, Spots
from teachchip.normalise.local_regression import lowess
from teachchip.normalise.ratios import log_ratios

STATISTICS = {
    "red_background": "Median background, red",
    "green_background": "Median background, green",
    "a_low": "A, 5th percentile",
    "a_middle": "A, median",
    "a_high": "A, 95th percentile",
    "median_m": "Median M",
    "bend": "Range of the MA curve",
    "tip_sd": "SD between print tips",
    "dim_scatter": "Scatter of M, dimmest fifth",
    "bright_scatter": "Scatter of M, brightest fifth",
    "neighbours": "Correlation of neighbours",
    "flagged": "Share of spots flagged",
    "diameter": "Median diameter, µm",
    "size_spread": "SD of log diameter",
}


def array_statistics(spots: Spots) -> pd.DataFrame:
    """A row an array, with the columns of `STATISTICS` and `tilt`, the rise of the MA curve.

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


def _median(values: Floats) -> float:
    return float(row_medians(values[None])[0]) if len(values) else np.nan


def _neighbouring_pairs(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each spot and the next in its row, unless the two are duplicates."""
    beside = (np.diff(layout.column) == 1) & (np.diff(layout.row) == 0)
    duplicates = (layout.id[1:] == layout.id[:-1]) & (layout.name[1:] == layout.name[:-1])
    first = np.flatnonzero(beside & ~duplicates)
    return first, first + 1
