"""Which engine stages run on which input, and with what settings. Everything here is in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from teachchip import differential, normalise, quantify, summarise
from teachchip.core.chips import Probes
from teachchip.core.errors import TeachchipError, listing
from teachchip.core.expression import Expression
from teachchip.core.layout import Layout
from teachchip.core.methods import choose, method_name
from teachchip.core.parallel import Progress, in_parallel
from teachchip.core.samples import Samples
from teachchip.core.scan import Scan
from teachchip.core.settings import Overrides, Section
from teachchip.core.spots import Spots
from teachchip.design.nuisance import confounding, with_terms, with_useful_terms
from teachchip.differential.contrasts import checked_contrasts, chosen_contrasts, unused_arrays

__all__ = ["Analysis", "Settings", "analyse", "quantify_scans"]

Method = str | Callable[..., Any]


def _one_of(table: Callable[[], Mapping[str, Any]], what: str) -> PlainValidator:
    """Accepts a name from a stage's table, or a user's own function."""

    def check(method: Any) -> Method:
        choose(table(), method if callable(method) else str(method), what)
        return method

    return PlainValidator(check)


def _as_list(names: Any) -> Any:
    return [name.strip() for name in str(names).split(",")] if isinstance(names, str | int) else names


_BY_NAME = PlainSerializer(method_name)


class QuantifySettings(Section):
    segmentation: Annotated[Method, _one_of(lambda: quantify.METHODS, "segmentation"), _BY_NAME] = (
        "adaptive-circle"
    )

    background: Annotated[Method, _one_of(lambda: quantify.BACKGROUNDS, "local background"), _BY_NAME] = (
        "pooled-ring"
    )
    suppress_dust: bool = True


class NormaliseSettings(Section):
    background: Annotated[Method, _one_of(lambda: normalise.BACKGROUND_METHODS, "correction"), _BY_NAME] = (
        "floor"
    )
    method: (
        Annotated[
            Method, _one_of(lambda: {**normalise.METHODS, **summarise.METHODS}, "normalisation"), _BY_NAME
        ]
        | None
    ) = None
    span: float = Field(default=0.3, ge=0.05, le=1)
    between: Annotated[Method, _one_of(lambda: normalise.BETWEEN_METHODS, "normalisation"), _BY_NAME] = "none"
    impute: bool = False
    use_flags: bool = True
    flag_weight: float = Field(default=0, ge=0, le=1)
    dim_below: float = Field(default=0, ge=0)
    saturated_from: float = Field(default=0, ge=0)
    controls: Annotated[list[str], BeforeValidator(_as_list)] = Field(default_factory=list)


class DifferentialSettings(Section):
    method: Annotated[Method, _one_of(lambda: differential.METHODS, "test"), _BY_NAME] = "treat"
    adjust: Annotated[Method, _one_of(lambda: differential.ADJUSTMENTS, "adjustment"), _BY_NAME] = "bh"
    duplicates: Literal["average", "separate"] = "average"
    terms: Literal["auto", "all", "none"] = "auto"
    permutations: int = Field(default=10_000, ge=100, le=1_000_000)


class Settings(Section):
    """Each stage's options, under the names of its function's keyword arguments."""

    quantify: QuantifySettings = Field(default_factory=QuantifySettings)
    normalise: NormaliseSettings = Field(default_factory=NormaliseSettings)
    differential: DifferentialSettings = Field(default_factory=DifferentialSettings)

    @classmethod
    def for_stage(
        cls, stage: str, overrides: Overrides | None = None, **options: Method | bool | None
    ) -> Self:
        """The defaults under any overrides, and under those of one stage's options that were given."""
        given = {f"{stage}.{option}": value for option, value in options.items() if value is not None}
        return cls.checked({}, {**(overrides or {}), **given})


