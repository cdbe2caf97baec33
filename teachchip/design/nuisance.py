"""Dye and batch: the contrasts that they cannot be told from, and when the model can take them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from teachchip.core.errors import listing
from teachchip.core.expression import Expression
from teachchip.core.numerics import divide
from teachchip.core.samples import TERMS, Samples, Term
from teachchip.differential.contrasts import Contrast, chosen_contrasts, contrast_matrix
from teachchip.differential.linear_model import estimable, with_columns
from teachchip.differential.replicates import fit_biological_replicates, residual_df

_WORTH_A_TERM = 0.1  # the share of the residual variance that a balanced dye effect must explain
_EXPLANATIONS = {
    "dye": "a gene that takes up one dye better will look changed. Swap the dyes on some arrays.",
    "batch": "a gene that differs between batches will look changed. "
    "Put every group, and any dye swap, in every batch.",
}


@dataclass(frozen=True)
class Confounding:
    """Contrasts that no analysis can tell from an effect of the dye, or of the batch."""

    term: Term
    contrasts: tuple[Contrast, ...]

    def __str__(self) -> str:
        return (
            f"{self.term.capitalize()} and group are confounded in {listing(self.contrasts, most=4)}: "
            + _EXPLANATIONS[self.term]
        )


def confounding(samples: Samples, compare: Sequence[tuple[str, str]] = ()) -> list[Confounding]:
    """The contrasts that are lost once the dye is allowed an effect, then those lost to the batch.

    >>> import pandas as pd
    >>> always_red = pd.DataFrame({"Name": ["1", "2"], "Cy3": "SW480", "Cy5": "SW620"})
    >>> [(found.term, str(*found.contrasts)) for found in confounding(Samples(always_red))]
    [('dye', 'SW620 vs SW480')]
    """
    contrasts = chosen_contrasts(samples, compare)
    model = samples.design().to_numpy(), contrast_matrix(samples, contrasts)
    found, clear = [], estimable(*model)
    for term in TERMS:
        model = with_columns(*model, samples.nuisance(term))
        lost = clear & ~estimable(*model)
        if lost.any():
            found.append(Confounding(term, tuple(contrasts[at] for at in np.flatnonzero(lost))))
        clear &= ~lost
    return found


def with_terms(samples: Samples, compare: Sequence[tuple[str, str]] = (), *, fewest_df: int = 1) -> Samples:
    """The samples, with each term that the design allows.

    A term must leave every contrast estimable, and `fewest_df` residual degrees of freedom. One that would
    change nothing is left out, as the dye is where every pair of samples is hybridised both ways.
    """
    contrasts = chosen_contrasts(samples, compare)
    matrix, samples = contrast_matrix(samples, contrasts), replace(samples, terms=())
    confounded = {found.term: found.contrasts for found in confounding(samples, contrasts)}
    if len(confounded.get("dye", ())) == len(contrasts):
        return samples  # a batch term would hide errors that the estimates still hold
    for term in TERMS:
        if term not in confounded and samples.nuisance(term).size:
            fuller = replace(samples, terms=(*samples.terms, term))
            if fewest_df <= residual_df(fuller, matrix) < residual_df(samples, matrix):
                samples = fuller
    return samples


def with_useful_terms(samples: Samples, expression: Expression, contrasts: Sequence[Contrast]) -> Samples:
    """The samples, with the terms that the design allows and that are worth their cost in these data.

    Two degrees of freedom must be left. With one, genes' variances seem more alike than they are, and
    the moderated t calls too many.
    """
    return _without_idle_dye(with_terms(samples, contrasts, fewest_df=2), expression, contrasts)


def _without_idle_dye(samples: Samples, expression: Expression, contrasts: Sequence[Contrast]) -> Samples:
    """Drop a dye term that moves no estimate, as with balanced swaps, and explains little of the scatter."""
    if "dye" not in samples.terms:
        return samples
    complete = np.flatnonzero(np.isfinite(expression.usable()).all(axis=1))
    if len(complete) == 0:
        return samples
    genes = replace(expression.select(complete[:: 1 + len(complete) // 5000]), weights=None)
    simpler = replace(samples, terms=tuple(term for term in samples.terms if term != "dye"))
    matrix = contrast_matrix(samples, contrasts)
    full, plain = (fit_biological_replicates(genes, model, matrix) for model in (samples, simpler))
    explained = np.nan_to_num(1 - divide(full.variance, plain.variance)).mean()
    return simpler if np.allclose(full.estimate, plain.estimate) and explained < _WORTH_A_TERM else samples
