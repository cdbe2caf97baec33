import numpy as np
import pytest

from teachchip import normalise, workflows
from teachchip.simulate import Scenario, load_scenario, simulate_experiment

ARTEFACTS = {
    "doughnuts": ("doughnut", 0.2),
    "pin_marks": ("pin mark", 0.6),
    "comets": ("comet", 0.03),
    "merged": ("merged", 0.02),
    "missing": ("missing", 0.1),
    "dark_holes": ("dark hole", 0.1),
    "haze": ("haze", 1.5),
    "bubbles": ("bubble", 2),
    "scratches": ("scratch", 2),
    "fibres": ("fibre", 5),
    "dust": ("dust", 100),
}


def simulated(**overrides):
    settings = {"quality": "clean", "genes.count": 900, "design.replicates": 1}
    return simulate_experiment(
        Scenario(), overrides=settings | {k.replace("__", "."): v for k, v in overrides.items()}
    )


def test_every_artefact_is_tried():
    assert ARTEFACTS.keys() == Scenario().artefacts.model_dump().keys()


@pytest.mark.parametrize("setting", ARTEFACTS)
def test_the_truth_names_the_spots_whose_pixels_an_artefact_changed(setting):
    name, rate = ARTEFACTS[setting]
    marred = simulated(**{f"artefacts__{setting}": rate})
    before, after, true = simulated().scan("array1"), marred.scan("array1"), marred.truth.spots
    change = np.abs(np.log((1.0 + after.red + after.green) / (1.0 + before.red + before.green)))
    rows, columns = np.ogrid[: len(change), : len(change[0])]
    most = np.array(
        [
            change[np.hypot(columns - x, rows - y) <= d / 2].max()
            for x, y, d in true[["x", "y", "diameter"]].to_numpy()[::3]
        ]
    )
    named = (true["artefacts"] == name).to_numpy()[::3]
    assert set(true["artefacts"]) == {"", name}
    assert np.median(most[named]) > 5 * np.median(most[~named]) + 0.01


def test_a_quality_lies_under_single_values():
    scenario = load_scenario("yeast-oxygen", {"quality": "rough", "artefacts.dust": 1})
    assert (scenario.artefacts.dust, scenario.artefacts.missing) == (1, 0.05)


def test_the_laser_beats_the_photomultiplier_on_shot_noise():
    def glass(**scanner):
        corner = simulated(noise__additive=0, **scanner).scan("array1").red[:20, :20]
        return corner.mean(), corner.std()

    (laser_mean, laser_sd), (pmt_mean, pmt_sd) = glass(scanner__red_laser=9), glass(scanner__red_pmt=9)
    assert (pmt_mean / laser_mean, pmt_sd / laser_sd) == pytest.approx((1, 3), rel=0.05)


@pytest.mark.parametrize(("probes", "share"), [("cdna", 0.25), ("oligo", 0.05)])
def test_a_silent_gene_catches_its_relatives_transcripts(probes, share):
    made = simulated(
        genes__cross_hybridisation=0.25, genes__in_families=0.5, noise__non_specific=0, slide__probes=probes
    )
    genes = made.truth.genes.set_index("id").join(made.truth.spots.set_index("id")["green"])
    genes["kin"] = (2 ** genes["log2_abundance"]).groupby(genes["family"]).transform("sum")
    silent = genes[~genes["expressed"]]
    assert (silent["green"][silent["family"] == 0] == 0).all()
    assert 0.6 < (silent["green"] / silent["kin"])[silent["family"] > 0].median() / share < 1.3


def test_batches_share_their_gene_by_gene_errors():
    made = simulated(design__replicates=4, design__batches=2, noise__batch_sd=0.5)
    r = normalise.normalise_spots(made.spots()).to_frame().filter(like="array").corr().to_numpy()
    assert list(made.samples.targets["Batch"]) == [1, 1, 2, 2]
    assert min(r[0, 1], r[2, 3]) > 0.6 > 0.2 > abs(r[0, 2])


def test_controls_read_as_they_were_made():
    made = simulate_experiment(
        "with-controls", overrides={"genes.count": 900, "changes.genes": 0, "ideal": True}
    )
    spots = made.truth.spots.query("array == 'array1'").groupby("id")[["red", "green"]].mean()
    assert (spots["red"] / spots["green"]).filter(like="ratio").tolist() == pytest.approx(
        [0.1, 0.33, 1, 3, 10]
    )
    assert np.polyfit(range(12), np.log2(spots["red"][[f"dilution-{n + 1}" for n in range(12)]]), 1)[
        0
    ] == pytest.approx(-1, abs=0.02)
    assert (
        spots["red"].filter(regex="buffer|foreign|empty").max()
        == 0
        < 1000
        < spots["red"].filter(regex="genomic|house").min()
    )


@pytest.mark.parametrize("scans", [True, False])
def test_a_filter_goes_through_with_one_channel(tmp_path, scans):
    workflows.simulate("nylon-filter", tmp_path / "filters", scans=scans)
    assert workflows.differential(tmp_path / "filters", tmp_path / "out").expression.kind == "intensities"
    score = workflows.score(tmp_path / "out", truth=tmp_path / "filters")
    assert score.ratio_error.after < score.ratio_error.before
    assert score.calls_at()[0].sensitivity_twofold > 0.8


def test_rescans_are_found_and_combined(tmp_path):
    settings = {"genes.count": 900, "changes.genes": 0, "design.replicates": 2, "scanner.gain": 8}
    workflows.simulate("with-controls", tmp_path / "experiment", overrides=settings)
    spots = workflows.normalise(tmp_path / "experiment", tmp_path / "out").spots
    assert spots.arrays == ("array1", "array2")
    assert np.nanmax(spots.foreground) > 200_000
