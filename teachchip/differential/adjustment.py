"""Adjusting p-values for the number of genes tested."""

from typing import Protocol

import numpy as np

from teachchip.core.numerics import Floats

from .permutation import PermutationAdjustment, false_discovery_rate, step_down_max_t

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


def bonferroni(p: Floats) -> Floats:
    """Multiply by the number of tests, which bounds the chance of even one false call.

    >>> bonferroni(np.array([0.01, 0.04, np.nan, 0.03])).round(3).tolist()
    [0.03, 0.12, nan, 0.09]
    """
    return np.minimum(p * np.count_nonzero(~np.isnan(p)), 1)


def holm(p: Floats) -> Floats:
    """Bonferroni's promise at less cost: multiply each p by the number of tests not yet passed.

    Reference: Holm (1979), Scandinavian Journal of Statistics 6:65.

    >>> holm(np.array([0.01, 0.04, np.nan, 0.03])).round(3).tolist()
    [0.03, 0.06, nan, 0.06]
    """
    tests = np.count_nonzero(~np.isnan(p))
    smallest_first = np.argsort(p)[:tests]
    q = np.full(len(p), np.nan)
    q[smallest_first] = np.maximum.accumulate(p[smallest_first] * np.arange(tests, 0, -1))
    return np.minimum(q, 1)


def unadjusted(p: Floats) -> Floats:
    """Leave the p-values as they are."""
    return p


ADJUSTMENTS: dict[str, Adjustment | PermutationAdjustment] = {
    "bh": benjamini_hochberg,
    "bonferroni": bonferroni,
    "holm": holm,
    "westfall-young": PermutationAdjustment(step_down_max_t),
    "permutation-fdr": PermutationAdjustment(false_discovery_rate),
    "none": unadjusted,
}
