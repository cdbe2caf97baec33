"""One least-squares fit a gene, for any design."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachchip.core.numerics import Floats, Integers, Mask, divide
from teachchip.core.parallel import batches

_CELLS_AT_ONCE = 250_000
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class LinearFit:
    """Each gene's contrasts, with what a t statistic needs."""

    estimate: Floats
    """Genes × contrasts; missing where the gene's usable arrays do not determine the contrast."""
    unscaled_sd: Floats
    """The standard error that each estimate would have if the residual variance were 1."""
    variance: Floats
    """The residual variance of each gene."""
    df: Floats
    """Its degrees of freedom."""


# For some genes: their rows, then X'PX, X'Py and y'Py for the precision P, and the independent values used.
_Sums = tuple[Integers, Floats, Floats, Floats, Integers]


def fit_linear_model(
    values: Floats,
    design: Floats,
    contrasts: Floats,
    *,
    weights: Floats | None = None,
    precision: Floats | None = None,
) -> LinearFit:
    """Fit values (genes × arrays) to a design (arrays × groups) and estimate contrasts (groups × contrasts).

    Arrays are independent unless `precision`, the inverse of their covariance, says otherwise;
    in that case a weight only says whether a value is used. The design need not be of full rank.

    >>> dye_swap = np.array([[-1.0, 1.0], [1.0, -1.0]])
    >>> fit = fit_linear_model(np.array([[2.1, -1.9]]), dye_swap, np.array([[-1.0], [1.0]]))
    >>> fit.estimate.round(6).tolist(), fit.df.tolist()
    ([[2.0]], [1.0])
    """
    estimate, unscaled_sd = np.full((2, len(values), contrasts.shape[1]), np.nan)
    residual, df = np.zeros((2, len(values)))
    for batch in batches(len(values), _CELLS_AT_ONCE // max(design.shape[0], design.shape[1] ** 2)):
        y = values[batch]
        w = np.isfinite(y) if weights is None else np.isfinite(y) * weights[batch]
        y = y if w.all() else np.where(w > 0, y, 0)
        sums = (
            _independent_sums(y, design, w)
            if precision is None
            else _related_sums(y, design, w > 0, precision)
        )
        for rows, gram, moment, total, used in sums:
            genes = rows + batch.start
            inverse, rank = _pseudo_inverse(gram)
            coefficients = (inverse @ moment[..., None])[..., 0]
            determined = np.abs(gram @ inverse @ contrasts - contrasts).max(axis=-2) < 1e-6
            estimate[genes] = np.where(determined, coefficients @ contrasts, np.nan)
            unscaled_sd[genes] = np.sqrt(
                np.where(determined, (inverse @ contrasts * contrasts).sum(-2), np.nan)
            )
            unexplained = total - np.vecdot(coefficients, moment)
            residual[genes] = np.where(unexplained > 1e-13 * total, unexplained, 0)
            df[genes] = used - rank
    return LinearFit(estimate, unscaled_sd, divide(residual, df), df)


def estimable(design: Floats, contrasts: Floats) -> Mask:
    """Whether a complete set of arrays determines each contrast."""
    return (
        np.abs(np.linalg.pinv(design, rcond=_NEGLIGIBLE) @ design @ contrasts - contrasts).max(axis=0) < 1e-6
    )


def with_columns(design: Floats, contrasts: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """A design with further columns, and the same contrasts, which give those no weight."""
    return np.hstack([design, columns]), np.pad(contrasts, ((0, columns.shape[1]), (0, 0)))


def _independent_sums(y: Floats, design: Floats, weights: Floats | Mask) -> Iterator[_Sums]:
    """Genes with a full set of values share one X'X; each of the others has its own."""
    complete = (weights == 1).all(axis=1)
    weighted = y if complete.all() else weights * y
    moment, total = weighted @ design, np.vecdot(weighted, y)
    rows = np.flatnonzero(complete)
    yield rows, design.T @ design, moment[rows], total[rows], np.array(len(design))
    rows = np.flatnonzero(~complete)
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    gram = (weights[rows] @ products).reshape(-1, design.shape[1], design.shape[1])
    yield rows, gram, moment[rows], total[rows], np.count_nonzero(weights[rows], axis=1)


def _related_sums(y: Floats, design: Floats, present: Mask, precision: Floats) -> Iterator[_Sums]:
    """Take the sums as if no value were missing, then give each missing one a free parameter."""
    px, py = precision @ design, y @ precision
    gram, moment, total = design.T @ px, py @ design, np.vecdot(py, y)
    independent = np.round(np.trace(precision @ np.linalg.pinv(precision, rcond=_NEGLIGIBLE))).astype(int)
    lost = (~present).sum(axis=1)
    for count in np.unique(lost):
        rows = np.flatnonzero(lost == count)
        if count == 0:
            yield rows, gram, moment[rows], total[rows], independent
            continue
        missing = np.nonzero(~present[rows])[1].reshape(-1, count)
        inverse, rank = _pseudo_inverse(precision[missing[:, :, None], missing[:, None, :]])
        both = np.concatenate([px[missing], py[rows[:, None], missing][..., None]], axis=-1)
        taken = both.mT @ inverse @ both
        left = gram - taken[:, :-1, :-1], moment[rows] - taken[:, :-1, -1], total[rows] - taken[:, -1, -1]
        yield rows, *left, independent - rank


def _pseudo_inverse(symmetric: Floats) -> tuple[Floats, Integers]:
    """The pseudo-inverse and the rank of each of a stack of matrices."""
    eigenvalues, vectors = np.linalg.eigh(symmetric)
    real = eigenvalues > _NEGLIGIBLE * np.maximum(eigenvalues[..., -1:], 1)
    return vectors / np.where(real, eigenvalues, np.inf)[..., None, :] @ vectors.mT, real.sum(axis=-1)
