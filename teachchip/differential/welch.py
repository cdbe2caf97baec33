"""The t statistic that lets each group have its own variance, for the true labels or for shuffled ones."""

from typing import NamedTuple

import numpy as np

from teachchip.core.numerics import Floats, Mask, divide
from teachchip.core.parallel import batches

from .observations import Observations

_PRODUCTS_AT_ONCE = 250_000


class Mean(NamedTuple):
    """An estimate, the square of its standard error, and the degrees of freedom of that."""

    value: Floats
    variance: Floats
    df: Floats


class Sums:
    """What a t statistic needs of each value. One matrix product then adds them up for many labellings."""

    def __init__(self, observations: Observations) -> None:
        self.paired = observations.in_group is None
        w, x = observations.weights.T, np.nan_to_num(observations.values.T)
        if not self.paired:  # centring leaves the difference alone, and saves digits
            x = x - np.nan_to_num(divide((w * x).sum(axis=0), w.sum(axis=0)))
        self.terms = np.ascontiguousarray([w > 0, w, w * x, w * x * x])
        self.totals = self.terms.sum(axis=1)
        self.complete = bool((w == 1).all())

    def change(self, labels: Mask) -> Mean:
        """Labellings × genes. A label gives a value its group or, if paired, its sign."""
        count, weight, _, squares = self.totals
        if self.paired:
            return _mean(count, weight, _product(np.where(labels, 1.0, -1.0), self.terms[2]), squares)
        inside = _product(labels.astype(float), self.terms)
        a, b = _mean(*inside), _mean(*(self.totals[:, None] - inside))
        variance = a.variance + b.variance
        df = divide(variance**2, a.variance**2 / a.df + b.variance**2 / b.df)
        return Mean(a.value - b.value, variance, df)

    def squared_t(self, labels: Mask) -> Floats:
        """Labellings × genes, with 0 where a labelling leaves a group too few values."""
        if self.paired or not self.complete:
            change = self.change(labels)
            return np.fmax(change.value**2 / np.maximum(change.variance, 1e-100), 0)
        # With no gaps, each group's mean is a fixed share of the difference, which saves most of the work.
        a, b = labels[0].sum(), (~labels[0]).sum()
        squared = _product(np.where(labels, 1 / a, -1 / b), self.terms[2]) ** 2
        variance = _product(np.where(labels, 1 / (a * (a - 1)), 1 / (b * (b - 1))), self.terms[3])
        variance -= squared * ((b * b / (a - 1) + a * a / (b - 1)) / (a + b) ** 2)
        squared /= np.maximum(variance, 1e-100, out=variance)
        return squared


def true_labels(observations: Observations) -> Mask:
    in_group = observations.in_group
    return np.ones(observations.values.shape[1], bool) if in_group is None else in_group


def observed_change(observations: Observations) -> Mean:
    """Each gene's change, under the labels that the samples really have.

    >>> values = np.array([[4.0, 6.0, 0.0, 2.0]])
    >>> change = observed_change(Observations(values, np.ones((1, 4)), np.arange(4) < 2))
    >>> [float(part[0]) for part in change]
    [4.0, 2.0, 2.0]
    """
    change = Sums(observations).change(true_labels(observations)[None])
    return Mean(*(part.ravel() for part in change))


def _product(labels: Floats, terms: Floats) -> Floats:
    """labels @ terms, in pieces too small for BLAS to share out: on a busy machine its threads cost time."""
    sums = np.empty((*terms.shape[:-2], len(labels), terms.shape[-1]))
    for genes in batches(terms.shape[-1], _PRODUCTS_AT_ONCE // labels.size):
        np.matmul(labels, terms[..., genes], out=sums[..., genes])
    return sums


def _mean(count: Floats, weight: Floats, total: Floats, squares: Floats) -> Mean:
    """From the sums of 1, w, wx and wx²."""
    mean, df = total / np.where(count > 0, weight, np.nan), np.where(count > 1, count - 1, np.nan)
    scatter = squares - total * mean
    return Mean(mean, scatter * (scatter > 1e-13 * squares) / (weight * df), df)
