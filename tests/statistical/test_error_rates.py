"""The default analysis against the truth, over many seeds. `-m statistical -s` prints the figures."""

import numpy as np
import pytest

from teachchip import pipeline, simulate, validate

pytestmark = pytest.mark.statistical


def test_yeast_oxygen_from_scans():
    outcomes = {None: [], "none": []}
    for seed in range(1, 21):
        experiment = simulate.simulate_experiment("yeast-oxygen", seed=seed)
        spots = pipeline.quantify_scans(experiment.samples.arrays, experiment.scan, experiment.layout)
        for method, rows in outcomes.items():
            settings = pipeline.Settings.for_stage("normalise", method=method)
            score = validate.score_analysis(
                pipeline.analyse(spots, experiment.samples, settings=settings), experiment.truth
            )
            [calls] = score.calls_at(0.05)
            rows.append((calls.fdr, calls.sensitivity_twofold, calls.sensitivity, score.ratio_error.after))
    default, raw = (np.mean(rows, axis=0) for rows in outcomes.values())
    print(
        f"\nFDR, twofold sensitivity, sensitivity, RMS error of M: {default.round(3)}; unnormalised "
        f"{raw.round(3)}"
    )
    assert default[0] <= 0.06
    assert default[1] >= 0.8
    assert raw[2] < default[2] - 0.1
    assert raw[3] > 1.5 * default[3]


def test_no_change_rarely_gives_a_call():
    with_a_call = 0
    for seed in range(1, 201):
        experiment = simulate.simulate_experiment("no-change", seed=seed)
        with_a_call += (
            pipeline.analyse(experiment.spots(), experiment.samples).comparison.table["q"] < 0.05
        ).any()
    print(f"\nSeeds with a call: {with_a_call} of 200")
    assert with_a_call <= 18
