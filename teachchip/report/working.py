"""Tables and working for a handful of genes, shared by the lessons and `teachchip show`.

Every function takes a DataFrame with a row a gene. The engine does the arithmetic.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from teachchip import cluster, normalise
from teachchip.cluster.trees import Cluster, Step, Tree
from teachchip.core.errors import TeachchipError, listing
from teachchip.core.numerics import log2
from teachchip.plots.drawings import Dendrogram, HeatMap

from .blocks import Block, Formula, Picture, Table

MOST_COMPARED, MOST_WORKED = 100, 20

PEARSON = Formula(
    "r = Sxy / √(Sxx × Syy)\nSxy = ΣXY − ΣX ΣY / N,   Sxx = ΣX² − (ΣX)² / N,   Syy likewise",
    r"r = \frac{S_{xy}}{\sqrt{S_{xx}\,S_{yy}}}, \quad S_{xy} = \Sigma XY - \frac{\Sigma X\,\Sigma Y}{N},"
    r"\quad S_{xx} = \Sigma X^2 - \frac{(\Sigma X)^2}{N}, \quad S_{yy} = \Sigma Y^2 - \frac{(\Sigma Y)^2}{N}",
)


def log2_table(ratios: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(log2(ratios), ratios.index, ratios.columns)


def fold_table(ratios: pd.DataFrame) -> pd.DataFrame:
    def in_words(ratio: float) -> str:
        fold = normalise.fold_change(ratio)
        return {"induced": "{} up", "repressed": "{} down", "unchanged": "1", "missing": "NA"}[
            fold.direction
        ].format(f"{round(fold.size, 2):g}")

    return ratios.map(in_words)


def product_table(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """X, Y and their products in each condition, with the engine's sums below."""
    table = pd.DataFrame({"X": x, "Y": y}).dropna()
    table = table.assign(**{"XY": table["X"] * table["Y"], "X²": table["X"] ** 2, "Y²": table["Y"] ** 2})
    sums = cluster.pearson(x, y)
    totals = [[sums.sum_x, sums.sum_y, sums.sum_xy, sums.sum_xx, sums.sum_yy]]
    return pd.concat([table, pd.DataFrame(totals, ["Σ"], table.columns, dtype=float)])


def pearson_arithmetic(x: pd.Series, y: pd.Series) -> Formula:
    s = cluster.pearson(x, y)
    last = f"r = {s.sxy:z.4f} / √({s.sxx:.4f} × {s.syy:.4f}) = {s.r:z.3f}"
    return Formula(
        f"Sxy = {s.sum_xy:z.4f} − {s.sum_x:z.4f} × {s.sum_y:z.4f} / {s.n:g} = {s.sxy:z.4f}\n"
        f"Sxx = {s.sum_xx:.4f} − ({s.sum_x:z.4f})² / {s.n:g} = {s.sxx:z.4f}\n"
        f"Syy = {s.sum_yy:.4f} − ({s.sum_y:z.4f})² / {s.n:g} = {s.syy:z.4f}\n"
        + ("r is undefined, because a profile is flat." if np.isnan(s.r) else last)
    )


def correlation_table(logs: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(cluster.correlations(logs), logs.index.rename(None), logs.index.rename(None))


def cluster_name(genes: Cluster, labels: Sequence[str]) -> str:
    """
    >>> cluster_name((0, 2), "CDE"), cluster_name((0, 1), ["tub1", "act1"])
    ('CE', 'tub1+act1')
    """
    return ("" if max(map(len, labels)) == 1 else "+").join(labels[gene] for gene in genes)


def step_table(step: Step, labels: Sequence[str]) -> pd.DataFrame:
    """The upper half of the table from which a merge was chosen."""
    names = [cluster_name(genes, labels) for genes in step.clusters]
    upper = np.triu(np.ones(step.similarities.shape, bool), 1)
    return pd.DataFrame(np.where(upper, step.similarities.astype(object), None), names, names).iloc[:-1, 1:]  # type: ignore[call-overload]


def merge_table(tree: Tree, labels: Sequence[str]) -> pd.DataFrame:
    rows = [(cluster_name(m.left, labels), cluster_name(m.right, labels), m.similarity) for m in tree.merges]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="merge"), ["joins", "with", "at r"])


def _ratios(ratios: pd.DataFrame, steps: bool, linkage: str) -> Iterator[Block]:
    if steps:
        yield Formula("ratio = red / green = Cy5 / Cy3")
    yield Table("Ratios", ratios.map(lambda ratio: float(f"{ratio:.4g}")))


def _folds(ratios: pd.DataFrame, steps: bool, linkage: str) -> Iterator[Block]:
    if steps:
        yield from _ratios(ratios, False, linkage)
        yield Formula("fold = ratio if it is 1 or more (up), and 1 / ratio if it is less (down)")
    yield Table("Folds", fold_table(ratios))


def _logs(ratios: pd.DataFrame, steps: bool, linkage: str) -> Iterator[Block]:
    if steps:
        yield from _ratios(ratios, False, linkage)
        yield Formula("log2(ratio) = ln(ratio) / ln(2)")
    yield Picture(HeatMap(log2_table(ratios)), "Log2 ratios")


def _comparable(ratios: pd.DataFrame, steps: bool) -> pd.DataFrame:
    most = MOST_WORKED if steps else MOST_COMPARED
    if not 2 <= len(ratios) <= most:
        raise TeachchipError(
            f"This takes from 2 to {most} genes, not {len(ratios):,}. Choose them with --genes."
        )
    if ratios.shape[1] < 3:
        raise TeachchipError("A correlation needs three or more conditions. Give a table with more columns.")
    return log2_table(ratios)


def _pearson(ratios: pd.DataFrame, steps: bool, linkage: str) -> Iterator[Block]:
    logs = _comparable(ratios, steps)
    if steps:
        yield PEARSON
        for (first, x), (second, y) in combinations(logs.iterrows(), 2):
            yield Table(f"X is {first} and Y is {second}, as log2 ratios", product_table(x, y), decimals=4)
            yield pearson_arithmetic(x, y)
    table = correlation_table(logs)
    yield Table("Pearson's r between log2 ratios", table, decimals=3 if len(logs) < 9 else 2)
    if table.isna().any(axis=None):
        yield "NA: r is undefined where a profile is flat, or where two genes share too few values."


def _tree(ratios: pd.DataFrame, steps: bool, linkage: str) -> Iterator[Block]:
    logs = _comparable(ratios, steps)
    while (gaps := correlation_table(logs).isna().sum()).any():
        yield f"Left out, as it is flat or has too few values to correlate: {listing([gaps.idxmax()])}."
        logs = logs.drop(gaps.idxmax())
    labels, tree = list(logs.index), cluster.cluster_genes(logs, method=linkage, steps=steps)
    merges = merge_table(tree, labels)
    for step, (number, (left, right, r)) in zip(tree.steps, merges.iterrows(), strict=False):
        yield Table(f"Before merge {number}", step_table(step, labels), decimals=3)
        yield f"The largest r is {r:.3f}, so {left} joins {right}."
    yield Table(f"Merges by {linkage} linkage, on Pearson's r between log2 ratios", merges, decimals=3)
    yield Picture(Dendrogram(tree, labels, logs), "")


VIEWS: dict[str, Callable[[pd.DataFrame, bool, str], Iterator[Block]]] = {
    "ratio": _ratios,
    "fold": _folds,
    "log2": _logs,
    "pearson": _pearson,
    "tree": _tree,
}
