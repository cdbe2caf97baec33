"""Real and simulated arrays side by side, statistic by statistic."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .style import FITTED, INK, PALE, WIDTH, styled


@styled
def statistics_figure(real: pd.DataFrame, simulated: pd.DataFrame, titles: Mapping[str, str]) -> Figure:
    """A panel for each of the titled columns, with a mark for each array."""
    rows = ceil(len(titles) / 3)
    figure = Figure(figsize=(WIDTH, 1.25 * rows))
    panels = figure.subplots(rows, 3, squeeze=False).ravel()
    for axes, (name, title) in zip(panels, titles.items(), strict=False):
        axes.axvspan(real[name].min(), real[name].max(), color=PALE, alpha=0.4, lw=0)
        axes.plot(real[name], np.ones(len(real)), "o", color=INK, ms=5)
        axes.plot(simulated[name], np.zeros(len(simulated)), "^", color=FITTED, ms=5, alpha=0.7)
        axes.set(title=title, ylim=(-0.6, 1.6), yticks=[0, 1], yticklabels=["simulated", "real"])
    for axes in panels[len(titles) :]:
        axes.remove()
    return figure
