"""From two intensities a spot to its log ratio M and its log intensity A."""

from dataclasses import dataclass

from teachchip.core.layout import Layout
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats, log2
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

    With `use_flags`, a spot with a negative flag gets no weight.
    """
    correct = choose(BACKGROUND_METHODS, background, "background correction")
    signal = log2(correct(spots.foreground, spots.background))
    red, green = signal[..., RED], signal[..., GREEN]
    trusted = (spots.flags >= 0) | (not use_flags)
    return LogRatios(m=red - green, a=(red + green) / 2, weights=trusted.astype(float), layout=spots.layout)
