"""From arrays to independent observations, where the design allows it."""

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.expression import Expression
from teachchip.core.numerics import Floats, Integers, Mask, divide
from teachchip.core.samples import Samples

from .linear_model import estimable
from .observations import Observations
from .replicates import average_rows
from .welch import observed_change


def observe(expression: Expression, samples: Samples, contrast: Floats) -> Observations:
    """Undo dye swaps, average technical replicates, and subtract within pairs where samples are paired."""
    for term in samples.terms:
        # A term that cannot be fitted does no harm as long as it adds more to the noise than to the change.
        effect = observed_change(_arrange(samples.nuisance(term).T, None, samples, contrast))
        if (effect.value**2 > effect.variance + 1e-9).any():
            raise _refusal(samples, contrast, f"are too unevenly spread over the levels of '{term}'")
    return _arrange(expression.values, expression.weights, samples, contrast)


def _arrange(values: Floats, weights: Floats | None, samples: Samples, contrast: Floats) -> Observations:
    design, units = samples.design().to_numpy(), samples.biological_units()
    side = design @ contrast  # ±2 on an array that holds both groups, ±1 on one that holds either
    direct = np.abs(side) == 2
    if direct.any():
        used, turn = direct, np.sign(side)
        usable = not estimable(design * ~direct[:, None], contrast[:, None])[0]
    else:
        used, turn = side != 0, design @ np.abs(contrast)
        references = (design * turn[:, None])[used][:, contrast == 0]
        usable = bool((references == references[0]).all())
    if not usable:
        raise _refusal(samples, contrast, "are linked by more than one route, or only through a chain")

    turn = turn[used, None]
    _, first, repeat = np.unique(units[used] * turn + 0.0, axis=0, return_index=True, return_inverse=True)
    weights = None if weights is None else weights.T[used]
    values, weights = (m.T for m in average_rows(values.T[used] * turn, weights, repeat))
    units, subjects = ((matrix[used] * turn)[first] for matrix in (units, samples.shared_subjects()))
    sources = np.hstack([units, subjects])
    observations = Observations(values, weights)

    if not direct.any():
        in_group = (side[used] * turn[:, 0])[first] > 0
        sources = sources[:, np.ptp(sources, axis=0) > 0]  # a reference that is on every array cancels
        ours, theirs = _pairs(subjects > 0 if (subjects > 0).any() else units < 0, in_group)
        if len(ours):
            observations = _differences(observations, ours, theirs)
            sources = sources[ours] - sources[theirs]
        else:
            observations = Observations(values, weights, in_group)
    if (np.count_nonzero(sources, axis=0) > 1).any():
        raise _refusal(samples, contrast, "are on arrays that share some of their samples or subjects")
    return observations


def _pairs(blocks: Mask, in_group: Mask) -> tuple[Integers, Integers]:
    """The replicates of the group and of the baseline that have a block, such as a subject, to themselves."""
    paired = blocks[:, (blocks[in_group].sum(axis=0) == 1) & (blocks[~in_group].sum(axis=0) == 1)]
    if paired.sum() <= len(blocks) / 2:
        paired = paired[:, :0]
    return (paired & in_group[:, None]).argmax(axis=0), (paired & ~in_group[:, None]).argmax(axis=0)


def _differences(each: Observations, ours: Integers, theirs: Integers) -> Observations:
    """Variances add, so a difference has the harmonic mean of its two weights."""
    a, b = each.weights[:, ours], each.weights[:, theirs]
    return Observations(
        each.values[:, ours] - each.values[:, theirs], np.nan_to_num(divide(2 * a * b, a + b))
    )


def _refusal(samples: Samples, contrast: Floats, why: str) -> TeachchipError:
    group, baseline = samples.groups[contrast.argmax()], samples.groups[contrast.argmin()]
    return TeachchipError(
        f"Welch's test, rank tests and permutations need a simple design, but '{group}' and "
        f"'{baseline}' {why}. Use the test moderated-t or t, with the adjustment bh or holm."
    )
