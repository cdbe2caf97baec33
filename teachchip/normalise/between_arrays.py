"""Normalisation between arrays."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from teachchip.core.expression import Expression
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats, Integers, log2, row_means, row_medians
from teachchip.core.parallel import in_parallel

BetweenMethod = Callable[[Expression], Expression]


def quantile_normalise(values: Floats) -> Floats:
    """Give every column the same distribution: each rank gets its mean over the columns.

    Tied values share the value at their middle rank. A column with gaps is stretched to full length.
    Reference: Bolstad et al. (2003), Bioinformatics 19:185.

    >>> quantile_normalise(np.array([[1.0, 30], [3, 10]])).tolist()
    [[5.5, 16.5], [16.5, 5.5]]
    """
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    columns = np.flatnonzero(counts).tolist()

    def rank(column: int) -> tuple[Integers, Floats]:
        own = np.ascontiguousarray(values[:, column])
        order = np.argsort(own)[: counts[column]]
        return order.astype(np.int32), own.take(order)

    ranked = dict(zip(columns, in_parallel(rank, columns), strict=True))
    target = np.zeros(len(values))
    for _, ordered in ranked.values():
        target += _stretched(ordered, len(values))
    target /= max(len(columns), 1)
    normalised = np.full(values.shape, np.nan, order="F")

    def fill(column: int) -> None:
        order, ordered = ranked[column]
        first = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
        if len(first) == len(values):
            normalised[order, column] = target
            return
        ties = np.diff(first, append=len(order))
        middles = (first + (ties - 1) / 2) * (len(values) - 1) / max(len(order) - 1, 1)
        normalised[order, column] = np.repeat(_at(target, middles), ties)

    in_parallel(fill, columns)
    return normalised


def _stretched(ordered: Floats, length: int) -> Floats:
    return ordered if len(ordered) == length else _at(ordered, np.linspace(0, len(ordered) - 1, length))


def _at(ordered: Floats, ranks: Floats) -> Floats:
    return np.interp(ranks, np.arange(len(ordered)), ordered)


def relative_spread(spreads: Floats) -> Floats:
    """Each spread over the geometric mean of its row; 1 where it is zero or missing.

    >>> relative_spread(np.array([1.0, 4, 0])).tolist()
    [0.5, 2.0, 1.0]
    """
    logs = log2(spreads)
    return np.nan_to_num(2 ** (logs - row_means(logs)[..., None]), nan=1)


def scale(expression: Expression) -> Expression:
    """Give the arrays one median size of M or, with one channel, one median intensity."""
    usable = expression.usable()
    if expression.kind == "ratios":
        return replace(expression, values=expression.values / relative_spread(row_medians(np.abs(usable).T)))
    medians = row_medians(usable.T)
    return replace(expression, values=expression.values - medians + row_means(medians))


def quantile(expression: Expression) -> Expression:
    """Give every channel of every array the same distribution."""
    return _by_channel(expression, quantile_normalise)


def anova(expression: Expression) -> Expression:
    """Remove the array, dye and array × dye terms of Kerr and Churchill's model: each channel's mean."""

    def centred(channels: Floats) -> Floats:
        dyes = np.hsplit(channels, channels.shape[1] // len(expression.arrays))
        means = np.concatenate([row_means(expression.usable(dye).T) for dye in dyes])
        return channels - means + row_means(means)

    return _by_channel(expression, centred)


def _by_channel(expression: Expression, adjust: Callable[[Floats], Floats]) -> Expression:
    m, a = expression.values, expression.a
    if expression.kind == "intensities" or a is None:
        return replace(expression, values=adjust(m))
    red, green = np.hsplit(adjust(np.hstack([a + m / 2, a - m / 2])), 2)
    return replace(expression, values=red - green, a=(red + green) / 2)


BETWEEN_METHODS: dict[str, BetweenMethod] = {
    "none": lambda expression: expression,
    "scale": scale,
    "quantile": quantile,
    "anova": anova,
}


def normalise_between(expression: Expression, method: str | BetweenMethod) -> Expression:
    """Make the arrays of an experiment alike."""
    return choose(BETWEEN_METHODS, method, "normalisation between arrays")(expression)
