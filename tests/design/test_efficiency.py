from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from teachchip.core import Samples
from teachchip.design import array_losses, contrast_variances
from teachchip.simulate import Scenario, make_samples


def arrays(pairs):
    rows = [(f"x{number}", *pair) for number, pair in enumerate(pairs.split())]
    return Samples(pd.DataFrame(rows, columns=["Name", "Cy3", "Cy5"]))


@pytest.mark.parametrize(
    ("pairs", "groups", "mean_variance"),
    [
        ("ab", "ab", 1),
        ("ab ba", "ab", 0.5),
        ("ra rb rc", "abc", 2),
        ("ra rb rc ra rb rc", "abc", 1),
        ("ab bc ca", "abc", 0.667),
        ("ab ac ad", "abcd", 1.5),
        ("ab bc cd", "abcd", 1.667),
        ("ab bc cd da", "abcd", 0.833),
    ],
)
def test_mean_variances_of_the_textbook_designs(pairs, groups, mean_variance):
    found = contrast_variances(arrays(pairs), list(combinations(groups, 2)))
    assert found["technical"].mean() == pytest.approx(mean_variance, abs=5e-4)


@pytest.mark.parametrize(("kind", "mean_variance"), [("loop", 2), ("reference", 2), ("time-course", 4)])
def test_at_eleven_samples_a_loop_is_no_better_than_a_reference(kind, mean_variance):
    groups = list("abcdefghijk")
    samples = make_samples(Scenario.checked({"design": {"kind": kind, "groups": groups, "replicates": 1}}))
    found = contrast_variances(samples, list(combinations(groups, 2)))
    assert found["technical"].mean() == pytest.approx(mean_variance)


def test_repeating_arrays_lowers_only_the_technical_variance():
    once, twice = (
        contrast_variances(make_samples(Scenario.checked({"design": {"technical_replicates": n}}))).iloc[0]
        for n in (1, 2)
    )
    assert [*once, *twice] == pytest.approx([1 / 3, 2 / 3, 1 / 6, 2 / 3])


def test_a_loss_costs_what_the_design_without_that_array_gives():
    samples, compare = arrays("ab bc ca ab cd dd"), [("b", "a"), ("c", "a")]
    losses = array_losses(samples, [*compare, ("d", "a")])
    for at in range(6):
        without = replace(samples, targets=samples.targets.drop(at))
        np.testing.assert_allclose(losses.iloc[at, :2], contrast_variances(without, compare)["technical"])
    assert list(losses.index[np.isinf(losses["d vs a"])]) == ["x4"]
