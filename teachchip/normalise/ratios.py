"""From two intensities a spot to its log ratio M and its log intensity A."""

from dataclasses import dataclass

import numpy as np

from teachchip.core.layout import Layout
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats, log2, row_means
from teachchip.core.spots import GREEN, RED, Spots

from .background import BACKGROUND_METHODS, BackgroundMethod


@dataclass(frozen=True, eq=False)
class LogRatios:
    """M, A and weights before normalisation, each spots × arrays."""

    m: Floats
    a: Floats
    weights: Floats
    layout: Layout


def log_ratios(
    spots: Spots, *, background: str | BackgroundMethod = "floor", use_flags: bool = True
) -> LogRatios:
    """M = log2(red / green) and A = log2 √(red · green), after background correction.

    With `use_flags`, a spot with a negative flag gets no weight. With one channel, A is a spot's mean
    over the arrays, and M is each array's difference from that.
    """
    correct = choose(BACKGROUND_METHODS, background, "background correction")
    signal = log2(correct(spots.foreground, spots.background))
    red, green = signal[..., RED], signal[..., GREEN]
    if spots.one_channel:
        mean = np.broadcast_to(row_means(red)[:, None], red.shape)
        m, a = red - mean, mean
    else:
        m, a = red - green, (red + green) / 2
    trusted = (spots.flags >= 0) | (not use_flags)
    return LogRatios(m, a, trusted.astype(float), spots.layout)
