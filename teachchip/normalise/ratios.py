"""From two intensities a spot to its log ratio M and its log intensity A."""

from collections.abc import Sequence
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
    controls: Sequence[str] = ()
    """The ids or names of the spots that the user knows to be unchanged."""

    def usable(self, values: Floats) -> Floats:
        """The values, but missing where a spot has no weight."""
        return np.where(self.weights > 0, values, np.nan)


def log_ratios(
    spots: Spots,
    *,
    background: str | BackgroundMethod = "floor",
    use_flags: bool = True,
    flag_weight: float = 0,
    dim_below: float = 0,
    saturated_from: float = 0,
    controls: Sequence[str] = (),
) -> LogRatios:
    """M = log2(red / green) and A = log2 √(red · green), after background correction.

    With `use_flags`, a spot with a negative flag gets `flag_weight`. A spot gets no weight if no channel
    stands `dim_below` above its background, or if one reaches `saturated_from`; 0 turns either off.
    With one channel, A is a spot's mean over the arrays, and M is each array's difference from that.
    """
    correct = choose(BACKGROUND_METHODS, background, "background correction")
    signal = log2(correct(spots.foreground, spots.background))
    red, green = signal[..., RED], signal[..., GREEN]
    if spots.one_channel:
        mean = np.broadcast_to(row_means(red)[:, None], red.shape)
        m, a = red - mean, mean
    else:
        m, a = red - green, (red + green) / 2
    weights = np.where((spots.flags >= 0) | (not use_flags), 1.0, flag_weight)
    if dim_below:
        weights *= (spots.foreground - spots.background >= dim_below).any(axis=-1)
    if saturated_from:
        weights *= ~(spots.foreground >= saturated_from).any(axis=-1)
    return LogRatios(m, a, weights, spots.layout, controls)
