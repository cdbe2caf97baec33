"""`teachchip quantify`."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from teachchip.core.errors import FileError
from teachchip.core.sizes import Size
from teachchip.core.spots import Spots
from teachchip.formats.gal import read_gal
from teachchip.formats.images import read_scan_with_sources
from teachchip.formats.spot_table import spot_frame, write_gpr
from teachchip.formats.tsv import write_table
from teachchip.normalise.ratios import log_ratios
from teachchip.pipeline import Method, Settings
from teachchip.quantify.measurement import quantify_scan

from .output import output_file


@dataclass(frozen=True, eq=False)
class Quantified:
    spots: Spots
    table: pd.DataFrame
    channels: dict[str, str]
    """The image that was taken as red and as green, and why."""


def quantify(
    *images: str | PathLike[str],
    output: str | PathLike[str],
    layout: str | PathLike[str] | None = None,
    blocks: Size | None = None,
    spots: Size | None = None,
    red: str | PathLike[str] | None = None,
    green: str | PathLike[str] | None = None,
    segmentation: Method | None = None,
    force: bool = False,
) -> Quantified:
    """Measure one slide, and write its spots to a `.tsv` or `.gpr` file."""
    output = Path(output)
    if output.suffix.lower() not in (".tsv", ".gpr"):
        raise FileError(
            output, "must end in .tsv (a plain table) or .gpr (GenePix results). Change its name."
        )
    options = dict(Settings.for_stage("quantify", segmentation=segmentation).quantify)
    with output_file(output, force=force) as draft:
        scan, channels = read_scan_with_sources(images, red=red, green=green)
        plan = read_gal(layout) if layout else None
        measured = quantify_scan(scan, plan, array=output.stem, blocks=blocks, spots=spots, **options)
        log2_ratio = log_ratios(measured).m[:, 0]
        table = spot_frame(measured, 0, log2_ratio)
        if output.suffix.lower() == ".gpr":
            write_gpr(draft, measured, 0, log2_ratio)
        else:
            write_table(draft, table)
    return Quantified(measured, table, channels)
