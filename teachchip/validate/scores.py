"""How near each stage came to the truth."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from teachchip.core.chips import Probes
from teachchip.core.errors import TeachchipError, listing
from teachchip.core.expression import Expression
from teachchip.core.layout import EMPTY
from teachchip.core.numerics import Floats, Mask, root_mean_square, row_means
from teachchip.core.spots import Spots
from teachchip.differential.adjustment import USUAL_LEVEL
from teachchip.pipeline import Analysis
from teachchip.simulate.truth import Truth

LEVELS = (0.01, USUAL_LEVEL, 0.1)


@dataclass(frozen=True)
class Placement:
    """Gridding, over all printed spots. A spot is placed if its measured centre lies inside it."""

    spots: int
    placed: float
    median_error: float
    """Pixels."""


@dataclass(frozen=True)
class RatioError:
    """The root mean square error of M, over the spots of expressed genes that were given weight."""

    spots: int
    before: float | None
    after: float


@dataclass(frozen=True)
class ErrorRates:
    """How gene lists fared against the truth. A share of nothing is None."""

    per_comparison: float
    """False calls, as a share of all the genes."""
    family_wise: float
    """The share of the lists that hold any false call."""
    false_discovery: float
    """The mean share of a list that is false, with 0 for an empty list."""
    sensitivity: float | None
    """The share of the changed genes that were called."""
    specificity: float | None
    """The share of the unchanged genes that were not."""
    precision: float | None
    """The share of all the calls that are true."""


def error_rates(called: Mask, changed: Mask) -> ErrorRates:
    """Score one list, given as a mask over the genes, or a row each for many experiments.

    >>> rates = error_rates(np.array([[1, 1, 0, 0], [1, 0, 0, 0]]) > 0, np.array([1, 0, 0, 0]) > 0)
    >>> rates.per_comparison, rates.family_wise, rates.false_discovery, rates.sensitivity
    (0.125, 0.5, 0.25, 1.0)
    """
    called, changed = np.broadcast_arrays(np.atleast_2d(called), changed)
    false = called & ~changed
    return ErrorRates(
        per_comparison=float(false.mean()),
        family_wise=float(false.any(axis=1).mean()),
        false_discovery=float((false.sum(axis=1) / np.maximum(called.sum(axis=1), 1)).mean()),
        sensitivity=_share(called[changed]),
        specificity=_share(~called[~changed]),
        precision=_share(changed[called]),
    )


def _share(genes: Mask) -> float | None:
    return float(genes.mean()) if genes.size else None


@dataclass(frozen=True)
class Calls:
    """The genes with q below a level, against those that truly changed."""

    contrast: str
    level: float
    changed: int
    called: int
    false: int
    fdr: float
    """The share of calls that are false; 0 if there are none."""
    sensitivity: float | None
    sensitivity_twofold: float | None
    """Among the genes that changed twofold or more."""
    wrong_way: int
    """Changed genes that were called, but with the opposite sign."""
    unknown: int
    """Calls on ids that the experiment does not have; they are among the false ones."""
    relatives: int
    """False calls on relatives of changed genes, whose probes catch some of the changed transcript."""
    per_comparison: float
    """This and the next two are as in `ErrorRates`."""
    specificity: float | None
    precision: float | None


@dataclass(frozen=True)
class Score:
    """A stage that the results do not include is None, or empty."""

    placement: Placement | None = None
    ratio_error: RatioError | None = None
    calls: list[Calls] = field(default_factory=list)
    cell_correlation: float | None = None
    """Of the log intensities of a GeneChip's cells with the true ones, on the worst chip."""

    def calls_at(self, level: float = USUAL_LEVEL) -> list[Calls]:
        """The calls of each contrast at one level."""
        return [calls for calls in self.calls if calls.level == level]


def score_placement(spots: Spots, truth: Truth) -> Placement:
    features = pd.Series(spots.layout.address)
    x, y, diameter = (
        truth.of_spots(key, features, spots.arrays).to_numpy() for key in ("x", "y", "diameter")
    )
    error = np.hypot(spots.measures["x"] - x, spots.measures["y"] - y)
    printed = (truth.of_spots("id", features, spots.arrays) != EMPTY).to_numpy() & np.isfinite(error)
    total = int((truth.spots["id"] != EMPTY)[truth.spots["array"].isin(spots.arrays)].sum())
    _require_overlap(printed.any(), "spots")
    return Placement(
        total, float((error < diameter / 2)[printed].sum() / total), float(np.median(error[printed]))
    )


def score_cells(probes: Probes | None, true: Floats | None) -> float | None:
    if probes is None or true is None or true.shape != probes.cells.shape:
        return None
    return min(float(np.corrcoef(np.log1p(pair))[0, 1]) for pair in zip(probes.cells, true, strict=True))


