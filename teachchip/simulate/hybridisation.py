"""Hybridisation: I = k(θ)·A + background + noise, for each spot and dye.

A is the abundance of the transcript. The factor k depends on the dye, the array, the print tip,
the place on the slide and A itself, and the bias of a log ratio is κ = log2(k_red / k_green).
"""

from dataclasses import dataclass

import numpy as np

from teachchip.core.numerics import Floats
from teachchip.core.spots import GREEN, RED

from .printing import PrintedSlide, PrintRun
from .scenario import Scenario
from .streams import SmoothField, Streams

_HALF_EACH = np.array([0.5, -0.5])  # a bias in the ratio raises red and lowers green


@dataclass(frozen=True, eq=False)
class Hybridisation:
    """One array before it is scanned."""

    slide: PrintedSlide
    signal: Floats
    """Spots × channels: the brightness above the background, in scanner counts."""
    log2_ratio: Floats
    """Of the abundances in the red and the green sample; missing where there is no transcript."""
    bias: Floats
    """κ."""
    haze: tuple[SmoothField, SmoothField]


def hybridise(
    run: PrintRun,
    slide: PrintedSlide,
    red: Floats,
    green: Floats,
    scenario: Scenario,
    streams: Streams,
    array: str,
) -> Hybridisation:
    """Apply two samples, given as log2 abundance by gene, to a printed slide."""
    noise, own, printed = scenario.noise, streams.of(array), run.gene >= 0
    abundance = np.where(printed[:, None], np.column_stack([red, green])[run.gene], -np.inf)
    log2_k = _HALF_EACH * _dye_bias(run, slide, abundance, scenario, streams, own)

    deposit = noise.deposit * own.normal("deposit", len(printed), 1)
    scatter = noise.multiplicative * own.normal("multiplicative noise", *abundance.shape)
    stickiness = 0.7 * streams.normal("sticky probes", run.gene.max() + 1, 1)[run.gene]
    stickiness = stickiness + 0.3 * own.normal("non-specific binding", *abundance.shape)
    stuck = noise.non_specific * printed[:, None] * 2**stickiness
    signal = scenario.scanner.gain * 2 ** (log2_k + deposit) * (2 ** (abundance + scatter) + stuck)

    present = np.where(np.isfinite(abundance), abundance, np.nan)
    reach = 3_000 / scenario.scanner.pixel_size
    return Hybridisation(
        slide,
        signal,
        log2_ratio=present[:, RED] - present[:, GREEN],
        bias=log2_k[:, RED] - log2_k[:, GREEN],
        haze=(
            SmoothField.random(own("red haze"), run.shape, reach),
            SmoothField.random(own("green haze"), run.shape, reach),
        ),
    )


def _dye_bias(
    run: PrintRun, slide: PrintedSlide, abundance: Floats, scenario: Scenario, shared: Streams, own: Streams
) -> Floats:
    """Spots × channels. Each dye bends with its own abundance, so the two columns differ."""
    bias, tip = scenario.bias, run.layout.block - 1
    offset = bias.dye_offset + bias.array_sd * own.normal("dye balance")
    # Half of a tip's variance stays with the tip, and half is new on each slide.
    tips = (shared.normal("print tips", tip.max() + 1) + own.normal("print tips", tip.max() + 1)) / np.sqrt(2)
    surface = SmoothField.random(
        own("spatial bias"), run.shape, bias.spatial_range / scenario.scanner.pixel_size
    )
    by_spot = offset + bias.print_tip_sd * tips[tip] + bias.spatial_sd * surface.at(slide.x, slide.y)
    bend = bias.intensity * own("intensity bias").uniform(0.6, 1.4)
    return by_spot[:, None] + bend * _response(abundance)


def _response(abundance: Floats) -> Floats:
    """An S-curve that is zero at a middling signal, steep among dim spots and flat among bright ones."""
    return np.tanh((abundance - 8) / 2.5) - np.tanh(2 / 2.5)
