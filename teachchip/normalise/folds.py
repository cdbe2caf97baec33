"""Folds: a ratio said the way biologists say it."""

from dataclasses import dataclass
from math import isnan
from typing import Literal


@dataclass(frozen=True)
class Fold:
    """How many times more, or how many times less. `size` is never below 1."""

    size: float
    direction: Literal["induced", "repressed", "unchanged", "missing"]


def fold_change(ratio: float) -> Fold:
    """A ratio of 1 or more is its own fold; below 1 the fold is the reciprocal.

    >>> fold_change(0.25)
    Fold(size=4.0, direction='repressed')
    """
    if isnan(ratio) or ratio <= 0:
        return Fold(float("nan"), "missing")
    if ratio < 1:
        return Fold(1 / ratio, "repressed")
    return Fold(ratio, "induced" if ratio > 1 else "unchanged")
