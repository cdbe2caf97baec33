"""Filling in missing values, for methods that cannot do without them.

Reference: Troyanskaya et al. (2001), Bioinformatics 17:520.
"""

from dataclasses import replace

import numpy as np

from teachchip.core.expression import Expression
from teachchip.core.numerics import Floats, divide, row_means
from teachchip.core.parallel import batches

_DISTANCES_AT_ONCE = 4_000_000


def impute(values: Floats, *, neighbours: int = 10) -> Floats:
    """Give each gap in genes × arrays the mean of the nearest genes' values on that array.

    Distance is the mean squared difference over the arrays that two genes share. Where the neighbours
    have no value either, the array's mean serves.

    >>> impute(np.array([[1, np.nan], [1.1, 5], [9, 0]]), neighbours=1)[0].tolist()
    [1.0, 5.0]
    """
    present, known = 1.0 * ~np.isnan(values), np.nan_to_num(values)
    filled, count = values.astype(float), min(neighbours, len(values) - 1)
    gapped = np.flatnonzero(present.any(axis=1) & ~present.all(axis=1))
    # Σ(x − y)² over shared arrays is Σx² − 2Σxy + Σy², which is one matrix product.
    left, right = np.hstack([known**2, -2 * known, present]), np.hstack([present, known, known**2])
    for batch in batches(len(gapped), _DISTANCES_AT_ONCE // len(values)):
        genes = gapped[batch]
        distance = divide(left[genes] @ right.T, present[genes] @ present.T)
        distance[np.arange(len(genes)), genes] = np.nan  # which sorts last
        nearest = np.argpartition(distance, count - 1, axis=1)[:, :count]
        filled[genes] = np.where(present[genes], values[genes], row_means(values[nearest].mT))
    return np.where(np.isnan(filled), row_means(values.T), filled)


def with_gaps_filled(expression: Expression) -> Expression:
    """Imputed values get no weight, so no test takes them for measurements."""
    weights = np.isfinite(expression.values) * (1.0 if expression.weights is None else expression.weights)
    return replace(expression, values=impute(expression.values), weights=weights)
