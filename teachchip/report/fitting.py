"""The page that sets a fitted scenario beside the real arrays."""

from pathlib import Path

import numpy as np
import pandas as pd

from teachchip import plots
from teachchip.core.numerics import Floats
from teachchip.core.spots import Spots
from teachchip.normalise.ratios import log_ratios
from teachchip.plots.palettes import Palette
from teachchip.validate.fitting import Fit
from teachchip.validate.realism import STATISTICS

from .blocks import Picture, Section, Table


def comparison_table(fit: Fit) -> Table:
    table = fit.comparison()
    cells = table[["low", "high", "simulated"]].map(
        lambda value: f"{value:z.0f}" if abs(value) > 50 else f"{value:z.2f}"
    )
    cells = cells.set_axis(["real, least", "real, most", "simulated"], axis=1)
    return Table(
        "",
        cells.assign(within=np.where(table["within"], "yes", "NO"))
        .rename(STATISTICS)
        .rename_axis("statistic"),
    )


def verdict(fit: Fit) -> str:
    within = fit.comparison()["within"]
    near = (
        "within the real arrays' range, widened by a quarter" if len(fit.real) > 2 else "near the real ones"
    )
    return f"{within.sum()} of {len(within)} statistics lie {near}."


def write_fit_page(path: Path, fit: Fit, real: Spots, palette: Palette, *, title: str) -> None:
    from .page import write_page

    ours, theirs = log_ratios(fit.example), log_ratios(real)
    pairs = min(len(real.arrays), 2)
    names = [f"real {n + 1}" for n in range(pairs)] + [f"simulated {n + 1}" for n in range(pairs)]

    def side_by_side(first: Floats, second: Floats) -> Floats:
        return pd.concat([pd.DataFrame(one[:, :pairs]) for one in (first, second)], axis=1).to_numpy()

    a, m = side_by_side(theirs.a, ours.a), side_by_side(theirs.m, ours.m)
    shown = {name: STATISTICS[name] for name in fit.comparison().index}
    sections = [
        Section(
            "Statistic by statistic",
            [
                "M and A are after background subtraction and before normalisation. Scatter is around each "
                "array's MA curve. The simulated column is the median of new arrays that the search never "
                "saw.",
                comparison_table(fit),
                Picture(
                    plots.statistics_figure(fit.real, fit.simulated, shown),
                    "Each mark is an array, and the band is the real range.",
                ),
            ],
        ),
        Section(
            "By eye",
            [
                Picture(
                    plots.ma_figure(a, {"raw": m}, names),
                    "The clouds should have a like length, width and bend.",
                    title="MA plots",
                ),
                Picture(
                    plots.mxy_figure(real.layout, {"raw": m[: len(real.layout)]}, names, palette=palette),
                    "The patches should be of a like size and strength, though not in the same places.",
                    title="MXY plots",
                ),
            ],
        ),
        Section(
            "The scenario",
            [
                "Real changes cannot be told from noise here, so the scenario has none: add some with "
                "changes.genes.",
                Table(
                    "",
                    pd.DataFrame({"setting": list(fit.settings), "value": map(str, fit.settings.values())}),
                ),
            ],
        ),
    ]
    write_page(
        path,
        "report.html",
        palette,
        title=title,
        kicker="A simulation fitted to these arrays",
        findings=[verdict(fit)],
        sections=sections,
    )
