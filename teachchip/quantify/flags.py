"""Flagging the spots whose ratios mean nothing."""

from collections.abc import Mapping

import numpy as np

from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, Integers, Mask
from teachchip.core.spots import CHANNELS, Flag

_STANDARD_ERRORS = 4
VARIANCE_OF_A_MEDIAN = np.pi / 2  # relative to that of a mean


def flag_spots(layout: Layout, measures: Mapping[str, Floats], *, off_image: Mask | bool = False) -> Integers:
    """ABSENT where nothing was printed. BAD where a spot is off the image, largely dust, or saturated in
    every channel. NOT_FOUND where no channel rises clear of its background."""
    channels = [channel for channel in CHANNELS if channel in measures]
    uncertainty = np.sqrt(1 / measures["pixels"] + VARIANCE_OF_A_MEDIAN / measures["background_pixels"])
    visible = [
        measures[channel] - measures[f"{channel}_background"]
        > _STANDARD_ERRORS * uncertainty * measures[f"{channel}_background_sd"]
        for channel in channels
    ]
    saturated = np.all([measures[f"{channel}_saturated"] > 80 for channel in channels], axis=0)
    bad = saturated | off_image | (measures.get("dust", 0) > 35)
    return np.select(
        [layout.is_empty, bad, ~np.any(visible, axis=0)], [Flag.ABSENT, Flag.BAD, Flag.NOT_FOUND], Flag.OK
    )
