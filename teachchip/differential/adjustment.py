"""Adjusting p-values for the number of genes tested."""

from typing import Protocol

import numpy as np

from teachchip.core.numerics import Floats

USUAL_LEVEL = 0.05
"""A gene is called changed where its adjusted p-value, q, is below this."""


class Adjustment(Protocol):
    def __call__(self, p: Floats, /) -> Floats:
        """Adjust the p-values of one contrast. A missing one stays missing and is not counted."""


def benjamini_hochberg(p: Floats) -> Floats:
    """The lowest false discovery rate at which each gene would be called.

    Reference: Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57:289.

    >>> benjamini_hochberg(np.array([0.01, 0.04, np.nan, 0.03])).round(3).tolist()
    [0.03, 0.04, nan, 0.04]
    """
    tests = np.count_nonzero(~np.isnan(p))
    largest_first = np.argsort(p)[:tests][::-1]
    rank = np.arange(tests, 0, -1)
    q = np.full(len(p), np.nan)
    q[largest_first] = np.minimum.accumulate(p[largest_first] * tests / rank)
    return q


def unadjusted(p: Floats) -> Floats:
    """Leave the p-values as they are."""
    return p


ADJUSTMENTS: dict[str, Adjustment] = {"bh": benjamini_hochberg, "none": unadjusted}
