"""The report's closer look at bias, for those who ask for it."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from teachchip import plots
from teachchip.core.numerics import Floats
from teachchip.normalise.bias_tests import intensity_test, spatial_test
from teachchip.normalise.optimised import optimised_fit
from teachchip.normalise.ratios import LogRatios

from .blocks import Block, Picture, Table


def diagnostic_blocks(
    ratios: LogRatios, stages: Mapping[str, Floats], arrays: Sequence[str], span: float
) -> Iterator[Block]:
    """`stages` holds M before and after normalisation."""
    yield (
        "If the genes were printed in no special order, the median M of a spot's neighbours, in intensity or "
        "on the slide, should look like that of spots picked at random. Where it does not, there is bias."
    )
    shares = {}
    for stage, m in stages.items():
        shares[f"by intensity, {stage}"] = [
            intensity_test(*array).share_biased() for array in zip(m.T, ratios.a.T, strict=True)
        ]
        shares[f"by place, {stage}"] = [spatial_test(array, ratios.layout).share_biased() for array in m.T]
    table = pd.DataFrame(shares, pd.Index(arrays, name="array"))
    yield Table("Spots in a biased window (q < 0.05)", table.map("{:.1%}".format).reset_index())

    worst = int(table["by place, before"].argmax())
    yield f"The figures show {arrays[worst]}, which began with the most spatial bias."
    yield Picture(
        plots.bias_test_figure(
            ratios.layout, ratios.a[:, worst], {stage: m[:, worst] for stage, m in stages.items()}
        ),
        "Top: the median M of 101 spots of like intensity, thick where it is beyond chance. Middle: the "
        "median M of each 5 × 5 square. Bottom: the squares too high (red) or low (blue) for chance.",
        title="Bias before and after this analysis's normalisation",
        name="bias-tests",
    )
    yield Picture(
        plots.procedures_figure(ratios, worst, span=span),
        "The same view after each procedure. Choose one with --set normalise.method=NAME.",
        title="Six procedures compared",
        name="procedures",
    )
    if not (fit := optimised_fit(ratios, worst)).spatial_gcv.empty:
        yield Picture(
            plots.gcv_figure(fit),
            "Too small a span follows the noise and too large misses the bias. The ringed span predicts "
            "a left-out spot best. Pale lines are neighbourhoods of other shapes.",
            title="How olin chooses its spans",
            name="gcv",
        )
