"""Dye and batch: the contrasts that they cannot be told from, and when the model can take them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from teachchip.core.errors import listing
from teachchip.core.samples import TERMS, Samples, Term
from teachchip.differential.contrasts import Contrast, chosen_contrasts, contrast_matrix
from teachchip.differential.linear_model import estimable, with_columns
from teachchip.differential.replicates import residual_df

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


def with_terms(samples: Samples, compare: Sequence[tuple[str, str]] = ()) -> Samples:
    """The samples, with each term that the design allows.

    A term must leave every contrast estimable, and a residual degree of freedom. One that would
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
            if 0 < residual_df(fuller, matrix) < residual_df(samples, matrix):
                samples = fuller
    return samples
