"""The default analysis against the truth, over many seeds. `-m statistical -s` prints the figures."""

import pandas as pd
import pytest

from teachchip import pipeline, simulate, validate

pytestmark = pytest.mark.statistical


def test_yeast_oxygen_from_scans():
    raw = {"normalise.method": "none"}
    analyses = {"default": {}, "unnormalised": raw, "nor a dye term": raw | {"differential.terms": "none"}}
    rows = []
    for seed in range(1, 21):
        experiment = simulate.simulate_experiment("yeast-oxygen", seed=seed)
        spots = pipeline.quantify_scans(experiment.samples.arrays, experiment.scan, experiment.layout)
        for name, overrides in analyses.items():
            settings = pipeline.Settings.checked({}, overrides)
            score = validate.score_analysis(
                pipeline.analyse(spots, experiment.samples, settings=settings), experiment.truth
            )
            [calls] = score.calls_at(0.05)
            rows.append(
                (name, calls.fdr, calls.sensitivity_twofold, calls.sensitivity, score.ratio_error.after)
            )
    mean = pd.DataFrame(rows, columns=["analysis", "fdr", "twofold", "all", "rms"]).groupby("analysis").mean()
    print(f"\n{mean.round(3)}")
    default, unnormalised, uncorrected = (mean.loc[name] for name in analyses)
    assert default["fdr"] <= 0.06
    assert default["twofold"] >= 0.8
    assert unnormalised["rms"] > 1.5 * default["rms"]
    assert unnormalised["all"] < default["all"]
    assert uncorrected["all"] < default["all"] - 0.1


def test_no_change_rarely_gives_a_call():
    with_a_call = 0
    for seed in range(1, 201):
        experiment = simulate.simulate_experiment("no-change", seed=seed)
        with_a_call += (
            pipeline.analyse(experiment.spots(), experiment.samples).comparison.table["q"] < 0.05
        ).any()
    print(f"\nSeeds with a call: {with_a_call} of 200")
    assert with_a_call <= 18
