"""Gridding and measuring against the truth, over pitches, rotations and qualities."""

import numpy as np
import pytest

from teachchip import normalise, quantify, simulate

pytestmark = pytest.mark.statistical

PITCHES, ROTATIONS = (10, 14, 18, 27, 40), (0, -1.5, 3)


def slide(quality, pitch, rotation, seed, **more):
    settings = {"quality": quality, "genes.count": 2000, "slide.blocks": "3x2", "changes.genes": 100}
    settings |= {
        "scanner.pixel_size": 180 / pitch,
        "slide.rotation": rotation,
        "slide.rotation_sd": 0,
        **more,
    }
    experiment = simulate.simulate_experiment(
        "yeast-oxygen", seed=seed, overrides=settings | {"design.replicates": 1}
    )
    true = experiment.truth.spots
    # Visible: some channel stands twice the detector's noise above the glass.
    visible = true[["red", "green"]].max(axis=1) > 2 * experiment.scenario.noise.additive
    return experiment, true, visible.to_numpy()


def circle_minus_ring(scan, true, pitch):
    """The plain method, with the advantage of the true centres and radii."""
    ratios = []
    for x, y, diameter in true[["x", "y", "diameter"]].to_numpy():
        near = np.s_[max(int(y - pitch), 0) : int(y + pitch), max(int(x - pitch), 0) : int(x + pitch)]
        rows, columns = np.ogrid[near]
        distance = np.hypot(columns - x, rows - y)[: scan.red[near].shape[0], : scan.red[near].shape[1]]
        circle, ring = (
            distance <= diameter / 2,
            (distance > diameter / 2 + 0.1 * pitch) & (distance <= diameter / 2 + 0.3 * pitch),
        )
        red, green = (
            np.median(image[near][circle]) - np.median(image[near][ring]) for image in (scan.red, scan.green)
        )
        ratios.append(np.log2(red / green) if min(red, green) > 0 else np.nan)
    return np.array(ratios)


@pytest.mark.parametrize(("quality", "allowed"), [("clean", 1), ("typical", 1), ("rough", 0.7)])
def test_addresses_centres_and_ratios(quality, allowed):
    right, centres, errors = [], [], []
    for seed, (pitch, rotation) in enumerate(
        (pitch, rotation) for pitch in PITCHES for rotation in ROTATIONS
    ):
        experiment, true, visible = slide(quality, pitch, rotation, seed)
        scan = experiment.scan("array1")
        spots = quantify.quantify_scan(scan)
        assert spots.layout.same_places(experiment.layout)
        miss = np.hypot(spots.measures["x"][:, 0] - true["x"], spots.measures["y"][:, 0] - true["y"])[visible]
        right.append(np.mean(miss < pitch / 2))
        centres.append(np.median(miss))
        both = np.array([normalise.log_ratios(spots).m[:, 0], circle_minus_ring(scan, true, pitch)])[
            :, visible
        ]
        # Spots that the plain method loses are left out for both, which flatters it.
        errors.append(
            (both - np.log2(true["red"][visible] / true["green"][visible]).to_numpy())[
                :, np.isfinite(both[1])
            ]
        )
    ours, plain = np.sqrt(np.mean(np.hstack(errors) ** 2, axis=1))
    print(f"\n{quality}: worst slide {min(right):.2%} right, median centre error {max(centres):.2f}")
    print(f"RMS error of M {ours:.3f}, against {plain:.3f}: {ours / plain:.2f}")
    assert min(right) >= 0.995
    assert max(centres) < 0.5
    assert ours <= allowed * plain


@pytest.mark.parametrize("hardship", [{"artefacts.missing": 0.5}, {"slide.block_sd": 90}])
@pytest.mark.parametrize("quality", ["typical", "rough"])
def test_half_the_spots_missing_or_blocks_shifted_singly(quality, hardship):
    for seed in range(10):
        experiment, true, visible = slide(quality, 15, seed / 3, seed, **hardship)
        for layout in (None, experiment.layout):
            grid = quantify.find_grid(experiment.scan("array1"), layout)
            assert grid.layout.same_places(experiment.layout)
            assert np.mean(np.hypot(grid.x - true["x"], grid.y - true["y"])[visible] < 7.5) >= 0.995
