"""Each normalisation against the truth. `-m statistical -s` prints the figures."""

import pandas as pd
import pytest

from teachchip import normalise, simulate, validate

pytestmark = pytest.mark.statistical

COMPARED = ["none", "global", "loess", "print-tip", "scaled-print-tip", "olin", "oslin", "print-tip-olin"]


@pytest.mark.parametrize("scenario", ["yeast-oxygen", "colon-cell-lines"])
def test_the_default_is_nearest_the_truth(scenario):
    errors = []
    for seed in range(1, 6):
        experiment = simulate.simulate_experiment(scenario, seed=seed)
        spots = experiment.spots()
        results = (normalise.normalise_spots(spots, method=name) for name in COMPARED)
        errors.append([validate.score_ratios(result, experiment.truth).after for result in results])
    mean = pd.DataFrame(errors, columns=COMPARED).mean()
    print(f"\nRMS error of M, {scenario}: {mean.round(3).to_dict()}")
    assert mean[normalise.suitable_method(spots)] < 1.01 * mean.min()
