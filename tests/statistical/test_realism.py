"""Simulated arrays against real ones."""

import pandas as pd
import pytest

from teachchip import pipeline, simulate, validate, workflows

pytestmark = pytest.mark.statistical

# The range over 18 real arrays from eight sources.
REAL = {
    "red_background": (55, 230),
    "green_background": (55, 230),
    "a_low": (5.1, 11.7),
    "a_middle": (8.0, 14.6),
    "a_high": (11.2, 15.5),
    "median_m": (-0.58, 0.60),
    "bend": (0.15, 1.37),
    "tip_sd": (0.03, 0.40),
    "dim_scatter": (0.18, 0.55),
    "bright_scatter": (0.16, 0.89),
    "neighbours": (0.12, 0.68),
    "flagged": (0, 0.23),
    "diameter": (90, 130),
}


def scanned(experiment):
    return pipeline.quantify_scans(experiment.samples.arrays, experiment.scan, experiment.layout)


@pytest.mark.parametrize("measure", [scanned, simulate.Experiment.spots])
def test_every_typical_array_lies_within_the_real_ranges(measure):
    experiments = (simulate.simulate_experiment("yeast-oxygen", seed=seed) for seed in range(1, 6))
    statistics = pd.concat(validate.array_statistics(measure(experiment)) for experiment in experiments)
    print(statistics[list(REAL)].agg(["min", "max"]).T.round(2))
    assert not [name for name, limits in REAL.items() if not statistics[name].between(*limits).all()]


@pytest.mark.parametrize("study", ["two_colour/swirl", "studies/sw480_sw620/sw.tsv.gz"])
def test_fitted_scenarios_come_within_each_studys_spread(shared, tmp_path, study):
    fit = workflows.fit(shared / "real" / study, tmp_path / "fitted.toml")
    assert fit.comparison()["within"].all()
    from_scans = pd.concat(
        validate.array_statistics(scanned(simulate.simulate_experiment(tmp_path / "fitted.toml", seed=s)))
        for s in (1, 2, 3)
    )
    comparison = validate.Fit(fit.settings, fit.real, from_scans, fit.example).comparison()
    print(comparison.round(2))
    assert comparison["within"].all()


def test_a_scenario_fitted_to_a_real_genechip(shared, tmp_path):
    comparison = workflows.fit(shared / "real/affy/hgfocus", tmp_path / "fitted.toml").comparison()
    print(comparison.round(2))
    assert comparison["within"].all()
