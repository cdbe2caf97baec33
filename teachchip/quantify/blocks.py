"""Dividing the spots of a slide into blocks, one axis at a time. Positions are in pitches."""

import numpy as np

from teachchip.core.numerics import Floats, Integers

_BINS_A_PITCH = 8


def count_blocks(positions: Floats) -> int:
    """The largest number of equal, evenly spaced runs of spots that empty lanes set apart.

    >>> count_blocks(np.array([0, 1, 2, 3, 6.5, 7.5, 8.5, 9.5]))
    2
    """
    density = np.convolve(_histogram(positions), np.ones(_BINS_A_PITCH * 5 // 4))
    filled = density > 0.2 * np.median(density[density > 0])
    edges = np.flatnonzero(np.diff(filled, prepend=False, append=False)) / _BINS_A_PITCH
    starts, ends = edges[::2], edges[1::2]
    lanes = (ends[:-1] + starts[1:]) / 2
    for count in range(len(starts), 1, -1):
        even_cuts = np.linspace(starts[0], ends[-1], count + 1)[1:-1]
        cuts = np.abs(lanes - even_cuts[:, None]).argmin(axis=1)
        first, last = starts[np.append(0, cuts + 1)], ends[np.append(cuts, -1)]
        tolerance = 0.7 + 0.07 * np.median(last - first)
        even = np.ptp(last - first) < tolerance and np.ptp(np.diff(first)) < 1.5 * tolerance
        if even and (last - first).min() > 1.8:
            return count
    return 1


def assign_blocks(positions: Floats, count: int, spots: int | None = None) -> Integers:
    """The block of each position, from 0, where `count` runs of `spots` cover as many points as they can.

    >>> assign_blocks(np.array([0, 1, 2, 7, 8, 9.0]), 2, 3).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    if count == 1 or len(positions) == 0:
        return np.zeros(len(positions), int)
    length = spots or max(float(np.ptp(np.quantile(positions, [0.002, 0.998])) + 1) / count - 1, 1.0)
    width = int((length - 0.25) * _BINS_A_PITCH)
    covered = np.convolve(_histogram(positions), np.ones(width))  # by a run that ends at each bin
    covered = np.pad(covered, (0, max(count * width - len(covered), 0)))

    # best[k][i] is the most that k + 1 runs cover when the last of them ends at bin i.
    best = [covered]
    for _ in range(count - 1):
        before = np.concatenate([np.full(width, -np.inf), np.maximum.accumulate(best[-1])[:-width]])
        best.append(covered + before)
    ends = [int(best[-1].argmax())]
    for scores in best[-2::-1]:
        ends.insert(0, int(scores[: ends[0] - width + 1].argmax()))
    centres = positions.min() + (np.array(ends) + 1 - width / 2) / _BINS_A_PITCH
    # The first of equally good runs ends on its last spot, which puts its centre a little early.
    return np.searchsorted((centres[:-1] + centres[1:]) / 2 + 0.25, positions)


def _histogram(positions: Floats) -> Integers:
    return np.bincount(((positions - positions.min()) * _BINS_A_PITCH).astype(int))
