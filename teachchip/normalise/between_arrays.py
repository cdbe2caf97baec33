"""Normalisation between arrays."""

import numpy as np

from teachchip.core.numerics import Floats
from teachchip.core.parallel import in_parallel


def quantile_normalise(values: Floats) -> Floats:
    """Give every column the same distribution: each rank gets its mean over the columns.

    Tied values share the value at their middle rank. None may be missing.
    Reference: Bolstad et al. (2003), Bioinformatics 19:185.

    >>> quantile_normalise(np.array([[1.0, 30], [3, 10]])).tolist()
    [[5.5, 16.5], [16.5, 5.5]]
    """
    columns = range(values.shape[1])
    orders = in_parallel(lambda column: np.argsort(values[:, column]).astype(np.int32), columns)
    target = np.zeros(len(values))
    for column, order in enumerate(orders):
        target += values[:, column].take(order)
    target /= len(columns)
    normalised = np.empty(values.shape, order="F")

    def fill(column: int) -> None:
        first = np.flatnonzero(np.diff(values[:, column].take(orders[column]), prepend=-np.inf))
        ties = np.diff(first, append=len(values))
        normalised[orders[column], column] = np.repeat(
            (target[first + (ties - 1) // 2] + target[first + ties // 2]) / 2, ties
        )

    in_parallel(fill, columns)
    return normalised
