"""Tables of test results: our `differential.tsv`, or what limma and its like write."""

from os import PathLike
from pathlib import Path

import pandas as pd

from .table import Table, key, not_recognised
from .text import read_text

_TEXT = {
    "contrast": ("contrast",),
    "feature": ("feature",),
    "id": ("id", "gene", "gene id", "genes.ID", "column 1"),
}
_NUMBERS = {
    "log2_fold": ("log2_fold", "logFC", "log2FoldChange", "log2FC"),
    "p": ("p", "P.Value"),
    "q": ("q", "adj.P.Val", "padj", "FDR", "q value"),
}


def read_differential(path: str | PathLike[str]) -> pd.DataFrame:
    """`id` and `q`, with `contrast`, `log2_fold` and `p` where the file has them."""
    path = Path(path)
    table = Table.find(path, read_text(path), lambda keys: bool(keys & {key(name) for name in _NUMBERS["q"]}))
    if table is None or not table.column(*_TEXT["id"]):
        raise not_recognised(path, "a table of results", ["id", "q"])
    text, numbers = (
        {heading: ours for ours, aliases in group.items() if (heading := table.column(*aliases))}
        for group in (_TEXT, _NUMBERS)
    )
    if table.is_empty:  # a list of calls with none in it
        return pd.DataFrame({"id": pd.Series(dtype=str), "q": pd.Series(dtype=float)})
    frame = table.read(text=text, numbers=numbers).rename(columns=text | numbers)
    table.require(~((frame["q"] < 0) | (frame["q"] > 1)), "q is not between 0 and 1. Give adjusted p-values.")
    unnamed = frame["id"].fillna("") == ""
    return frame[~(unnamed & frame["q"].isna())].reset_index(drop=True)  # such as a row of totals
