"""Tests of whether a gene has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from scipy.special import stdtr

from teachchip.core.expression import Expression
from teachchip.core.numerics import Floats, divide, row_means
from teachchip.core.samples import Samples
from teachchip.normalise.within_arrays import FEWEST_SPOTS

from .linear_model import LinearFit
from .moderation import Prior, estimate_prior, posterior_variance
from .replicates import fit_biological_replicates


@dataclass(frozen=True, eq=False)
class Evidence:
    """The outcome of a test, features × contrasts."""

    log2_fold: Floats
    statistic: Floats
    p: Floats
    details: Mapping[str, float] = field(default_factory=dict)
    """Figures worth recording, such as the degrees of freedom."""


class DifferentialMethod(Protocol):
    def __call__(self, expression: Expression, samples: Samples, contrasts: Floats, /) -> Evidence:
        """Test each contrast, a column of weights over `samples.groups`."""


def ordinary_t(expression: Expression, samples: Samples, contrasts: Floats) -> Evidence:
    """Student's t: each gene's change over its own standard error."""
    fit = fit_biological_replicates(expression, samples, contrasts)
    return _t_test(fit, Prior(np.zeros(len(fit.df)), df=0.0))


def moderated_t(expression: Expression, samples: Samples, contrasts: Floats) -> Evidence:
    """t with each gene's variance drawn towards the variance typical of all genes."""
    fit = fit_biological_replicates(expression, samples, contrasts)
    return _t_test(fit, estimate_prior(fit.variance, fit.df))


def moderated_t_with_trend(expression: Expression, samples: Samples, contrasts: Floats) -> Evidence:
    """t with each gene's variance drawn towards that of equally bright genes, where brightness is known."""
    fit = fit_biological_replicates(expression, samples, contrasts)
    brightness = expression.values if expression.kind == "intensities" else expression.a
    enough = np.count_nonzero(fit.df) >= FEWEST_SPOTS
    intensity = row_means(brightness) if brightness is not None and enough else None
    return _t_test(fit, estimate_prior(fit.variance, fit.df, intensity=intensity))


def _t_test(fit: LinearFit, prior: Prior) -> Evidence:
    sd = np.sqrt(posterior_variance(fit.variance, fit.df, prior))
    t = divide(fit.estimate, fit.unscaled_sd * sd[:, None])
    df = np.minimum(fit.df + prior.df, fit.df.sum())
    p = 2 * stdtr(df[:, None], -np.abs(t))
    details = {
        "residual_df": float(fit.df.max()),
        "prior_df": float(prior.df),
        "prior_variance": float(row_means(prior.variance)),
    }
    return Evidence(fit.estimate, t, p, details)


METHODS: dict[str, DifferentialMethod] = {
    "moderated-trend": moderated_t_with_trend,
    "moderated-t": moderated_t,
    "t": ordinary_t,
}
