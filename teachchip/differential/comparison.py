"""The whole stage: from an expression table to a table of changed genes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from teachchip.core.errors import TeachchipError
from teachchip.core.expression import Expression
from teachchip.core.layout import EMPTY
from teachchip.core.methods import choose

from .adjustment import ADJUSTMENTS, Adjustment
from .contrasts import Contrast, checked_contrasts, contrast_matrix, default_contrasts
from .replicates import average_duplicates
from .significance import METHODS, DifferentialMethod


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every feature's change in every contrast."""

    table: pd.DataFrame
    """Columns `contrast`, `feature`, `id`, `name`, `log2_fold`, `statistic`, `p` and `q`."""
    contrasts: Sequence[Contrast]
    details: Mapping[str, float]

    def ranked(self, contrast: Contrast | None = None) -> pd.DataFrame:
        """The rows of one contrast, by default the first, with the strongest evidence on top."""
        rows = self.table[self.table["contrast"] == str(contrast or self.contrasts[0])]
        return rows.iloc[np.lexsort((-rows["log2_fold"].abs(), rows["p"]))]


def compare_groups(
    expression: Expression,
    compare: Sequence[tuple[str, str]] = (),
    *,
    method: str | DifferentialMethod = "moderated-trend",
    adjust: str | Adjustment = "bh",
    duplicates: Literal["average", "separate"] = "average",
    permutations: int = 10_000,
) -> Comparison:
    """Test each feature in each pair (A, B), read as A over B. Each contrast is adjusted by itself.

    Duplicate spots are averaged and empty places dropped, unless `duplicates` is "separate".
    """
    test, adjusted = choose(METHODS, method, "test"), choose(ADJUSTMENTS, adjust, "adjustment")
    samples = expression.samples
    if samples is None:
        raise TeachchipError(
            "Nothing says which samples are on which array. Give a targets file (columns FileName or Name, "
            "Cy3, Cy5) or a sample sheet (columns sample, group) with --samples."
        )
    contrasts = checked_contrasts(samples, compare) if compare else default_contrasts(samples)
    if not contrasts:
        raise TeachchipError("The arrays link no two groups. Check the targets file and the sample sheet.")
    if duplicates == "average":
        printed = (expression.features["id"].str.casefold() != EMPTY).to_numpy()
        expression = average_duplicates(expression if printed.all() else expression.select(printed))
    evidence = test(expression, samples, contrast_matrix(samples, contrasts))
    tables = [
        expression.features.assign(
            contrast=str(contrast),
            log2_fold=evidence.log2_fold[:, at],
            statistic=evidence.statistic[:, at],
            p=evidence.p[:, at],
            q=adjusted(evidence.p[:, at]),
        )
        for at, contrast in enumerate(contrasts)
    ]
    columns = ["contrast", "feature", "id", "name", "log2_fold", "statistic", "p", "q"]
    return Comparison(pd.concat(tables, ignore_index=True)[columns], contrasts, evidence.details)
