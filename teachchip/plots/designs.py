"""A design as a figure."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from teachchip.core.samples import Samples

from .design_chart import lanes
from .palettes import SERIES_COLOURS
from .style import GREY, INK, PALE, WIDTH, short, styled

_MOST_LABELS = 30


@styled
def design_figure(samples: Samples) -> Figure:
    """The arrays in order and, with two colours, the graph that they make of the samples."""
    figure = Figure(figsize=(WIDTH, 5))
    panels = figure.subplots(1, 1 + samples.two_colour, squeeze=False)[0]
    if samples.two_colour:
        _draw_graph(panels[0], samples)
    _draw_order(panels[-1], samples)
    return figure


def _colour(lane: int) -> str:
    return SERIES_COLOURS[lane % len(SERIES_COLOURS)]


def _draw_graph(axes: Axes, samples: Samples) -> None:
    """Samples on a ring, with a common reference in the middle. Too many are drawn as their groups."""
    ends = samples.hybridised()
    if len(set(ends.ravel())) > _MOST_LABELS:
        ends = samples.factor("group")
    lane_of = dict(zip(ends.ravel(), lanes(samples).ravel().tolist(), strict=True))
    hub = [name for name in lane_of if len(lane_of) > 3 and (ends == name).any(axis=1).all()][:1]
    ring = [name for name in lane_of if name not in hub]
    turns = np.exp(1j * (np.pi - 2 * np.pi * np.arange(len(ring)) / len(ring)))
    places = {name: (z.real, z.imag) for name, z in zip(ring + hub, [*turns, 0j], strict=False)}
    for (green, red), copies in Counter(map(tuple, ends)).items():
        for bend in np.linspace(0.12, min(0.12 * copies, 0.6), copies):
            axes.add_patch(_arrow(places[green], places[red], bend))
    for name, (x, y) in places.items():
        axes.plot(x, y, "o", color=_colour(lane_of[name]), markersize=11)
        side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
        label = axes.text(1.12 * x, 1.14 * y if x or y else -0.15, short(name, 16), ha=side, va="center")
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.8})
    axes.set(xlim=(-1.7, 1.7), ylim=(-1.35, 1.35), aspect="equal", title="An arrow an array, from Cy3 to Cy5")
    axes.set_axis_off()


def _draw_order(axes: Axes, samples: Samples) -> None:
    for row, ends in enumerate(lanes(samples)):
        axes.scatter(ends, [row] * len(ends), color=[_colour(lane) for lane in ends], zorder=2)
        if ends[0] != ends[-1]:
            axes.add_patch(_arrow((ends[0], row), (ends[-1], row), 0))
    count, groups = len(samples.arrays), samples.groups
    if (batches := samples.batches()) is not None:
        for row in np.flatnonzero(np.append(True, batches[1:] != batches[:-1])).tolist():
            axes.axhline(row - 0.5, color=PALE, linewidth=0.8)
            axes.text(len(groups) - 0.5, row, short(f"batch {batches[row]}"), color=GREY, va="center")
    rows = range(0, count, 1 + count // _MOST_LABELS)
    axes.set_yticks(rows, [short(samples.arrays[row]) for row in rows])
    axes.set_xticks(range(len(groups)), map(short, groups), rotation=0 if len(groups) < 5 else 90)
    axes.set(xlim=(-0.5, len(groups) - 0.5), ylim=(count - 0.5, -0.5), title="The arrays in order")


def _arrow(start: tuple[float, float], end: tuple[float, float], bend: float) -> FancyArrowPatch:
    curve = f"arc3,rad={bend}"
    return FancyArrowPatch(
        start,
        end,
        arrowstyle="-|>",
        connectionstyle=curve,
        mutation_scale=11,
        shrinkA=7,
        shrinkB=7,
        color=INK,
    )
