"""Adjustments that learn what chance can do by relabelling the replicates.

Every gene is relabelled in the same way, so the correlation between genes is kept.
Reference: Westfall and Young (1993), Resampling-Based Multiple Testing.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from math import comb

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import Floats, Mask
from teachchip.core.parallel import batches

from .observations import Observations
from .welch import Sums, observed_change, true_labels

_CELLS_AT_ONCE = 100_000
_ROUNDING = 1e-9  # statistics this close are tied


@dataclass(frozen=True)
class PermutationAdjustment:
    """An adjustment that needs the data, and not only their p-values. It ranks genes by Welch's t."""

    rule: Callable[[Floats, Iterable[Floats]], Floats]
    """From the genes' t², weakest first, and batches of the same under relabelling, to their q."""
    seed: int = 0

    def adjust(self, observations: Observations, permutations: int) -> Floats:
        if permutations < 1:
            raise TeachchipError(f"There cannot be {permutations} permutations. Ask for 1,000 or more.")
        change = observed_change(observations)
        q, genes = np.full(len(change.value), np.nan), np.flatnonzero(change.variance > 0)
        if len(genes):
            observed = change.value[genes] ** 2 / change.variance[genes]
            genes, observed = genes[np.argsort(observed)], np.sort(observed)
            sums = Sums(observations.select(genes))
            labels = relabellings(observations, permutations, self.seed)
            at_once = min(max(_CELLS_AT_ONCE // len(genes), 16), 128)
            null: Iterator[Floats] = (sums.squared_t(labels[some]) for some in batches(len(labels), at_once))
            q[genes] = self.rule(observed * (1 - _ROUNDING) - _ROUNDING, null)
        return q


def relabellings(observations: Observations, most: int, seed: int = 0) -> Mask:
    """Every relabelling if there are at most `most`; otherwise the true one and a random sample.

    Pairs have their signs flipped, and separate groups have their labels shuffled.

    >>> four_pairs = Observations(np.ones((1, 4)), np.ones((1, 4)))
    >>> len(relabellings(four_pairs, 1000)), len(relabellings(four_pairs, 10))
    (16, 10)
    """
    true, random = true_labels(observations), np.random.default_rng(seed)
    count, chosen = len(true), int(true.sum())
    if observations.in_group is None:
        if 2**count <= most:
            return np.array(list(product([True, False], repeat=count)))
        return np.vstack([true, random.random((most - 1, count)) < 0.5])
    if comb(count, chosen) <= most:
        return np.eye(count, dtype=bool)[np.array(list(combinations(range(count), chosen)))].any(axis=1)
    return np.vstack([true, random.permuted(np.tile(true, (most - 1, 1)), axis=1)])


def step_down_max_t(observed: Floats, null: Iterable[Floats]) -> Floats:
    """How often the best of a gene and all weaker genes, once relabelled, does as well as that gene did."""
    beaten, tries = np.zeros(len(observed)), 0
    for batch in null:
        beaten += (np.fmax.accumulate(batch, axis=1) >= observed).sum(axis=0, dtype=np.int32)
        tries += len(batch)
    return np.maximum.accumulate(beaten[::-1] / tries)[::-1]


def false_discovery_rate(observed: Floats, null: Iterable[Floats]) -> Floats:
    """The mean number of relabelled genes that do as well as a gene, over the number that really do."""
    by_chance, tries = np.zeros(len(observed)), 0
    for batch in null:
        by_chance += batch.size - np.searchsorted(np.sort(batch, axis=None), observed)
        tries += len(batch)
    really = len(observed) - np.searchsorted(observed, observed)
    return np.minimum.accumulate(np.minimum(by_chance / tries / really, 1))
