"""`teachchip analyse`, and its stages `normalise` and `differential`."""

import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from teachchip import pipeline
from teachchip.core.errors import FileError
from teachchip.core.methods import choose
from teachchip.core.parallel import Progress
from teachchip.core.settings import Overrides
from teachchip.formats.matrix import Scale
from teachchip.formats.text import read_bytes
from teachchip.formats.tsv import write_table
from teachchip.pipeline import Analysis, Settings
from teachchip.plots.palettes import PALETTES

from .chip_files import write_cells
from .inputs import Source, find_source
from .loading import analyse_raw_data, load_expression
from .output import Draft, output_folder
from .results import (
    CDF,
    DETECTION,
    DIFFERENTIAL,
    SHEET,
    TARGETS,
    array_files,
    write_expression,
    write_samples,
    write_spots,
)
from .survey import RUN_RECORD

Location = str | PathLike[str]


def analyse(
    source: Location,
    output: Location,
    *,
    samples: Location | Sequence[Location] = (),
    layout: Location | None = None,
    compare: Sequence[tuple[str, str]] = (),
    scale: Scale | None = None,
    overrides: Overrides | None = None,
    palette: str = "red-green",
    diagnostics: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> Analysis:
    """Run every stage that the input allows, and write a results folder with its report."""
    from .reporting import write_report  # only a report needs Matplotlib

    found, colours = _find(source, output, samples, layout), choose(PALETTES, palette, "palette")
    settings = _settings(found, overrides)
    pipeline.check_comparisons(found.samples, compare)
    with _starting_again(found, output, force=force) as draft:
        analysis = _first_stages(found, settings, scale, progress, from_spots=bool(found.arrays))
        analysis = pipeline.compare_if_possible(analysis, compare)
        _write(draft, found, analysis)
        write_report(draft.path, found, analysis, colours, diagnostics=diagnostics, progress=progress)
    return analysis


def normalise(
    source: Location,
    output: Location,
    *,
    method: pipeline.Method | None = None,
    samples: Location | Sequence[Location] = (),
    layout: Location | None = None,
    overrides: Overrides | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Analysis:
    """From scans, spot tables or CEL files to `expression.tsv`."""
    found = _find(source, output, samples, layout)
    settings = _settings(found, {**(overrides or {}), **({"normalise.method": method} if method else {})})
    if not found.arrays:
        raise FileError(
            source,
            "holds ratios or expression values, without the raw intensities that normalisation needs. "
            "Give the scans, spot tables or CEL files, or go straight on to `teachchip differential`.",
        )
    with _starting_again(found, output, force=force) as draft:
        analysis = _first_stages(found, settings, None, progress, from_spots=True)
        _write(draft, found, analysis)
    return analysis


def differential(
    source: Location,
    output: Location,
    *,
    samples: Location | Sequence[Location] = (),
    compare: Sequence[tuple[str, str]] = (),
    method: pipeline.Method | None = None,
    adjust: pipeline.Method | None = None,
    scale: Scale | None = None,
    overrides: Overrides | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Analysis:
    """To `differential.tsv`. Given its own input as the output, it adds to that results folder."""
    found = _find(source, output, samples, None)
    settings = Settings.for_stage("differential", overrides, method=method, adjust=adjust)
    pipeline.check_comparisons(found.samples, compare)
    adding = _in_place(found, output)
    outdated = (DIFFERENTIAL, "report.html", "figures/", *((TARGETS, SHEET) if samples else ()))
    with output_folder(
        Path(output), RUN_RECORD, force=force, keep=lambda name: adding and not name.startswith(outdated)
    ) as draft:
        analysis = _first_stages(found, settings, scale, progress, from_spots=found.table is None)
        analysis = pipeline.differential_stage(analysis, compare)
        if not adding:
            _write_data(draft.path, found, analysis)
        elif samples:
            _write_samples(draft.path, found, analysis)
        _write_outcome(draft, found, analysis)
    return analysis


def _find(
    source: Location, output: Location, samples: Location | Sequence[Location], layout: Location | None
) -> Source:
    files = [samples] if isinstance(samples, str | PathLike) else samples or ()
    found = find_source(Path(source), samples=list(map(Path, files)), layout=Path(layout) if layout else None)
    if _in_place(found, output) and not found.record:
        raise FileError(
            output, f"holds your data. Keep results apart from it, as with -o {Path(output) / 'results'}."
        )
    return found


def _in_place(found: Source, output: Location) -> bool:
    return found.path.resolve() == Path(output).resolve()


def _starting_again(found: Source, output: Location, *, force: bool) -> AbstractContextManager[Draft]:
    """A results folder that is its own input keeps every spot table, used this time or not."""
    in_place = _in_place(found, output)
    return output_folder(
        Path(output), RUN_RECORD, force=force, keep=lambda name: in_place and name.startswith("spots/")
    )


def _settings(found: Source, overrides: Overrides | None) -> Settings:
    """A results folder is normalised again as it was before, unless told otherwise."""
    return Settings.checked({"normalise": found.record.get("normalise", {})}, overrides)


def _first_stages(
    found: Source, settings: Settings, scale: Scale | None, progress: Progress | None, *, from_spots: bool
) -> Analysis:
    """As far as the expression table."""
    if from_spots:
        analysis = analyse_raw_data(found, settings, progress)
        return replace(analysis, notes=(*found.notes, *analysis.notes))
    expression, notes = load_expression(found, scale)
    notes = notes if found.arrays else [*found.notes, *notes]
    analysis = pipeline.table_stage(expression, settings)
    return replace(analysis, notes=(*notes, *analysis.notes), simulated=found.record.get("simulated", False))


def _write(draft: Draft, found: Source, analysis: Analysis) -> None:
    _write_data(draft.path, found, analysis)
    _write_outcome(draft, found, analysis)


def _write_data(folder: Path, found: Source, analysis: Analysis) -> None:
    if analysis.spots is not None and analysis.ratios is not None:
        write_spots(folder, analysis.spots, analysis.ratios.m)
    elif analysis.probes is not None and found.has_scans:
        write_cells(folder, analysis.probes, within="spots")
    elif found.record and (found.path / "spots").is_dir():
        shutil.copytree(found.path / "spots", folder / "spots")
    if found.is_genechip and found.layout and (folder / "spots").exists():
        (folder / CDF).write_bytes(read_bytes(found.layout))
    if analysis.detection is not None:
        write_table(folder / DETECTION, analysis.detection)
    write_expression(folder, analysis.expression)
    _write_samples(folder, found, analysis)


def _write_samples(folder: Path, found: Source, analysis: Analysis) -> None:
    if (samples := analysis.expression.samples) is not None:
        files = [f"spots/{files[0].name}" for files in found.arrays.values()] if found.record else None
        if analysis.spots is not None or (analysis.probes is not None and found.has_scans):
            files = array_files(samples.arrays, "spots/{}.CEL" if found.is_genechip else "spots/{}.gpr")
        write_samples(folder, samples, files)


def _write_outcome(draft: Draft, found: Source, analysis: Analysis) -> None:
    """The table of genes, and the record of every stage behind it, in this run or an earlier one."""
    used: dict[str, Any] = analysis.settings.model_dump(exclude_none=True)
    record: dict[str, Any] = {"simulated": analysis.simulated}
    record |= {
        key: value for key, value in found.record.items() if key in ("inputs", "quantify", "normalise")
    }
    from_raw = analysis.spots is not None or analysis.probes is not None
    data = [path for files in found.arrays.values() for path in files] if from_raw else [found.table]
    record["inputs"] = list(
        dict.fromkeys([*record.get("inputs", []), *(str(p.resolve()) for p in (*data, found.layout) if p)])
    )
    if analysis.spots is not None:
        record |= {stage: used[stage] for stage in ["quantify"] * found.has_scans + ["normalise"]}
    if analysis.probes is not None:
        record["normalise"] = {"method": used["normalise"]["method"]}
    if (comparison := analysis.comparison) is not None:
        write_table(draft.path / DIFFERENTIAL, comparison.table)
        record["differential"] = {
            **used["differential"],
            "compare": comparison.contrasts,
            **comparison.details,
        }
    draft.record.update(record, notes=analysis.notes)
