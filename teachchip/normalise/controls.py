"""Normalisation by control spots, which holds even where most genes change."""

import re

import numpy as np

from teachchip.core.errors import TeachchipError, listing
from teachchip.core.numerics import Floats, row_medians

from .local_regression import lowess
from .ratios import LogRatios

_HOUSEKEEPING = r"housekeeping-\d+|GAPDH?|ACTB|B2M|HPRT1?|PPIA|RPLP0|RPL13A|TBP|UBC|ACT1|TDH3"
_SPIKED_EQUALLY = r"dilution-\d+"
_FEWEST_FOR_A_CURVE = 10


def housekeeping(ratios: LogRatios, *, span: float) -> Floats:
    """Subtract the median M of genes that are taken not to change."""
    return ratios.m - _medians(ratios, _control_weights(ratios, _HOUSEKEEPING, "housekeeping"))


def spike_in(ratios: LogRatios, *, span: float) -> Floats:
    """Subtract a curve through the RNAs added equally to both samples or, if they are few, their median."""
    weights = _control_weights(ratios, _SPIKED_EQUALLY, "spike-in")
    if np.count_nonzero(weights, axis=0).min() < _FEWEST_FOR_A_CURVE:
        return ratios.m - _medians(ratios, weights)
    return ratios.m - lowess(ratios.a.T, ratios.m.T, weights=weights.T, span=1).T


def _medians(ratios: LogRatios, weights: Floats) -> Floats:
    return row_medians(np.where(weights > 0, ratios.m, np.nan).T)


def _control_weights(ratios: LogRatios, usual: str, kind: str) -> Floats:
    """The weights of the spots that the user named, or else of those with the usual names."""
    labels = np.array([ratios.layout.id, ratios.layout.name])
    printed = {label.casefold() for label in labels.ravel()}
    if unknown := [name for name in ratios.controls if name.casefold() not in printed]:
        raise TeachchipError(f"No spot has the id or name {listing(unknown)}. Correct normalise.controls.")
    pattern = re.compile("|".join(map(re.escape, ratios.controls)) or usual, re.IGNORECASE)
    chosen = np.vectorize(lambda label: bool(pattern.fullmatch(label)))(labels).any(axis=0)
    weights = ratios.weights * np.isfinite(ratios.m) * chosen[:, None]
    if (without := np.flatnonzero(~weights.any(axis=0))).size:
        raise TeachchipError(
            f"Array number {without[0] + 1} has no usable {kind} spot. Give the controls' ids or names, as "
            "in --set normalise.controls=GAPDH,ACTB, or choose another method."
        )
    return weights
