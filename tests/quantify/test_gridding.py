from dataclasses import replace

import numpy as np
import pytest

from teachchip.core import Flag, Layout, Scan, TeachchipError
from teachchip.formats import read_scan
from teachchip.quantify import find_grid, quantify_scan
from teachchip.simulate import simulate_experiment


def slide(seed=1, **overrides):
    settings = {"genes.count": 570, "slide.blocks": "2x3", "slide.spots": "8x12", "changes.genes": 0}
    settings |= {key.replace("__", "."): value for key, value in overrides.items()}
    experiment = simulate_experiment("yeast-oxygen", seed=seed, overrides=settings)
    return experiment.scan("array1"), experiment.layout, experiment.truth.spots.query("array == 'array1'")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("pixel_size", [5, 10, 18])
def test_the_grid_is_found_unaided(seed, pixel_size):
    scan, _, true = slide(seed, scanner__pixel_size=pixel_size, slide__rotation_sd=1.5)
    grid = find_grid(scan)
    assert (grid.layout.blocks, grid.layout.spots) == ((2, 3), (8, 12))
    assert np.hypot(grid.x - true["x"], grid.y - true["y"]).max() < 0.3 * grid.pitch


def test_a_block_with_a_blank_first_row_lines_up_with_its_neighbours():
    scan, layout, true = slide()
    row = true[(layout.block == 2) & (layout.row == 1)]
    for image in (scan.red, scan.green):
        image[: int(row["y"].max()) + 9, int(row["x"].min()) - 9 : int(row["x"].max()) + 9] = np.median(
            image[:9]
        )
    grid = find_grid(scan, layout)
    assert np.hypot(grid.x - true["x"], grid.y - true["y"]).max() < 0.3 * grid.pitch


@pytest.mark.parametrize(
    ("blocks", "spots"), [((2, 3), (8, 11)), ((2, 3), (9, 12)), ((3, 2), (8, 12)), ((2, 2), (8, 12))]
)
def test_a_layout_that_does_not_fit_is_refused(blocks, spots):
    with pytest.raises(TeachchipError, match=r"seems to hold.*Check those sizes"):
        find_grid(slide()[0], Layout.regular(blocks, spots))


def test_a_layout_without_block_positions_serves():
    scan, layout, _ = slide()
    assert find_grid(scan, replace(layout, blocks=None)).layout.blocks == (2, 3)


@pytest.mark.parametrize("noise", [0, 30])
@pytest.mark.parametrize("shape", [(3, 3), (60, 80), (500, 400)])
def test_a_blank_scan_is_refused(noise, shape):
    red, green = np.random.default_rng(0).normal(200, noise, (2, *shape)).astype(np.uint16)
    with pytest.raises(TeachchipError, match="No rows and columns of spots"):
        find_grid(Scan(red, green))


def test_flags():
    scan, layout, true = slide(quality="clean", noise__non_specific=0, genes__in_families=0, scanner__gain=8)
    flags = quantify_scan(scan, layout).flags[:, 0]
    dimmer = true[["red", "green"]].min(axis=1).to_numpy()
    assert (flags[layout.is_empty] == Flag.ABSENT).all()
    assert np.mean(flags[(dimmer == 0) & ~layout.is_empty] == Flag.NOT_FOUND) > 0.85
    assert set(flags[dimmer > 100_000]) == {Flag.BAD}
    assert np.mean(flags[(dimmer > 1000) & (dimmer < 30_000)] == Flag.OK) > 0.98


def test_the_real_crop(shared):
    spots = quantify_scan(read_scan(*(shared / "real/scans").glob("crop_*.tif")))
    assert (spots.layout.blocks, spots.layout.spots) == ((1, 1), (4, 6))
    green_spot = (spots.foreground[:, 0, 1] / spots.foreground[:, 0, 0]).argmax()
    assert spots.layout.address[green_spot] == "B1R1C3"
