"""How precisely a design measures each contrast, with all its arrays and with one lost."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from teachchip.core.numerics import Floats
from teachchip.core.samples import Samples
from teachchip.differential.contrasts import chosen_contrasts, contrast_matrix


def contrast_variances(samples: Samples, compare: Sequence[tuple[str, str]] = ()) -> pd.DataFrame:
    """A row a contrast c, whose least-squares estimate has the variance `technical`·σ² + `biological`·τ².

    σ² is the variance of one array's measurement, and `technical` is c'(X'X)⁺c. τ² is the variance
    between the samples of a group; repeating an array does nothing to lower its share.

    >>> loop = pd.DataFrame({"Name": ["1", "2", "3"], "Cy3": ["a", "b", "c"], "Cy5": ["b", "c", "a"]})
    >>> contrast_variances(Samples(loop))["technical"].round(3).to_dict()
    {'b vs a': 0.667, 'c vs a': 0.667, 'c vs b': 0.667}
    """
    weights = _array_weights(samples, compare)
    by_sample = samples.biological_units().T @ weights.to_numpy()
    return pd.DataFrame({"technical": (weights**2).sum(), "biological": (by_sample**2).sum(axis=0)})


def array_losses(samples: Samples, compare: Sequence[tuple[str, str]] = ()) -> pd.DataFrame:
    """Arrays × contrasts: the technical variance without that array; infinite if the contrast is lost.

    >>> chain = pd.DataFrame({"Name": ["1", "2", "3"], "Cy3": ["a", "b", "b"], "Cy5": ["b", "a", "c"]})
    >>> array_losses(Samples(chain), [("c", "a")])["c vs a"].round(3).tolist()
    [2.0, 2.0, inf]
    """
    design, squares = samples.design().to_numpy(), _array_weights(samples, compare) ** 2
    leverage: Floats = np.vecdot(design, np.linalg.pinv(design).T)
    spare = (1 - leverage).round(12).clip(0) + 0.0  # zero for an array that no others can stand in for
    return squares.sum() + squares.div(spare, axis=0).where(squares > 1e-18, 0)


def _array_weights(samples: Samples, compare: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """Arrays × contrasts. Each estimate is the sum of the arrays' values times these."""
    contrasts, design = chosen_contrasts(samples, compare), samples.design()
    weights = np.linalg.pinv(design).T @ contrast_matrix(samples, contrasts)
    return pd.DataFrame(weights, index=design.index, columns=[str(contrast) for contrast in contrasts])
