"""Robust local linear regression, for many curves at once.

This is Cleveland's lowess (1979, JASA 74:829). It gains speed by fitting only at knots, and by
giving the points between two knots one tricube weight, so that their sums can be shared.
"""

import numpy as np

from teachchip.core.numerics import Floats, Integers, bisquare, row_medians
from teachchip.core.parallel import batches, in_parallel

# The share of the points below each knot. Knots crowd towards the ends, where points are far apart.
_KNOT_SHARES = (1 - np.cos(np.linspace(0, np.pi, 57))) / 2
_POINTS_AT_ONCE = 60_000


def lowess(
    x: Floats, y: Floats, *, weights: Floats | None = None, span: float = 0.3, iterations: int = 4
) -> Floats:
    """The smooth value of y at each x. Each row of a 2-D input is a curve of its own.

    `span` is the share of the points in each neighbourhood. Every iteration after the first
    turns down the points far from the last fit. A point with no weight or no y takes no part,
    but still gets a fitted value.

    >>> x = np.arange(20.0)
    >>> y = 2 * x + np.where(x == 9, 50, 0)
    >>> round(float(lowess(x, y, span=0.6)[9]), 3)
    18.0
    """
    xs, ys = np.atleast_2d(x, y)
    ws = np.ones(xs.shape) if weights is None else np.atleast_2d(weights)

    def smooth(rows: slice) -> list[Floats]:
        knots, heights = _fit_knots(xs[rows], ys[rows], ws[rows], span, iterations)
        return [np.interp(*curve) for curve in zip(xs[rows], knots, heights, strict=True)]

    fitted = in_parallel(smooth, batches(len(xs), _POINTS_AT_ONCE // xs.shape[1]))
    return np.concatenate(fitted).reshape(np.shape(x))


def _fit_knots(x: Floats, y: Floats, weights: Floats, span: float, iterations: int) -> tuple[Floats, Floats]:
    """The knots of each curve and its height there, both curves × knots."""
    usable = np.isfinite(x + y) & (weights > 0)
    count = usable.sum(axis=1)
    row_start = x.shape[1] * np.arange(len(x))[:, None]
    order = np.argsort(np.where(usable, x, np.inf), axis=1) + row_start
    x, y, weights = (np.where(usable, values, 0.0).take(order) for values in (x, y, weights))
    padding = np.where(weights > 0, 0.0, np.nan)

    # Bin b runs from knot b up to knot b + 1. The last knot's own point, and the padding, make a last bin.
    last, every_point = np.maximum(count - 1, 0)[:, None], np.arange(len(_KNOT_SHARES))
    ranks = np.where(
        last < len(_KNOT_SHARES), np.minimum(every_point, last), np.round(last * _KNOT_SHARES).astype(int)
    )
    sizes = np.diff(ranks, axis=1, append=x.shape[1])
    knots = x.take(ranks + row_start)

    def bin_sums(values: Floats) -> Floats:
        return np.add.reduceat(values.ravel(), (ranks + row_start).ravel()).reshape(sizes.shape) * (sizes > 0)

    def spread(per_bin: Floats) -> Floats:
        return np.repeat(per_bin.ravel(), sizes.ravel()).reshape(x.shape)

    centres = bin_sums(weights * x) / np.maximum(bin_sums(weights), 1e-300)
    distance = np.abs(centres[:, None, :] - knots[:, :, None]) / _bandwidths(x, count, knots, span)[..., None]
    closeness = np.maximum(1 - distance * distance * distance, 0)
    tricube = closeness * closeness * closeness
    past_knot = x - spread(knots)
    widths = np.maximum(np.diff(knots, axis=1, append=np.inf), 1e-12)

    heights = np.where(count[:, None] > 0, y.take(ranks + row_start), np.nan)
    w = weights
    for iteration in range(iterations):
        if iteration:
            slopes = np.diff(heights, axis=1, append=0) / widths
            w = weights * _robust_weights(y - spread(heights) - spread(slopes) * past_knot, padding)
        wx = w * x
        sums = tricube @ np.stack([bin_sums(term) for term in (w, wx, wx * x, w * y, wx * y)], axis=-1)
        heights = np.where(sums[..., 0] > 1e-12, _line_at(knots, sums), heights)
    return knots, heights


def _bandwidths(x: Floats, count: Integers, knots: Floats, span: float) -> Floats:
    """The distance from each knot to the furthest of its nearest neighbours."""
    widths = np.ones(knots.shape)
    for curve in np.flatnonzero(count):
        points, at = x[curve, : count[curve]], knots[curve]
        near = min(max(int(span * len(points) + 1e-7), 2), len(points))
        first = np.searchsorted(points[:-near] + points[near:], 2 * at)
        widths[curve] = np.maximum(at - points[first], points[first + near - 1] - at)
    return np.maximum(widths, 1e-6)


def _line_at(knots: Floats, sums: Floats) -> Floats:
    """The weighted least-squares line at each knot, from the sums of w, wx, wx², wy and wxy."""
    mean_x, mean_xx, mean_y, mean_xy = np.moveaxis(sums[..., 1:] / np.maximum(sums[..., :1], 1e-300), -1, 0)
    variance = mean_xx - mean_x**2
    spread_out = variance > (1e-3 * (knots[:, -1:] - knots[:, :1])) ** 2 + 1e-12
    slope = (mean_xy - mean_x * mean_y) / np.where(spread_out, variance, np.inf)
    return mean_y + slope * (knots - mean_x)


def _robust_weights(residuals: Floats, padding: Floats) -> Floats:
    """Tukey's weights, which fall to zero at six times the median residual."""
    limit = 6 * row_medians(np.abs(residuals) + padding)
    return bisquare(residuals / np.maximum(limit, 1e-9)[:, None])
