"""One sample on one GeneChip, and the chip's scan.

A probe has only so many sites, so the share of them that is filled follows Langmuir's isotherm, x / (1 + x).
Here x adds up what binds: the probe's own transcript, and a little of everything else.
"""

import numpy as np

from teachchip.core.chips import chequer
from teachchip.core.numerics import Floats
from teachchip.core.parallel import batches
from teachchip.core.scan import FULL_SCALE, Scan

from .blemishes import Patches
from .chip_design import ChipDesign
from .scanner import detect
from .scenario import Scenario
from .streams import SmoothField, Streams

_FRAME = 0.25  # of saturation: the frame's bright cells catch a labelled oligo that is added to every sample
_CELL_SIZE = 18.0  # micrometres


def hybridise_chip(
    design: ChipDesign, amounts: Floats, scenario: Scenario, streams: Streams, *, bad: bool
) -> Floats:
    """Each cell's brightness, rows × columns, from the amount of each gene's transcript."""
    chip, layout = scenario.chip, design.layout
    # Labelling starts from the 3' end, so a broken transcript loses its 5' probes.
    decay = chip.degradation * (4 if bad else np.exp(0.15 * streams.normal("degradation")))
    own = chip.efficiency * amounts[design.gene] * 2 ** (design.specific - decay * design.from_3_prime)
    x = (own + chip.non_specific * 2**design.non_specific) / chip.saturation
    cells = np.where(chequer(layout.shape).ravel() > 0, _FRAME, 0.0)
    cells[[layout.pm, layout.mm]] = x / (1 + x)

    y, x = np.indices(layout.shape, float)
    unevenness = SmoothField.random(streams("staining"), layout.shape, layout.shape[0] / 6).at(x, y)
    scatter = chip.cell_sd * (2 if bad else 1) * streams.normal("cell noise", *layout.shape)
    stain = 2 ** (
        scatter
        + chip.spatial_sd * unevenness
        + _blemishes(scenario, layout.shape[0], streams, bad=bad, x=x, y=y)
    )
    glow = chip.optical * 2 ** (
        chip.spatial_sd * unevenness + chip.cell_sd * streams.normal("optical noise", *layout.shape)
    )
    scale = scenario.scanner.gain * 2 ** (chip.array_sd * streams.normal("array scale"))
    return (
        (scale * (chip.saturation * cells.reshape(layout.shape) * stain + glow))
        .clip(0, FULL_SCALE)
        .astype(np.float32)
    )


def _blemishes(scenario: Scenario, side: int, streams: Streams, *, bad: bool, x: Floats, y: Floats) -> Floats:
    """Log2 factors from bubbles, which darken a patch, and pools of stain, which brighten one."""
    rng = streams("blemishes")
    count = int(scenario.chip.blemishes + 12 * bad + rng.random())
    across, down, size, strength = rng.random((count, 4)).T
    radius = side * (0.01 + 0.03 * size) * (3 if bad else 1)
    patches = Patches(side * (across + 1j * down), radius, np.outer(4 * strength - 2, [1, 0]))
    return patches.at(x, y, lambda distance: np.clip(3 - 3 * distance, 0, 1))[..., 0].clip(-2, 2)


def scan_chip(cells: Floats, scenario: Scenario, streams: Streams) -> Scan:
    """Square cells on bare glass, a little turned and shifted, as the scanner sees them."""
    pixels, side = scenario.chip.cell_pixels, len(cells)
    angle = np.radians(scenario.chip.rotation_sd * streams.normal("rotation").clip(-3, 3))
    size = int(pixels * side * (1 + np.radians(3 * scenario.chip.rotation_sd)) + 10 * pixels)
    steps = np.arange(size, dtype=np.float32) - size / 2
    x, y = (steps + np.float32(offset) for offset in streams("placing").uniform(-pixels, pixels, 2))
    cos, sin = np.float32(np.cos(angle) / pixels), np.float32(np.sin(angle) / pixels)
    framed = np.pad(cells, 1, constant_values=scenario.scanner.gain * scenario.chip.optical / 2)
    light = np.empty((size, size), np.float32)
    for band in batches(size, 64):
        column, row = (
            np.clip(along + (side / 2 + 1), 0, side + 1).astype(np.intp)
            for along in (cos * x + sin * y[band, None], cos * y[band, None] - sin * x)
        )
        light[band] = framed[row, column]
    image = detect(
        light, 0.55, 1.0, lambda counts: np.sqrt(scenario.chip.pixel_noise * counts), streams("detector")
    )
    return Scan(image, pixel_size=_CELL_SIZE / pixels, simulated=True)
