"""Judging a normalisation: the bias that is left, the spans that were chosen, and the other procedures."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, row_medians
from teachchip.normalise.bias_tests import intensity_test, spatial_test
from teachchip.normalise.optimised import OptimisedFit
from teachchip.normalise.ratios import LogRatios
from teachchip.normalise.within_arrays import METHODS

from .style import FITTED, GREY, INK, PALE, WIDTH, styled

_PROCEDURES = ["global", "loess", "print-tip", "scaled-print-tip", "olin", "oslin"]
_LEVEL, _LIMIT = 0.05, 0.5
_SCALE = ScalarMappable(Normalize(-_LIMIT, _LIMIT), "RdBu_r")


@styled
def bias_test_figure(layout: Layout, a: Floats, stages: Mapping[str, Floats]) -> Figure:
    """For one array, a column for each stage's M: its sliding medians, and where they are beyond chance."""
    figure = Figure(figsize=(min(WIDTH, 1.5 + 3 * len(stages)), 7))
    grid = figure.subplots(3, len(stages), sharex="row", sharey="row", squeeze=False)
    order = np.argsort(a)
    for (top, middle, bottom), (stage, m) in zip(grid.T, stages.items(), strict=True):
        centred = m - row_medians(m[None])
        by_a, by_place = intensity_test(centred, a), spatial_test(centred, layout)
        top.plot(a[order], by_a.medians[order], color=GREY, lw=1)
        top.plot(a[order], np.where(by_a.q < _LEVEL, by_a.medians, np.nan)[order], color=FITTED, lw=2.2)
        top.axhline(0, color=INK, lw=0.6)
        top.set(title=stage, xlabel=f"A\n{by_a.share_biased():.0%} biased")
        _draw_map(middle, layout, by_place.medians)
        _draw_map(bottom, layout, np.sign(by_place.medians) * (by_place.q < _LEVEL) * 0.8 * _LIMIT)
        bottom.set_xlabel(f"{by_place.share_biased():.0%} biased")
    labels = ["Sliding median of M", "5 × 5 medians", f"Beyond chance (q < {_LEVEL})"]
    for axes, label in zip(grid[:, 0], labels, strict=True):
        axes.set_ylabel(label)
    figure.colorbar(_SCALE, ax=grid[1:], shrink=0.6, aspect=25, pad=0.015, label="Median of M")
    return figure


def procedures_figure(ratios: LogRatios, array: int = 0, *, span: float = 0.3) -> Figure:
    """The bias that each of six procedures leaves on one array."""
    one = LogRatios(ratios.m[:, [array]], ratios.a[:, [array]], ratios.weights[:, [array]], ratios.layout)
    stages = {name: one.usable(METHODS[name](one, span=span))[:, 0] for name in _PROCEDURES}
    return bias_test_figure(one.layout, one.a[:, 0], stages)


@styled
def gcv_figure(fit: OptimisedFit) -> Figure:
    """The cross-validation score of each span, with the lowest marked."""
    figure = Figure(figsize=(WIDTH, 3.2))
    left, right = figure.subplots(1, 2)
    best = fit.spatial_gcv.min().idxmin()
    right.plot(fit.spatial_gcv, color=PALE, lw=1)
    for axes, scores, title in (
        (left, fit.intensity_gcv, "M against A"),
        (right, fit.spatial_gcv[best], f"M against position (best: {best:g} times as wide as tall)"),
    ):
        axes.plot(scores, ".-", color=FITTED)
        axes.plot(scores.idxmin(), scores.min(), "o", color=INK, mfc="none", ms=11)
        axes.set(title=title, xlabel="Span", ylabel="GCV score")
        axes.ticklabel_format(useOffset=False)
    return figure


def _draw_map(axes: Axes, layout: Layout, values: Floats) -> None:
    axes.set(xticks=[], yticks=[], facecolor=PALE)
    axes.spines[:].set_visible(False)
    axes.imshow(layout.on_slide(values, gap=1), cmap=_SCALE.cmap, vmin=-_LIMIT, vmax=_LIMIT, aspect="auto")
