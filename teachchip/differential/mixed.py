"""The mixed model: both channels of every spot, with a random effect for the spot that they share.

M is blind to the spot effect and A carries it, and the two are independent. So the model is a fit to
both, with A weighted down by how much more that gene's A scatters.
References: Wolfinger et al. (2001), Journal of Computational Biology 8:625; Smyth and Altman (2013),
BMC Bioinformatics 14:165.
"""

from dataclasses import replace

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.expression import Expression
from teachchip.core.numerics import Floats, divide, row_means
from teachchip.core.samples import Samples

from .linear_model import LinearFit, fit_linear_model, with_columns
from .moderation import estimate_prior, posterior_variance
from .significance import Evidence, t_test

_WITHOUT_SPOT_EFFECT = 4  # var(R − G) over var((R + G) / 2), for independent channels


def mixed_model(expression: Expression, samples: Samples, contrasts: Floats) -> Evidence:
    """Moderated t, in which the brightness of spots on different arrays also counts as evidence."""
    if expression.a is None or not samples.two_colour or np.abs(samples.biological_units()).sum(0).max() > 1:
        raise TeachchipError(
            "The mixed model needs both channels' intensities, and no sample on two arrays. "
            "Choose another differential.method."
        )
    weights = np.isfinite(expression.values) * (1.0 if expression.weights is None else expression.weights)
    a = expression.a - row_means(
        np.where(weights > 0, expression.a, np.nan).T
    )  # less each array's own effect
    in_group = samples.factor("group")[..., None] == np.array(samples.groups, object)
    m_design, a_design = samples.design().to_numpy(), in_group.mean(axis=1)
    for term in samples.terms:
        m_design, contrasts = with_columns(m_design, contrasts, samples.nuisance(term))
    a_design = np.pad(a_design, ((0, 0), (0, m_design.shape[1] - a_design.shape[1])))

    of_m = fit_linear_model(expression.values, m_design, contrasts, weights=weights)
    of_a = fit_linear_model(a, a_design, contrasts, weights=weights)
    worth = np.minimum(np.nan_to_num(divide(_steadied(of_m), _steadied(of_a))), _WITHOUT_SPOT_EFFECT)
    both = fit_linear_model(
        np.hstack([expression.values, a]),
        np.vstack([m_design, a_design]),
        contrasts,
        weights=np.hstack([weights, worth[:, None] * weights]),
    )
    # The weights put A on M's scale, so M's variance serves for both.
    return t_test(replace(both, variance=of_m.variance, df=of_m.df), estimate_prior(of_m.variance, of_m.df))


def _steadied(fit: LinearFit) -> Floats:
    return posterior_variance(fit.variance, fit.df, estimate_prior(fit.variance, fit.df))
