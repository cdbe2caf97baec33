"""From a sample to labelled target: extraction, amplification and labelling each favour some transcripts."""

import numpy as np

from teachchip.core.numerics import Floats

from .scenario import Scenario
from .streams import Streams


def preparation_error(
    scenario: Scenario, streams: Streams, genes: int, *, sample: str, dye: str, array: str
) -> Floats:
    """The log2 error of each gene in one channel of one array.

    The steps before `design.repeat_from` are done once for a sample, so all its arrays share their errors.
    """
    noise, error = scenario.noise, np.zeros(genes)
    steps = {
        "extraction": noise.extraction_sd,
        "amplification": noise.amplification_sd,
        "labelling": noise.labelling_sd,
    }
    tube, afresh = streams.of(sample), False
    for step, sd in steps.items():
        afresh |= step == scenario.design.repeat_from
        portion = tube.of(array).of(dye) if afresh else tube.of(dye) if step == "labelling" else tube
        error += sd * portion.normal(step, genes) if sd else 0
    return error
