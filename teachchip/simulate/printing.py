"""The printing robot: which gene goes where, and how each spot really lands. Lengths are in pixels."""

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.layout import EMPTY, Layout
from teachchip.core.numerics import Floats, Integers
from teachchip.core.sizes import Size

from .biology import Biology
from .scenario import Scenario
from .streams import Streams

MOST_SPOTS = 1_000_000
_GAP, _MARGIN = 2.4, 2.5  # in pitches: extra space between blocks, and around them all


@dataclass(frozen=True, eq=False)
class PrintRun:
    """The plan that every slide of an experiment follows."""

    layout: Layout
    gene: Integers
    """Of each spot; -1 where nothing is printed."""
    x: Floats
    y: Floats
    pitch: float
    shape: Size
    """Of the scanned image."""


@dataclass(frozen=True, eq=False)
class PrintedSlide:
    """The spots of one slide."""

    x: Floats
    y: Floats
    radius: Floats
    outline: Floats
    """Spots × 4: how oval and how three-cornered each is, as cosine and sine terms of its radius."""


def plan_print_run(scenario: Scenario, biology: Biology, streams: Streams) -> PrintRun:
    """Deal the genes to the print tips at random. Spare places, at the end of each block, stay empty."""
    slide, genes = scenario.slide, len(biology.id)
    needed = genes * slide.copies
    blocks = slide.blocks or _usual_blocks(needed, slide.spots)
    tips = blocks[0] * blocks[1]
    per_tip = ceil(genes / tips) * slide.copies
    columns = ceil(sqrt(per_tip))
    spots = slide.spots or (ceil(per_tip / columns), columns)
    places = tips * spots[0] * spots[1]
    if per_tip > spots[0] * spots[1] or places > MOST_SPOTS:
        raise TeachchipError(
            f"The slide has {places:,} places (at most {MOST_SPOTS:,}) for {needed:,} spots. "
            "Change slide.blocks, slide.spots, slide.copies or genes.count so that they fit."
        )
    plate = np.full(ceil(genes / tips) * tips, -1)
    plate[:genes] = streams("print order").permutation(genes)
    dealt = plate.reshape(-1, tips).T.repeat(slide.copies, axis=1)
    gene = np.pad(dealt, ((0, 0), (0, places // tips - per_tip)), constant_values=-1).ravel()
    ids, names = (np.where(gene >= 0, labels[gene], EMPTY) for labels in (biology.id, biology.name))
    layout = replace(Layout.regular(blocks, spots), id=ids, name=names)

    pitch = slide.pitch / scenario.scanner.pixel_size
    down, along = np.divmod(layout.block - 1, blocks[1])
    x = pitch * (along * (spots[1] + _GAP) + layout.column - 1)
    y = pitch * (down * (spots[0] + _GAP) + layout.row - 1)
    turn = np.radians(2 * slide.rotation_sd) * max(x.max(), y.max())
    margin = _MARGIN * pitch + turn + 2 * slide.block_sd / scenario.scanner.pixel_size
    shape = ceil(y.max() + 2 * margin), ceil(x.max() + 2 * margin)
    return PrintRun(layout, gene, x + margin, y + margin, pitch, shape)


def _usual_blocks(needed: int, spots: Size | None) -> Size:
    if spots:
        tips = ceil(needed / (spots[0] * spots[1]))
        return ceil(tips / ceil(sqrt(tips))), ceil(sqrt(tips))
    return (1, 1) if needed < 800 else (2, 2) if needed < 3_200 else (4, 4) if needed < 16_000 else (12, 4)


def print_slide(run: PrintRun, scenario: Scenario, streams: Streams) -> PrintedSlide:
    """Turn the slide a little, shift each block with its tip, and let every spot stray."""
    slide, pixel, count = scenario.slide, scenario.scanner.pixel_size, len(run.layout)
    tip = run.layout.block - 1
    centre = complex(run.shape[1], run.shape[0]) / 2
    angle = np.radians(slide.rotation_sd * streams.normal("rotation"))
    turned = centre + (run.x + 1j * run.y - centre) * np.exp(1j * angle)
    shift = slide.block_sd * streams.normal("block shift", tip.max() + 1, 2)[tip]
    shift += slide.position_sd * streams.normal("spot shift", count, 2)
    size = np.exp(slide.size_sd * streams.normal("spot size", count))
    return PrintedSlide(
        x=turned.real + shift[:, 0] / pixel,
        y=turned.imag + shift[:, 1] / pixel,
        radius=np.minimum(slide.diameter / pixel / 2 * size, 0.55 * run.pitch),
        outline=slide.shape_sd * streams.normal("spot shape", count, 4).clip(-2, 2),
    )
