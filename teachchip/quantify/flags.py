"""Flagging the spots whose ratios mean nothing."""

from collections.abc import Mapping

import numpy as np

from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, Integers
from teachchip.core.spots import CHANNELS, Flag

_STANDARD_ERRORS = 4
_VARIANCE_OF_A_MEDIAN = np.pi / 2  # relative to that of a mean


def flag_spots(layout: Layout, measures: Mapping[str, Floats]) -> Integers:
    """ABSENT where nothing was printed, NOT_FOUND where neither channel rises clear of its background,
    and BAD where both are mostly saturated."""
    uncertainty = np.sqrt(1 / measures["pixels"] + _VARIANCE_OF_A_MEDIAN / measures["background_pixels"])
    visible = [
        measures[channel] - measures[f"{channel}_background"]
        > _STANDARD_ERRORS * uncertainty * measures[f"{channel}_background_sd"]
        for channel in CHANNELS
    ]
    saturated = [measures[f"{channel}_saturated"] > 50 for channel in CHANNELS]
    return np.select(
        [layout.is_empty, np.all(saturated, axis=0), ~np.any(visible, axis=0)],
        [Flag.ABSENT, Flag.BAD, Flag.NOT_FOUND],
        Flag.OK,
    )
