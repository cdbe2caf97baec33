import numpy as np
import pandas as pd
import pytest

from teachchip import pipeline, validate
from teachchip.design import confounding
from teachchip.simulate import Scenario, make_samples, simulate_chips, simulate_experiment

STEPS = ["extraction", "amplification", "labelling"]


def planned(seed=1, platform="slide", **design):
    return make_samples(Scenario.checked({"platform": platform, "design": design}), seed)


@pytest.mark.parametrize(
    ("kind", "pairs"),
    [
        ("direct", "ab ac"),
        ("dye-swap", "ab ba ac ca"),
        ("reference", "pa pb pc"),
        ("loop", "ab bc ca"),
        ("latin-square", "ab ba ac ca bc cb"),
        ("time-course", "ab bc"),
    ],
)
def test_each_kind_of_design(kind, pairs):
    samples = planned(kind=kind, groups=list("abc"), replicates=1)
    assert [green[0] + red[0] for green, red in samples.hybridised()] == pairs.split()


@pytest.mark.parametrize("kind", ["dye-swap", "reference", "loop", "latin-square", "time-course"])
def test_each_kind_can_be_analysed_and_scored(kind):
    design = {
        "kind": kind,
        "groups": list("abc"),
        "replicates": 4,
        "times": [0, 1, 2],
        "dye_swap": "alternate",
    }
    made = simulate_experiment(Scenario.checked({"design": design, "changes": {"genes": 200}}))
    calls = validate.score_analysis(pipeline.analyse(made.spots(), made.samples), made.truth).calls_at()
    assert [one.contrast for one in calls] == ["b vs a", "c vs a", "c vs b"]
    assert all(one.sensitivity_twofold > 0.8 and one.fdr < 0.15 for one in calls)


def test_on_chips_a_latin_square_gives_each_group_each_place_in_a_batch():
    samples = planned(platform="genechip", kind="latin-square", groups=list("abc"), batches=3)
    assert "".join(samples.factor("group")[:, 0]) == "abc" + "bca" + "cab"


def test_blocking_balances_every_batch_and_randomising_follows_the_seed():
    design = {"platform": "genechip", "replicates": 6, "batches": 3}
    for seed in range(5):
        sheet = planned(seed, order="blocked", **design).sheet
        assert (pd.crosstab(sheet["group"], sheet["batch"]) == 2).all(axis=None)
    first, again, other = (list(planned(s, order="random", **design).targets["Target"]) for s in (1, 1, 2))
    assert first == again != other and sorted(first) == sorted(other)
    assert confounding(planned(platform="genechip", order="by-group", batches=2, replicates=4))


def test_a_pool_is_the_mean_of_the_samples():
    made = simulate_experiment("yeast-oxygen", overrides={"design.kind": "reference", "genes.count": 900})
    amounts = 2 ** pd.DataFrame(made.abundance)
    np.testing.assert_allclose(amounts.pop("pool"), amounts.mean(axis=1))


def test_in_a_time_course_the_same_genes_respond_throughout():
    design = {"groups": list("abcd"), "times": [0, 1, 2, 4]}
    made = simulate_experiment(Scenario.checked({"design": design, "changes": {"genes": 100}}))
    folds = made.biology.log2_folds
    assert (folds != 0).any(axis=1).sum() == 100 and (folds["a"] == 0).all()
    assert set(folds.abs().idxmax(axis=1)) == set("abcd")
    assert list(made.samples.sheet["time"].unique()) == design["times"]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("repeat_from", [*STEPS, "hybridisation"])
def test_technical_replicates_share_the_steps_before_they_part(step, repeat_from):
    def log_ratios(sd):
        values = {
            "design": {"replicates": 1, "technical_replicates": 2, "repeat_from": repeat_from},
            "genes": {"silent": 0, "cross_hybridisation": 0},
            "noise": {f"{step}_sd": sd, "non_specific": 0},
        }
        signals = [
            one.signal for one in simulate_experiment(Scenario.checked(values)).hybridisations.values()
        ]
        return np.array([np.log2(np.divide(*signal[printed(signals)].T)) for signal in signals])

    def printed(signals):
        return (np.hstack(signals) > 0).all(axis=1)

    errors = log_ratios(0.3) - log_ratios(0)
    assert errors.std(axis=1) == pytest.approx(0.3 * np.sqrt(2), rel=0.06)
    shared = repeat_from not in STEPS[: STEPS.index(step) + 1]
    assert np.corrcoef(errors)[0, 1] == pytest.approx(float(shared), abs=0.08)


def test_preparation_reaches_chips_too():
    plain, noisy = (
        simulate_chips("genechip", overrides={"genes.count": 900, "noise.amplification_sd": sd}).cells(
            "array1"
        )
        for sd in (0, 1)
    )
    assert np.log2(noisy / plain).max() > 1
