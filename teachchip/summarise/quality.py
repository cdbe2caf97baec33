"""Telling a bad chip from its fellows. Reference: Brettschneider et al. (2008), Technometrics 50:241."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from teachchip.core.chips import Probes
from teachchip.core.numerics import Floats, row_medians

from .batches import for_each_set, median
from .robust_average import median_polish, normalised_log_pm

_MOST_SETS = 3_000
_FEWEST_CHIPS = 3  # of two that disagree, either may be the bad one


@dataclass(frozen=True, eq=False)
class ChipQuality:
    """From an even sample of the probe sets."""

    arrays: tuple[str, ...]
    rle: Floats
    """Relative log expression, sets × arrays: each value less its set's median."""
    nuse: Floats
    """Normalised unscaled standard error, sets × arrays: above 1 where a chip fits the others badly."""
    degradation: Floats
    """Mean log2 PM in ten steps from the 5' end to the 3', less the first; steps × arrays."""

    def table(self) -> pd.DataFrame:
        lower, upper = np.quantile(self.rle, [0.25, 0.75], axis=0)
        slope = np.polyfit(np.linspace(0, 1, len(self.degradation)), self.degradation, 1)[0]
        return pd.DataFrame(
            {"NUSE": row_medians(self.nuse.T), "RLE spread": upper - lower, "3' bias": slope},
            list(self.arrays),
        )

    def faults(self) -> dict[str, str]:
        """What is wrong with each chip that stands out."""
        table = self.table()
        usual = table.median()
        signs = {
            "its probes fit the other chips' badly (NUSE)": table["NUSE"] > 1.05,
            "its expression scatters widely (RLE)": table["RLE spread"] > 2 * usual["RLE spread"] + 0.05,
            "its RNA is more degraded (3' bias)": table["3' bias"] > usual["3' bias"] + 0.3,
        }
        found = {array: [sign for sign, shown in signs.items() if shown[array]] for array in self.arrays}
        return {
            array: "; ".join(signs) for array, signs in found.items() if signs and len(table) >= _FEWEST_CHIPS
        }


def chip_quality(probes: Probes) -> ChipQuality:
    count = len(probes.layout.sizes)
    layout = probes.layout.select(np.arange(0, count, 1 + count // _MOST_SETS))
    sample = replace(probes, layout=layout)
    log_pm = normalised_log_pm(sample)
    levels = for_each_set(lambda values: median_polish(values)[0], layout, log_pm)
    errors = for_each_set(_unscaled_error, layout, log_pm)

    along = (np.arange(len(layout.pm)) - layout.starts.repeat(layout.sizes)) / layout.sizes.repeat(
        layout.sizes
    )
    by_step = pd.DataFrame(np.log2(sample.pm.T.clip(1))).groupby((10 * along).astype(int)).mean().to_numpy()
    return ChipQuality(probes.arrays, levels - median(levels), errors / median(errors), by_step - by_step[0])


def _unscaled_error(values: Floats) -> Floats:
    """Huber's weights turn down the probes that miss the fit, and a chip with less weight has more error."""
    misfit = np.abs(median_polish(values)[1])
    scale = np.median(misfit, axis=(0, 2), keepdims=True) / 0.6745 + 1e-9
    return 1 / np.sqrt(np.minimum(1.345 * scale / (misfit + 1e-12), 1).sum(axis=-1))
