"""dChip: normalise on an invariant set of probes, then fit PM = expression θ × probe response φ.

Reference: Li and Wong (2001), Genome Biology 2:research0032.
"""

import numpy as np

from teachchip.core.chips import Probes
from teachchip.core.numerics import Floats, Integers, log2
from teachchip.core.parallel import in_parallel

from .batches import for_each_set, median
from .mismatches import above_zone_background

_RANK_LIMITS = (0.003, 0.007)  # for the dimmest probes and for the brightest
_MOST_PROBES = 50_000  # are searched for the invariant set


def dchip(probes: Probes) -> Floats:
    """The perfect-match model, after the optical background is taken off. Ten or more arrays suit it best."""
    [pm] = above_zone_background(probes, probes.pm)
    baseline = pm[np.argsort(np.median(pm, axis=1))[len(pm) // 2]]
    normalised = np.array(in_parallel(lambda array: onto_baseline(array, baseline), list(pm)))
    return log2(for_each_set(li_wong, probes.layout, normalised))


def onto_baseline(array: Floats, baseline: Floats) -> Floats:
    """Map an array onto another by a running median through the probes whose rank is the same in both."""
    step = 1 + len(array) // _MOST_PROBES
    x, y = np.log2(array[::step]), np.log2(baseline[::step])
    for _ in range(50):
        first, second = _ranks(x), _ranks(y)
        steady = np.abs(first - second) / len(x) < np.interp(first + second, [0, 2 * len(x)], _RANK_LIMITS)
        if steady.all() or steady.sum() < 100:
            break
        x, y = x[steady], y[steady]
    runs = np.array_split(np.argsort(x), min(max(len(x) // 15, 1), 100))
    knots, shifts = (np.array([np.median(values[run]) for run in runs]) for values in (x, y - x))
    return (array * 2 ** np.interp(np.log2(array), knots, shifts)).astype(np.float32)


def _ranks(values: Floats) -> Integers:
    return values.argsort(kind="stable").argsort()


def li_wong(pm: Floats) -> Floats:
    """θ, as arrays × sets, by alternating least squares with the mean of φ² held at 1.

    After a first fit, a cell more than three SDs from it is left out.
    """
    phi, used = np.ones((1, *pm.shape[1:]), pm.dtype), np.ones_like(pm)
    for turn in range(12):
        theta = (np.vecdot(used * pm, phi) / np.vecdot(used, phi * phi))[..., None]
        phi = (used * pm * theta).sum(axis=0, keepdims=True) / (used * theta * theta).sum(
            axis=0, keepdims=True
        )
        phi /= np.sqrt((phi * phi).mean(axis=-1, keepdims=True))
        if turn in (3, 7):
            misfit = np.abs(pm - theta * phi)
            spread = 1.48 * np.maximum(
                median(misfit), median(misfit, axis=0)
            )  # bright arrays and probes err more
            used = np.where(misfit <= 3 * spread, np.float32(1), np.float32(1e-6))
    return np.vecdot(used * pm, phi) / np.vecdot(used, phi * phi)
