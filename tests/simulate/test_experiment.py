import numpy as np
import pandas as pd
import pytest
from scipy import stats

from teachchip import normalise, pipeline
from teachchip.simulate import simulate_experiment


def small(seed=1, **overrides):
    settings = {key.replace("__", "."): value for key, value in overrides.items()}
    return simulate_experiment(
        "yeast-oxygen", seed=seed, overrides={"genes.count": 900, "changes.genes": 70, **settings}
    )


def test_exactly_the_stated_genes_change_and_all_are_expressed():
    truth = small(changes__up=0.2, changes__min_fold=2, changes__max_fold=4).truth
    folds = truth.differential["log2_fold"][truth.differential["changed"]]
    assert (len(folds), (folds > 0).sum()) == (70, 14)
    assert folds.abs().between(1, 2).all()
    assert truth.genes["expressed"][folds.index].all()
    assert (~truth.genes["expressed"]).sum() == 90


def test_named_genes_take_their_folds_by_group():
    named = {"HSP12": 8, "RPL3": {"heat": 0.25}}
    truth = small(design__groups=["calm", "heat", "salt"], changes__genes=named).truth
    assert truth.differential["changed"].sum() == 3
    assert truth.log2_folds("salt vs heat")[["HSP12", "RPL3"]].tolist() == [0, 2]


def test_abundance_is_skewed_and_modules_move_together():
    truth = small(design__replicates=100, changes__genes=0, genes__module_sd=0.3).truth
    assert stats.skew(truth.genes["log2_abundance"].dropna()) > 0.2
    samples = truth.expression.drop(columns=["id", "name"])
    first, second = (samples[truth.genes["module"] == module] for module in (1, 2))
    correlation = np.corrcoef(first, second)
    assert np.median(correlation[:25, :25]) > 0.5 > 0.2 > abs(np.median(correlation[:25, 25:]))
    loners = (truth.genes["module"] == 0) & truth.genes["expressed"]
    assert np.corrcoef(samples[loners].std(axis=1), truth.genes["sd"][loners])[0, 1] > 0.95


def test_switching_off_one_effect_leaves_the_others_as_they_were():
    both, no_tips, no_patches = (
        small(**off).truth.spots for off in ({}, {"bias__print_tip_sd": 0}, {"bias__spatial_sd": 0})
    )
    neither = small(bias__print_tip_sd=0, bias__spatial_sd=0).truth.spots
    same = ["id", "x", "y", "diameter", "log2_ratio"]
    pd.testing.assert_frame_equal(both[same], neither[same])
    assert (both["bias"] - no_tips["bias"]).std() > 0.05
    np.testing.assert_allclose(
        both["bias"] - no_tips["bias"], no_patches["bias"] - neither["bias"], atol=1e-12
    )


def test_a_scan_depends_on_the_seed_and_not_on_what_was_drawn_before():
    first, second = small(), small()
    second.scan("array1")
    np.testing.assert_array_equal(first.scan("array2").red, second.scan("array2").red)
    assert not np.array_equal(first.scan("array2").red, small(seed=2).scan("array2").red)


def test_high_gain_saturates_at_sixteen_bits():
    scan = small(scanner__gain=50).scan("array1")
    assert scan.red.dtype == np.uint16
    assert (scan.red == 65_535).mean() > 0.02


def test_spot_tables_match_what_the_scans_would_give():
    experiment = small(design__replicates=2)
    measured = pipeline.quantify_scans(experiment.samples.arrays, experiment.scan, experiment.layout)
    from_pixels, direct = normalise.log_ratios(measured), normalise.log_ratios(experiment.spots())
    used = from_pixels.weights * direct.weights > 0
    true = experiment.truth.spots.eval("log(red + 1e-9) - log(green + 1e-9)").to_numpy().reshape(
        2, -1
    ).T / np.log(2)
    errors = [np.median(np.abs(ratios.m - true)[used]) for ratios in (from_pixels, direct)]
    assert errors[0] == pytest.approx(errors[1], rel=0.25) and errors[0] < 0.05
    assert np.median(np.abs(from_pixels.a - direct.a)[used]) < 0.15


@pytest.mark.parametrize(
    ("swap", "red"),
    [("none", "nn"), ("alternate", "ne"), ("both", "nene")],
)
def test_dye_swaps(swap, red):
    targets = small(design__replicates=2, design__dye_swap=swap).samples.targets
    assert "".join(sample[1] for sample in targets["Cy5"]) == red  # aNaerobic or aErobic