@dataclass(frozen=True, eq=False)
class Analysis:
    """What each stage gave. A stage that did not run leaves None."""

    settings: Settings
    """As used, with the normalisation that was chosen filled in."""
    expression: Expression
    spots: Spots | None = None
    ratios: "normalise.LogRatios | None" = None
    """Before normalisation."""
    comparison: "differential.Comparison | None" = None
    notes: tuple[str, ...] = ()
    """What the user should know to read the results rightly."""
    simulated: bool = False
    probes: Probes | None = None
    chip_quality: "summarise.ChipQuality | None" = None
    detection: pd.DataFrame | None = None
    """With MAS5: `array`, `feature`, `p` and `call`."""


def quantify_scans(
    arrays: Sequence[str],
    load: Callable[[str], Scan],
    layout: Layout | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Spots:
    """Measure the scan that `load` gives for each array, holding only a few in memory at a time."""
    options = dict((settings or Settings()).quantify)

    def measure(array: str) -> Spots:
        scan = load(array)
        try:
            return quantify.quantify_scan(scan, layout, array=array, **options)
        except TeachchipError as error:
            raise TeachchipError(f"Array '{array}': {error}") from None

    return Spots.join(in_parallel(measure, arrays, task="Measuring spots", progress=progress))


def normalise_stage(spots: Spots, samples: Samples | None, settings: Settings) -> Analysis:
    options, notes = settings.normalise, []
    if options.method is None:
        method = normalise.suitable_method(spots, use_flags=options.use_flags)
        options = options.model_copy(update={"method": method})
        if method == "loess":
            notes.append("There are too few spots to map spatial bias, so one loess curve serves each array.")
        if method == "none":
            notes.append(
                "The ratios were not normalised: among so few spots, bias cannot be told from real change."
            )
    within = {key: value for key, value in options if key not in ("between", "impute")}
    expression = across_arrays(normalise.normalise_spots(spots, samples, **within), options)
    # Round as the results folder does, so that stages run one by one give what they give together.
    a = None if expression.a is None else expression.a.round(6)
    expression = replace(expression, values=expression.values.round(6), a=a)
    before = {key: value for key, value in within.items() if key not in ("method", "span")}
    ratios = normalise.log_ratios(spots, **before)
    usable = np.isfinite(expression.usable()).sum(axis=0)
    notes += [
        f"Array '{name}' has no usable spot." for name, ok in zip(spots.arrays, usable, strict=True) if not ok
    ]
    return Analysis(
        settings.model_copy(update={"normalise": options}),
        expression,
        spots,
        ratios,
        notes=tuple(notes),
        simulated=spots.simulated,
    )


def across_arrays(expression: Expression, options: NormaliseSettings) -> Expression:
    """The steps that need only log2 values, and so apply to a table as well as to spots."""
    expression = normalise.normalise_between(expression, options.between)
    return normalise.with_gaps_filled(expression) if options.impute else expression


def table_stage(expression: Expression, settings: Settings) -> Analysis:
    options = settings.normalise
    notes = [f"The table was normalised between arrays by {method_name(options.between)}."] * (
        options.between != "none"
    )
    return Analysis(settings, across_arrays(expression, options), notes=tuple(notes))


def summarise_stage(probes: Probes, samples: Samples | None, settings: Settings) -> Analysis:
    """The GeneChips' counterpart of normalisation."""
    method = settings.normalise.method or "rma"
    expression = summarise.summarise_probes(probes, samples, method=method)
    quality, detection = summarise.chip_quality(probes), None
    notes = [
        f"Chip '{chip}' stands out: {why}. Consider leaving it out." for chip, why in quality.faults().items()
    ]
    if method == "mas5":
        p = summarise.detection_p(probes).ravel("F")
        detection = pd.MultiIndex.from_product(
            [probes.arrays, probes.layout.probe_sets], names=["array", "feature"]
        ).to_frame(index=False)
        detection = detection.assign(p=p, call=summarise.detection_calls(p))
    return Analysis(
        settings.model_copy(update={"normalise": NormaliseSettings(method=method)}),
        replace(expression, values=expression.values.round(6)),
        notes=tuple(notes),
        simulated=probes.simulated,
        probes=probes,
        chip_quality=quality,
        detection=detection,
    )


def differential_stage(analysis: Analysis, compare: Sequence[tuple[str, str]]) -> Analysis:
    settings = analysis.settings.differential
    expression = _with_terms(analysis.expression, compare, settings.terms)
    options = {key: value for key, value in settings if key != "terms"}
    comparison = differential.compare_groups(expression, compare, **options)
    assert expression.samples is not None
    notes = []
    if unused := unused_arrays(expression.samples, comparison.contrasts):
        notes.append(
            f"No comparison uses the arrays {listing(unused)}, as nothing links their groups to those "
            "compared. If the targets name single samples, give a sample sheet with their groups."
        )
    fits_terms = settings.method not in ("welch", "sign", "wilcoxon")  # which only check that terms cancel
    notes += _design_notes(
        expression.samples if fits_terms else replace(expression.samples, terms=()), comparison
    )
    if settings.method == "fold-change":
        notes.append("Fold changes alone ignore the noise, so there are no p-values.")
    elif settings.method == "local-z":
        notes.append(
            "Local z-scores mark outliers on these arrays. They say nothing of biological variation."
        )
    elif comparison.details.get("residual_df") == 0:
        notes.append(
            "The design has no biological replicates, so there are fold changes but no p-values. "
            "Arrays that repeat the same samples count once."
        )
    elif comparison.table["p"].isna().all():
        notes.append("The replicates do not vary at all, so there are fold changes but no p-values.")
    elif expression.samples.sheet is None:
        notes.append(
            "With no sample sheet, each array counts as a biological replicate. If some repeat the same RNA, "
            "name the samples in the targets file and list their groups in samples.tsv."
        )
    return replace(analysis, comparison=comparison, notes=(*analysis.notes, *notes))


def _with_terms(expression: Expression, compare: Sequence[tuple[str, str]], terms: str) -> Expression:
    if expression.samples is None:
        return expression
    samples, contrasts = replace(expression.samples, terms=()), chosen_contrasts(expression.samples, compare)
    if terms == "all":
        samples = with_terms(samples, contrasts)
    if terms == "auto":
        samples = with_useful_terms(samples, expression, contrasts)
    return replace(expression, samples=samples)


def _design_notes(samples: Samples, comparison: "differential.Comparison") -> list[str]:
    confounded = confounding(samples, comparison.contrasts)
    notes = [str(found) for found in confounded]
    if samples.terms:
        notes.append(f"Each gene's model has a term for {' and for '.join(samples.terms)}.")
    if samples.nuisance("batch").size and "batch" not in (*samples.terms, *(c.term for c in confounded)):
        notes.append("No batch term was fitted, so batch effects that do not cancel count as noise.")
    return notes


def analyse(
    data: Spots | Probes | Expression,
    samples: Samples | None = None,
    *,
    compare: Sequence[tuple[str, str]] = (),
    settings: Settings | None = None,
) -> Analysis:
    """Normalise spots or summarise probes, then compare the groups if the samples are known."""
    settings = settings or Settings()
    if isinstance(data, Spots):
        analysis = normalise_stage(data, samples, settings)
    elif isinstance(data, Probes):
        analysis = summarise_stage(data, samples, settings)
    else:
        analysis = table_stage(replace(data, samples=samples or data.samples), settings)
    return compare_if_possible(analysis, compare)


def check_comparisons(samples: Samples | None, compare: Sequence[tuple[str, str]]) -> None:
    """Catch a mistyped group before the slow stages start."""
    if samples is not None and compare:
        checked_contrasts(samples, compare)


def compare_if_possible(analysis: Analysis, compare: Sequence[tuple[str, str]]) -> Analysis:
    known = analysis.expression.samples
    if compare or (known is not None and len(known.groups) > 1):
        return differential_stage(analysis, compare)
    why = (
        "the arrays hold only one"
        if known
        else "nothing says which samples are on which array (see --samples)"
    )
    return replace(analysis, notes=(*analysis.notes, f"No groups were compared: {why}."))
