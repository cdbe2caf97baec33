"""The result of hierarchical clustering."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from teachchip.core.numerics import Floats

Cluster = tuple[int, ...]
"""The rows of the genes in it, in ascending order."""


@dataclass(frozen=True, eq=False)
class Merge:
    left: Cluster
    right: Cluster
    similarity: float


@dataclass(frozen=True, eq=False)
class Step:
    """The table of similarities from which one merge was chosen."""

    clusters: list[Cluster]
    similarities: Floats


@dataclass(frozen=True, eq=False)
class Tree:
    linkage: Floats
    """SciPy's linkage matrix: a row a merge, with left, right, height (1 - r) and size.

    The genes are nodes 0 to n - 1, and merge k makes node n + k.
    """
    steps: Sequence[Step] = ()
    """One for each merge, if they were asked for."""

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The genes under each node."""
        clusters: list[Cluster] = [(gene,) for gene in range(len(self.linkage) + 1)]
        for left, right in self.children:
            clusters.append(tuple(sorted(clusters[left] + clusters[right])))
        return clusters

    @property
    def children(self) -> list[list[int]]:
        return self.linkage[:, :2].astype(int).tolist()

    @property
    def merges(self) -> list[Merge]:
        pairs = zip(self.children, self.linkage[:, 2].tolist(), strict=True)
        return [
            Merge(self.clusters[left], self.clusters[right], 1 - height) for (left, right), height in pairs
        ]

    def leaf_order(self, like: Sequence[int] | None = None) -> list[int]:
        """The genes from top to bottom. Any branch may be flipped, so `like` picks among the valid orders."""
        genes = len(self.linkage) + 1
        rank = np.arange(genes) if like is None else np.argsort(like)
        below = {gene: [gene] for gene in range(genes)}
        for node, pair in enumerate(self.children, genes):
            first, second = sorted(
                (below.pop(child) for child in pair), key=lambda leaves: fmean(rank[leaves])
            )
            below[node] = first + second
        return below.popitem()[1]
