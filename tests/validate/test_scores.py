from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from teachchip.core import Expression, TeachchipError
from teachchip.simulate import simulate_experiment
from teachchip.validate import score_calls, score_placement, score_ratios


@pytest.fixture(scope="module")
def experiment():
    folds = {"big": 4, "twofold": 0.5, "slight": 1.2, "missed": 8}
    return simulate_experiment("yeast-oxygen", overrides={"genes.count": 100, "changes.genes": folds})


@pytest.mark.parametrize("contrast", ["anaerobic vs aerobic", "aerobic vs anaerobic"])
def test_calls_are_counted_once_a_gene_and_omitted_genes_are_missed(experiment, contrast):
    q = [
        ("big", 0.001),
        ("big", 0.002),
        ("twofold", 0.04),
        ("slight", 0.06),
        ("sim001", 0.03),
        ("empty", 0.02),
    ]
    calls = score_calls(pd.DataFrame(q, columns=["id", "q"]).assign(contrast=contrast), experiment.truth)[1]
    assert (calls.level, calls.changed, calls.called, calls.false, calls.fdr) == (0.05, 4, 4, 2, 0.5)
    assert (calls.sensitivity, calls.sensitivity_twofold) == (0.5, pytest.approx(2 / 3))


def test_results_of_another_experiment_are_refused(experiment):
    with pytest.raises(TeachchipError, match="no gene ids in common"):
        score_calls(pd.DataFrame({"id": ["BMP2"], "q": [0.01]}), experiment.truth)


def test_a_grid_one_column_out_places_nothing(experiment):
    spots = experiment.spots()
    shifted = replace(spots, measures={**spots.measures, "x": spots.measures["x"] + 18})
    assert score_placement(spots, experiment.truth).placed == 1
    assert score_placement(shifted, experiment.truth).placed == 0


def test_ratio_error_by_gene_id(experiment):
    true = experiment.truth.spots.groupby(["id", "array"])["log2_ratio"].first().unstack()
    assert score_ratios(Expression.from_frame(true + 0.25), experiment.truth).after == pytest.approx(0.25)
    zeros = score_ratios(Expression.from_frame(0 * true), experiment.truth).after
    assert zeros == pytest.approx(np.sqrt(np.nanmean(true**2)))


def test_flipped_signs_unknown_ids_and_letter_case_are_noticed(experiment):
    table = pd.DataFrame({"id": ["BIG", "twofold", "nonsense"], "q": 0.001, "log2_fold": [-2, -1, 1]})
    calls = score_calls(table, experiment.truth)[1]
    assert (calls.called, calls.false, calls.wrong_way, calls.unknown) == (3, 1, 1, 1)
    assert score_calls(table[:0], experiment.truth)[1].sensitivity == 0


def test_results_from_another_seed_are_refused(experiment):
    other = simulate_experiment(experiment.scenario, seed=2)
    with pytest.raises(TeachchipError, match="other genes at these spots"):
        score_calls(other.layout.features().assign(q=0.5), experiment.truth)