def true_ratios(expression: Expression, truth: Truth) -> Floats:
    """The true M of each value, matched by spot address or, failing that, by gene id."""
    features, arrays = expression.features, list(expression.arrays)
    if features["feature"].isin(truth.spots["feature"]).any():
        return truth.of_spots("log2_ratio", features["feature"], expression.arrays).to_numpy()
    by_gene = truth.spots.groupby(["id", "array"])["log2_ratio"].first().unstack()
    return by_gene.reindex(index=features["id"], columns=arrays).to_numpy(float)


def score_ratios(expression: Expression, truth: Truth, *, before: Floats | None = None) -> RatioError:
    """`before` is M before normalisation, in the shape of the expression's values."""
    _check_same_print(expression.features, truth)
    true = true_ratios(expression, truth)
    _require_overlap(np.isfinite(true).any(), "features and arrays")
    after = expression.values
    if (
        expression.kind == "intensities"
    ):  # a probe's brightness is its own; only differences between arrays count
        true, after = true - row_means(true)[:, None], after - row_means(after)[:, None]
    used = np.isfinite(expression.usable(after - true))
    raw = None if before is None else root_mean_square((before - true)[used])
    return RatioError(int(used.sum()), raw, root_mean_square((after - true)[used]))


def beside_truth(table: pd.DataFrame, truth: Truth, contrast: str) -> pd.DataFrame:
    """Every true gene, with the row that gives it the lowest q; then the rows that name no gene."""
    true = truth.log2_folds(contrast)
    spellings = dict(zip(true.index.str.casefold(), true.index, strict=True))
    ids = table["id"].where(table["id"].isin(true.index), table["id"].str.casefold().map(spellings))
    _require_overlap(table.empty or ids.notna().any(), "gene ids")
    rows = table.reindex(columns=["q", "log2_fold"]).set_axis(ids).sort_values("q")
    genes = rows[rows.index.notna() & ~rows.index.duplicated()].reindex(true.index)
    return pd.concat([genes.assign(true_log2_fold=true), rows[rows.index.isna()]])


def _check_same_print(table: pd.DataFrame, truth: Truth) -> None:
    """Each seed deals the genes to other places, which gives away a mix-up of experiments."""
    if "feature" in table:
        printed = truth.spots.drop_duplicates("feature").set_index("feature")["id"]
        shared = table[table["feature"].isin(printed.index)]
        misplaced = shared["feature"].map(printed).str.casefold() != shared["id"].str.casefold()
        if shared["id"].isin(printed).any() and misplaced.mean() > 0.5:
            raise TeachchipError(
                "The results have other genes at these spots than the truth has. Give the experiment they "
                "came from."
            )


def score_calls(table: pd.DataFrame, truth: Truth) -> list[Calls]:
    """Score a table with the columns `id` and `q` and, if there is more than one, `contrast`."""
    _check_same_print(table, truth)
    stated = truth.differential["contrast"].unique()
    if "contrast" not in table and len(stated) > 1 and not table.empty:
        raise TeachchipError(f"The results need a column 'contrast', with values such as {listing(stated)}.")
    scores = []
    for contrast, rows in (
        table.groupby("contrast", sort=False) if "contrast" in table else ((c, table) for c in stated)
    ):
        genes = beside_truth(rows, truth, contrast)
        true, estimate = genes[["true_log2_fold", "log2_fold"]].to_numpy(float).T
        changed, twofold = np.abs(true) > 1e-6, np.abs(true) > 1 - 1e-6
        family = truth.genes.set_index("id")["family"].reindex(genes.index).to_numpy()
        related = ~changed & (family > 0) & np.isin(family, family[changed])
        for level in LEVELS:
            called = genes["q"].to_numpy() < level
            rates = error_rates(called, changed)
            scores.append(
                Calls(
                    contrast,
                    level,
                    changed=int(changed.sum()),
                    called=int(called.sum()),
                    false=int((called & ~changed).sum()),
                    fdr=rates.false_discovery,
                    sensitivity=rates.sensitivity,
                    sensitivity_twofold=_share(called[twofold]),
                    wrong_way=int((called & changed & (true * estimate < 0)).sum()),
                    unknown=int((called & np.isnan(true)).sum()),
                    relatives=int((called & related).sum()),
                    per_comparison=rates.per_comparison,
                    specificity=rates.specificity,
                    precision=rates.precision,
                )
            )
    return scores


def score_analysis(
    analysis: Analysis, truth: Truth, *, from_scans: bool = False, true_cells: Floats | None = None
) -> Score:
    """Every stage that ran. Spots are placed by the engine only if it started `from_scans`."""
    spots, ratios, comparison = analysis.spots, analysis.ratios, analysis.comparison
    return Score(
        score_placement(spots, truth) if from_scans and spots is not None else None,
        score_ratios(analysis.expression, truth, before=None if ratios is None else ratios.m),
        [] if comparison is None else score_calls(comparison.table, truth),
        score_cells(analysis.probes, true_cells),
    )


def _require_overlap(shared: bool | np.bool_, what: str) -> None:
    if not shared:
        raise TeachchipError(
            f"The results and the truth have no {what} in common. Give the experiment they came from."
        )
