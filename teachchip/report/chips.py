"""The report's section on GeneChips."""

from collections.abc import Iterator

import numpy as np

from teachchip import plots
from teachchip.core.chips import Probes
from teachchip.core.expression import Expression
from teachchip.core.numerics import row_means
from teachchip.summarise.quality import ChipQuality

from .blocks import Block, Picture, Table

_MOST_IMAGES = 14


def chip_blocks(probes: Probes, quality: ChipQuality, expression: Expression) -> Iterator[Block]:
    faults = quality.faults()
    yield (
        "A GeneChip holds one sample. Each gene has a set of short probes: perfect matches (PM) and, on "
        "most chips, a mismatch (MM) beside each, with the middle base changed. A summary turns each set "
        "into one number."
    )
    bad_first = sorted(range(len(probes.arrays)), key=lambda array: probes.arrays[array] not in faults)
    yield Picture(
        plots.chip_images_figure(probes, sorted(bad_first[:_MOST_IMAGES])),
        "Probes are scattered at random, so a chip should look like even static. After the first picture, "
        "orange is brighter than the median chip and purple dimmer; a patch of either is a blemish.",
        title="The chips",
        name="chips",
    )
    yield Picture(
        plots.probes_figure(probes, marked=list(faults)),
        "Left: a curve for each chip. Normalisation removes a shift, but a different shape is a warning. "
        "Right: points above the line are pairs whose mismatch is the brighter, which is common among dim "
        "probes.",
        title="Probe intensities",
        name="probes",
    )
    by_level = np.argsort(np.nan_to_num(row_means(expression.values), nan=-np.inf))
    examples = expression.features["feature"].iloc[
        by_level[(len(by_level) * np.array([0.15, 0.7, 0.97])).astype(int)]
    ]
    yield Picture(
        plots.probe_set_figure(probes, list(examples)),
        "A dim, a middling and a bright gene, with a line for each chip. The probes of one gene differ far "
        "more than the chips do, but in the same pattern on every chip, and so the pattern can be removed.",
        title="Three probe sets",
        name="probe-sets",
    )
    yield Picture(
        plots.chip_quality_figure(quality),
        "RLE is a chip's expression relative to the others': its box should be narrow and on 0. NUSE is "
        "how badly its probes fit theirs: near 1 is good, and above 1.05 suspect. A steeper line means "
        "more broken RNA.",
        title="Quality",
        name="chip-quality",
    )
    verdicts = ["suspect" if array in faults else "" for array in probes.arrays]
    yield Table(
        "Quality of each chip", quality.table().assign(verdict=verdicts).rename_axis("chip"), decimals=2
    )
