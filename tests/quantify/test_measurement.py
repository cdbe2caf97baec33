from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

from teachchip import normalise, quantify, workflows
from teachchip.core import FileError, Scan, TeachchipError
from teachchip.formats import read_scan
from teachchip.simulate import simulate_experiment


def experiment(**overrides):
    settings = {"quality": "clean", "genes.count": 900, "changes.genes": 200, "design.replicates": 1}
    return simulate_experiment(
        "yeast-oxygen", overrides=settings | {k.replace("__", "."): v for k, v in overrides.items()}
    )


def errors(spots, true):
    return np.abs(normalise.log_ratios(spots).m[:, 0] - np.log2(true["red"] / true["green"]))


@pytest.fixture(scope="module")
def clean():
    made = experiment()
    return made.scan("array1"), made.truth.spots


@pytest.mark.parametrize("segmentation", quantify.METHODS)
@pytest.mark.parametrize("background", quantify.BACKGROUNDS)
def test_every_method_measures_bright_spots(clean, segmentation, background):
    scan, true = clean
    spots = quantify.quantify_scan(scan, segmentation=segmentation, background=background)
    assert errors(spots, true)[true["green"].between(2000, 30_000)].quantile(0.9) < 0.05


def test_the_other_measures_agree_with_the_truth(clean):
    scan, true = clean
    measures = pd.DataFrame(quantify.quantify_scan(scan).columns(0))
    bright = true["green"].between(2000, 30_000) & (true["red"] < 50_000)
    for name in ("ratio_of_means", "ratio_of_medians", "regression_ratio"):
        np.testing.assert_allclose(measures[name][bright], (true["red"] / true["green"])[bright], rtol=0.08)
    np.testing.assert_allclose(measures["diameter"][bright], true["diameter"][bright], rtol=0.1)
    assert measures["circularity"][bright].min() > 80
    assert measures["green_snr"].corr(true["green"], method="spearman") > 0.95


@pytest.mark.parametrize("offset", [(0, 0), (0.4, -0.3), (-2.5, 4)])
def test_misregistration_is_measured_and_undone(clean, offset):
    scan, true = clean
    moved = replace(scan, green=ndimage.shift(scan.green.astype(float), offset[::-1], mode="nearest").clip(0))
    np.testing.assert_allclose(quantify.channel_offset(moved, 18), offset, atol=0.15)
    assert errors(quantify.quantify_scan(moved), true)[true["green"] > 500].median() < 0.03


def test_dust_is_suppressed():
    made = experiment(artefacts__dust=300)
    scan, true = made.scan("array1"), made.truth.spots
    dusty = true["artefacts"].str.contains("dust") & (true["green"] > 200)
    kept, dropped = (
        errors(quantify.quantify_scan(scan, suppress_dust=on), true)[dusty].mean() for on in (False, True)
    )
    assert dropped < kept / 3


def test_a_second_gain_recovers_saturated_spots():
    made = experiment(scanner__gain=16)
    high, true = made.scan("array1"), made.truth.spots
    lost = true[["red", "green"]].min(axis=1).between(100_000, 600_000)
    both = quantify.quantify_scan(quantify.combine_gains([made.scan("array1", gain=0.05), high]))
    assert errors(quantify.quantify_scan(high), true)[lost].median() > 0.1
    assert errors(both, true)[lost].median() < 0.02
    assert (both.flags[lost] == 0).all()
    with pytest.raises(TeachchipError, match="not one slide"):
        quantify.combine_gains([high, Scan(high.red[::-1], high.green[::-1])])


def test_a_grid_is_saved_adjusted_and_reused(scanned, tmp_path):
    images, grid = sorted((scanned / "scans").glob("array1_*")), tmp_path / "grid.tsv"
    found = workflows.quantify(*images, output=tmp_path / "a.tsv", save_grid=grid, picture=tmp_path / "a.png")
    assert (tmp_path / "a.png").stat().st_size > 100_000
    saved = pd.read_csv(grid, sep="\t")
    lefts = saved.columns[saved.columns.str.endswith("_x")]

    def reuse(shift):
        saved.assign(**{name: saved[name] + shift for name in lefts}).to_csv(
            tmp_path / "moved.csv", sep=";", decimal=","
        )
        layout = scanned / "layout.gal"
        return workflows.quantify(
            *images, output=tmp_path / "b.tsv", grid=tmp_path / "moved.csv", layout=layout, force=True
        )

    assert (reuse(1.5).table["x"] - found.table["x"]).abs().median() < 0.05
    for wrong in (9, 18):
        with pytest.raises(FileError, match="does not sit"):
            reuse(wrong)


@pytest.mark.parametrize(("name", "rows"), [("slide_7583.jpg", 27), ("slide_10007.jpg", 26)])
def test_real_whole_slides_are_gridded_unaided(shared, name, rows):
    scan = read_scan(shared / "real/scans" / name)
    spots = quantify.quantify_scan(scan)
    assert (spots.layout.blocks, spots.layout.spots) == ((8, 4), (rows, 28))

    # In every block the first row is far brighter than the glass a row above it, and the last row stops
    # short.
    grid, light = (
        quantify.find_grid(scan, blocks=(8, 4), spots=(27, 28)),
        ndimage.uniform_filter(1.0 * scan.green, 5),
    )
    for first, right, _, _ in grid.block_corners():
        x, y = np.linspace(first, right, 28).T
        on, above = (ndimage.map_coordinates(light, [y - up, x], order=1) for up in (0, 15))
        assert np.median(on) > 1.5 * np.median(above)
    last = (spots.flags[:, 0] == -50)[spots.layout.row == rows].reshape(32, 28)
    assert last[:, -6:].mean() > 0.8 > 0.4 > last[:, :6].mean()
