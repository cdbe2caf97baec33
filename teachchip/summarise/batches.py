"""Working on many probe sets at once."""

from collections.abc import Callable

import numpy as np

from teachchip.core.chips import ChipLayout
from teachchip.core.numerics import Floats, Integers
from teachchip.core.parallel import in_parallel

_VALUES_AT_ONCE = 100_000


def for_each_set(summary: Callable[..., Floats], layout: ChipLayout, *tables: Floats) -> Floats:
    """Sets × arrays, from tables of arrays × pairs.

    `summary` gets each table as arrays × sets × pairs, for a batch of equally large sets, and gives arrays
    × sets.
    """
    summaries = np.empty((len(layout.sizes), len(tables[0])))

    def work(batch: tuple[Integers, Integers]) -> None:
        sets, pairs = batch
        summaries[sets] = summary(*(table.take(pairs, axis=1) for table in tables)).T

    in_parallel(work, list(layout.by_size(max(_VALUES_AT_ONCE // len(tables[0]), 1))))
    return summaries


def median(values: Floats, axis: int = -1) -> Floats:
    """With the axis kept. Sorting a few values is several times faster than `np.median`."""
    ordered, count = np.sort(values, axis), values.shape[axis]
    return (ordered.take([(count - 1) // 2], axis) + ordered.take([count // 2], axis)) / 2
