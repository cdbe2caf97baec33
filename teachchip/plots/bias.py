"""Bias before and after normalisation: against intensity (MA) and against place on the slide (MXY)."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, row_medians
from teachchip.normalise.local_regression import lowess

from .palettes import USUAL_PALETTE, Palette
from .style import FITTED, GREY, INK, TRUE, WIDTH, short, styled

_MOST_POINTS = 10_000


@styled
def ma_figure(
    a: Floats, stages: Mapping[str, Floats], arrays: Sequence[str], *, true_bias: Floats | None = None
) -> Figure:
    """A row for each stage's M and a column an array. The true bias is drawn over the first row."""
    figure = Figure(figsize=(min(WIDTH, 1.5 + 3 * len(arrays)), 0.7 + 2.2 * len(stages)))
    grid = figure.subplots(len(stages), len(arrays), sharex=True, sharey=True, squeeze=False)
    some = np.s_[:: 1 + len(a) // _MOST_POINTS]
    dots = {"ms": 1.6, "alpha": 0.45} if len(a) > 500 else {"ms": 6, "alpha": 0.9}
    for row, (stage, m) in zip(grid, stages.items(), strict=True):
        row[0].set_ylabel(f"M {stage}")
        for at, axes in enumerate(row):
            axes.plot(a[some, at], m[some, at], ".", color=GREY, mew=0, **dots)
            axes.axhline(0, color=INK, lw=0.6)
            axes.plot(*_trend(a[:, at], m[:, at]), color=FITTED, lw=1.8, label="trend of M")
    for at, name in enumerate(arrays):
        grid[0, at].set_title(short(name, 16))
        grid[-1, at].set_xlabel("A")
        if true_bias is not None:
            grid[0, at].plot(*_trend(a[:, at], true_bias[:, at]), "--", color=TRUE, lw=1.5, label="true bias")
    sizes = np.abs(np.concatenate(list(stages.values())))
    limit = max(2.0, 1.15 * np.quantile(np.nan_to_num(sizes), 0.998))
    grid[0, 0].set_ylim(-limit, limit)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def _trend(a: Floats, m: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(a)[: np.count_nonzero(np.isfinite(a))]
    order = order[np.isfinite(m[order])]
    if len(order) < 30:
        return np.empty(0), np.empty(0)
    shown = np.linspace(0, len(order) - 1, 300).astype(int)
    return a[order][shown], lowess(a[order], m[order])[shown]


@styled
def mxy_figure(
    layout: Layout, stages: Mapping[str, Floats], arrays: Sequence[str], *, palette: Palette = USUAL_PALETTE
) -> Figure:
    """Each spot's M in its place on the slide, less its array's median: a row a stage, a column an array."""
    rows, columns = layout.cells(gap=1)
    shape = rows.max() + 1, columns.max() + 1
    width = min(WIDTH, 1.5 + 3 * len(arrays))
    panel = np.clip((width - 1.3) / len(arrays) * shape[0] / shape[1], 1.2, 4)
    figure = Figure(figsize=(width, 0.5 + panel * len(stages)))
    grid = figure.subplots(len(stages), len(arrays), squeeze=False)
    limit = 1.0
    for row, (stage, m) in zip(grid, stages.items(), strict=True):
        row[0].set_ylabel(stage)
        for axes, centred in zip(row, (m - row_medians(m.T)).T, strict=True):
            picture = np.ones((*shape, 3))
            picture[rows, columns] = palette.ratio_colours(centred, limit)
            axes.imshow(picture)
            axes.set(xticks=[], yticks=[], frame_on=False)
    for axes, name in zip(grid[0], arrays, strict=True):
        axes.set_title(short(name, 16))
    colours = ListedColormap(palette.ratio_colours(np.linspace(-limit, limit, 255), limit))
    scale = ScalarMappable(Normalize(-limit, limit), colours)
    figure.colorbar(
        scale, ax=grid, shrink=0.7, aspect=25, pad=0.015, label="M − median", ticks=[-limit, 0, limit]
    )
    return figure
