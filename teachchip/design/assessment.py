"""Everything that can be said of a design, in one place."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from teachchip.core.samples import Samples
from teachchip.differential.contrasts import Contrast, chosen_contrasts, contrast_matrix
from teachchip.differential.replicates import residual_df

from .efficiency import array_losses, contrast_variances
from .nuisance import Confounding, confounding, with_terms


@dataclass(frozen=True, eq=False)
class Assessment:
    samples: Samples
    """With the terms that the design allows."""
    contrasts: list[Contrast]
    variances: pd.DataFrame
    """As `contrast_variances` gives."""
    losses: pd.DataFrame
    """As `array_losses` gives."""
    confounding: list[Confounding]
    residual_df: int
    """From biological replicates alone, before any dye or batch term."""
    power: pd.DataFrame | None = None
    """As `validate.estimate_power` gives, if it was asked for."""
    listed: bool = True
    """Whether the arrays were given one by one, so that `power` is for copies of the whole design."""


def assess(samples: Samples, compare: Sequence[tuple[str, str]] = ()) -> Assessment:
    contrasts = chosen_contrasts(samples, compare)
    return Assessment(
        with_terms(samples, contrasts),
        contrasts,
        contrast_variances(samples, contrasts),
        array_losses(samples, contrasts),
        confounding(samples, contrasts),
        residual_df(samples, contrast_matrix(samples, contrasts)),
    )
