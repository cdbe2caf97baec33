"""The report's pictures of the genes that were called."""

from collections.abc import Iterator

import pandas as pd

from teachchip import plots
from teachchip.core.errors import TeachchipError
from teachchip.core.expression import Expression
from teachchip.differential.adjustment import USUAL_LEVEL
from teachchip.differential.comparison import Comparison
from teachchip.differential.contrasts import Contrast, contrast_matrix
from teachchip.differential.pairing import observe
from teachchip.differential.replicates import average_duplicates

from .blocks import Picture


def error_bars(
    expression: Expression, contrast: Contrast, top: pd.DataFrame, *, averaged: bool, name: str
) -> Iterator[Picture]:
    """The top genes' replicates, where each replicate is a difference of its own."""
    assert expression.samples is not None
    genes = expression.select(expression.features["id"].isin(top["id"]).to_numpy())
    genes = average_duplicates(genes) if averaged else genes
    try:
        found = observe(genes, expression.samples, contrast_matrix(expression.samples, [contrast])[:, 0])
    except TeachchipError:  # a loop, for one, has no such replicates
        return
    if found.in_group is None and found.values.shape[1] > 1:
        replicates = pd.DataFrame(found.values, genes.features["feature"]).reindex(top["feature"])
        yield Picture(
            plots.error_bar_figure(replicates.set_axis(top["name"].where(top["name"] != "", top["id"]))),
            "A bar that stays clear of 0 is a change well beyond the scatter of its replicates.",
            title="Top genes, with 3σ bars",
            name=name,
        )


def overlap(comparison: Comparison) -> Picture:
    """The calls of the first three contrasts or, with only one, its calls beside its twofold changes."""
    table = comparison.table
    called = table[table["q"] < USUAL_LEVEL]
    lists = {str(c): called["feature"][called["contrast"] == str(c)] for c in comparison.contrasts[:3]}
    caption = f"The genes with q < {USUAL_LEVEL} in each contrast, up to the third."
    if len(lists) == 1:
        twofold = table["feature"][table["log2_fold"].abs() >= 1]
        lists = {f"q < {USUAL_LEVEL}": called["feature"], "twofold or more": twofold}
        caption = "A significant change need not be large, and a large one need not be significant."
    return Picture(plots.venn_figure(lists), caption, title="How the gene lists overlap", name="venn")
