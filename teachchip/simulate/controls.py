"""Control spots, whose signal is known without knowing any biology."""

import numpy as np
import pandas as pd

from .scenario import Controls

_BRIGHT, _TOP_OF_SERIES = 12.0, 15.0  # log2 signal


def control_table(controls: Controls) -> pd.DataFrame:
    """By id: `kind`, log2 `abundance` in the baseline, and `log2_fold` in every other group.

    Buffer holds no DNA, and foreign DNA has no partner in the sample. Genomic DNA catches a little of
    everything. Spike-ins are added to each sample in known amounts, in twofold steps or at set ratios.
    """
    nothing = -np.inf
    kinds = {
        "buffer": [(nothing, 0.0)] * controls.buffer,
        "foreign": [(nothing, 0.0)] * controls.foreign,
        "genomic": [(_BRIGHT, 0.0)] * controls.genomic,
        "housekeeping": [
            (level, 0.0) for level in np.linspace(_BRIGHT - 1, _BRIGHT + 2, controls.housekeeping)
        ],
        "dilution": [(_TOP_OF_SERIES - step, 0.0) for step in range(controls.dilutions)],
        "ratio": [(_BRIGHT - fold / 2, fold) for fold in np.log2(controls.ratios)],
    }
    rows = {f"{kind}-{n}": (kind, *row) for kind, spots in kinds.items() for n, row in enumerate(spots, 1)}
    table = pd.DataFrame(list(rows.values()), list(rows), ["kind", "abundance", "log2_fold"])
    return table.astype({"abundance": float, "log2_fold": float})
