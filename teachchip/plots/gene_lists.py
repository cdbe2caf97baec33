"""Lists of genes: how they overlap, and how sure each member's change is."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import divide

from .palettes import SERIES_COLOURS
from .style import FITTED, GREY, INK, TRUE, WIDTH, short, styled

# For each number of lists, the directions in which their circles leave the middle, in degrees.
_DIRECTIONS = {2: (180, 0), 3: (150, 30, 270)}
_MOST_BARS = 40


@styled
def venn_figure(lists: Mapping[str, Collection[str]]) -> Figure:
    """How many genes two or three named lists share. The areas are not to scale."""
    if len(lists) not in _DIRECTIONS:
        raise TeachchipError(f"A Venn diagram cannot show {len(lists)} lists. Give two or three.")
    sets, angles = [set(genes) for genes in lists.values()], np.radians(_DIRECTIONS[len(lists)])
    outwards = np.column_stack([np.cos(angles), np.sin(angles)])
    figure = Figure(figsize=(0.6 * WIDTH, 1.6 * len(lists)))
    axes = figure.subplots()
    for name, genes, (x, y), colour in zip(lists, sets, outwards, SERIES_COLOURS, strict=False):
        axes.add_patch(Circle((0.6 * x, 0.6 * y), 1, facecolor=(colour, 0.2), edgecolor=colour))
        height = 0.6 * y + (1.15 if y > -0.5 else -1.18)
        axes.text(1.1 * x, height, f"{short(name)}: {len(genes):,}", ha="center", va="center", weight="bold")
    for inside in map(np.array, np.ndindex((2,) * len(sets))):
        if inside.any():
            genes = set.intersection(*(one for one, held in zip(sets, inside, strict=True) if held))
            genes = genes.difference(*(one for one, held in zip(sets, inside, strict=True) if not held))
            x, y = inside @ outwards * (1 if inside.sum() == 1 else 0.68)
            axes.text(x, y, f"{len(genes):,}", ha="center", va="center", size=12)
    axes.set(aspect="equal", xlim=(-2.1, 2.1), ylim=(-1.1, 1.35) if len(lists) == 2 else (-1.95, 1.65))
    axes.set_axis_off()
    return figure


@styled
def error_bar_figure(replicates: pd.DataFrame) -> Figure:
    """Each gene's mean with a bar of three standard errors each way, over the replicates themselves.

    `replicates` holds log2 ratios with dye swaps undone: a row a gene, by name. The first 40 are drawn.
    """
    shown = replicates.head(_MOST_BARS)
    shown = shown.iloc[np.argsort(shown.mean(axis=1).to_numpy())]
    places, error = np.arange(len(shown)), divide(shown.std(axis=1), np.sqrt(shown.count(axis=1)))
    figure = Figure(figsize=(WIDTH, 4.2))
    axes = figure.subplots()
    axes.axhline(0, color=INK, lw=0.7)
    for twofold in (-1, 1):
        axes.axhline(twofold, color=GREY, lw=0.6, ls=":")
    beside = np.repeat(places, shown.shape[1]) + 0.25
    axes.plot(beside, shown.to_numpy().ravel(), ".", ms=3.5, color=TRUE, label="replicates")
    label = "mean ± 3 standard errors"
    axes.errorbar(places, shown.mean(axis=1), 3 * error, fmt="o", ms=4, capsize=2, color=FITTED, label=label)
    axes.set_xticks(places, [short(str(name), 16) for name in shown.index], rotation=90)
    axes.set(ylabel="log2 fold change")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
