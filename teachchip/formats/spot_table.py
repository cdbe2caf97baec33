"""Spot tables: one reader for every program's, and writers for GenePix results and our own."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from teachchip import __version__
from teachchip.core.errors import FileError
from teachchip.core.layout import EMPTY, Layout, arrange_blocks
from teachchip.core.numerics import Floats
from teachchip.core.scan import USUAL_PIXEL_SIZE
from teachchip.core.sizes import Size
from teachchip.core.spots import Flag, Spots

from .gal import ADDRESS, in_reading_order, layout_of
from .names import SIMULATED, array_name, channel_of_wavelength
from .table import Table, key
from .text import read_text
from .tsv import axon_header, write_table

_GENEPIX_CHANNEL = {
    "": "F{} Mean",
    "_median": "F{} Median",
    "_sd": "F{} SD",
    "_background": "B{} Median",
    "_background_sd": "B{} SD",
    "_saturated": "F{} % Sat.",
    "_snr": "SNR {}",
}


def _genepix(red: str, green: str) -> dict[str, str]:
    """Our column names and GenePix's, which carry the lasers' wavelengths."""
    names = {"block": "Block", "column": "Column", "row": "Row", "name": "Name", "id": "ID"}
    names |= {"x": "X", "y": "Y", "diameter": "Dia."}
    for channel, laser in (("red", red), ("green", green)):
        names |= {channel + ours: theirs.format(laser) for ours, theirs in _GENEPIX_CHANNEL.items()}
    return names | {
        "pixels": "F Pixels",
        "background_pixels": "B Pixels",
        "circularity": "Circularity",
        "flag": "Flags",
    }


def _marray(array: str) -> dict[str, str]:
    """One array's columns in a table of several, as R's marray package holds them."""
    places = {"block_row": "grid_row", "block_column": "grid_col", "row": "spot_row", "column": "spot_col"}
    slots = {"red": "Rf", "green": "Gf", "red_background": "Rb", "green_background": "Gb"}
    return places | {"id": "ID", "name": "Name"} | {ours: f"{slot}.{array}" for ours, slot in slots.items()}


# Read back only from our own files, since another program's may be green over red.
_GENEPIX_RATIOS = {
    "ratio_of_medians": "Ratio of Medians (635/532)",
    "ratio_of_means": "Ratio of Means (635/532)",
    "regression_ratio": "Rgn Ratio (635/532)",
    "regression_r2": "Rgn R2 (635/532)",
    "dust": "dust",
}


_SPOT = {
    "block_row": "grid.r",
    "block_column": "grid.c",
    "row": "spot.r",
    "column": "spot.c",
    "red": "Rmean",
    "green": "Gmean",
    "red_background": "morphR",
    "green_background": "morphG",
    "red_median": "Rmedian",
    "green_median": "Gmedian",
    "pixels": "area",
    "bad": "badspot",
}
_OURS = {name: name for name in _genepix("", "") | _GENEPIX_RATIOS}
_INTENSITIES = ["red", "green", "red_background", "green_background"]
_LENGTHS = ["x", "y", "diameter"]
_FIRST_COLUMNS = ["x", "y", *_INTENSITIES, "log2_ratio", "flag"]


def _vendor_columns(keys: set[str], array: str = "") -> dict[str, str] | None:
    """Our names for the columns of whichever program wrote this header."""
    if keys >= {"gridr", "spotr", "rmean"}:
        return _SPOT
    if keys >= {"gridrow", "spotrow"} and any(heading.startswith("rf") for heading in keys):
        return _marray(array)
    if keys >= {"row", "column", "red", "green"}:
        return _OURS
    lasers = sorted(
        found[1] for heading in keys if (found := re.fullmatch(r"f(\d{3}|cy[35])(mean|median)", heading))
    )
    usual_last = sorted(lasers, key=lambda laser: laser in ("635", "532"))
    by_channel = {channel_of_wavelength(laser): laser for laser in usual_last}
    return _genepix(by_channel.get("red", "635"), by_channel.get("green", "532")) if lasers else None


def is_spot_header(keys: set[str]) -> bool:
    return _vendor_columns(keys) is not None


def arrays_in(path: Path) -> list[str]:
    """The arrays of a table that holds several, and none for any other file."""
    table = Table.find(
        path, read_text(path, first=65_536), lambda keys: "gridrow" in keys and is_spot_header(keys)
    )
    return [heading[3:] for heading in table.headings if heading.lower().startswith("rf.")] if table else []


def read_spots(path: str | PathLike[str], *, array: str | None = None) -> Spots:
    """One array from a GenePix, Spot or `quantify` table, with the mean as the foreground."""
    path = Path(path)
    table = Table.find(path, read_text(path), is_spot_header)
    if table is None:
        raise FileError(
            path, "has no header that GenePix, Spot or `teachchip quantify` writes. Check the file."
        )
    vendor = _vendor_columns({key(heading) for heading in table.headings}, array or "") or {}
    vendor = (
        vendor | _GENEPIX_RATIOS if table.records().get("creator", "").startswith("teachchip") else vendor
    )
    names = {heading: ours for ours, theirs in vendor.items() if (heading := table.column(theirs))}
    for needed in (*ADDRESS, "block_row", "block_column", *_INTENSITIES):
        if needed in vendor and needed not in names.values():
            problem = f"has no column '{vendor[needed]}'. Export the table again with both channels in full."
            raise FileError(path, problem, line=table.header_line)
    text = [heading for heading, ours in names.items() if ours in ("id", "name")]
    frame = table.read(text=text, numbers=[h for h in names if h not in text], full=True).rename(
        columns=names
    )

    blocks = _convert_spot_program(frame) if "block_row" in vendor else None
    pixel_size = _convert_genepix(frame, table) if vendor.get("x") == "X" else USUAL_PIXEL_SIZE
    frame = in_reading_order(frame, table)
    measures = frame.drop(columns=[*ADDRESS, "id", "name"], errors="ignore").fillna({"flag": Flag.OK})
    layout = layout_of(frame, blocks or _arrangement(frame))
    simulated = table.records().get("comment") == SIMULATED
    name = array or array_name(path)
    return Spots.from_columns(
        layout, name, dict(measures.items()), pixel_size=pixel_size, simulated=simulated
    )


def _convert_spot_program(frame: pd.DataFrame) -> Size:
    """Number the blocks in reading order, and turn bad spots into flags."""
    down, across = frame.pop("block_row"), frame.pop("block_column")
    frame["block"] = (down - 1) * across.max() + across
    if "bad" in frame:
        frame["flag"] = np.where(frame.pop("bad") > 0, Flag.BAD, Flag.OK)
    return int(down.fillna(1).max()), int(across.fillna(1).max())


def _convert_genepix(frame: pd.DataFrame, table: Table) -> float:
    """Turn micrometres on the slide into pixels of the image, and give the size of a pixel."""
    records = table.records()
    size = re.search(r"\d*\.?\d+", records.get("pixelsize", "").replace(",", "."))
    pixel_size = (float(size[0]) if size else 0) or USUAL_PIXEL_SIZE
    origin = dict(zip("xy", map(float, re.findall(r"\d+", records.get("imageorigin", ""))), strict=False))
    for length in frame.columns.intersection(_LENGTHS):
        frame[length] = (frame[length] - origin.get(length, 0)) / pixel_size
    return pixel_size


def _arrangement(frame: pd.DataFrame) -> Size | None:
    if not {"x", "y"} <= set(frame):
        return None
    return arrange_blocks(*frame.groupby("block")[["x", "y"]].median().to_numpy().T)


def spot_frame(spots: Spots, array: int, log2_ratio: Floats) -> pd.DataFrame:
    """One array as the table that `quantify` gives."""
    columns = spots.columns(array) | {"log2_ratio": log2_ratio + (np.nan if spots.one_channel else 0)}
    ordered = {name: columns[name] for name in [*_FIRST_COLUMNS, *columns] if name in columns}
    return pd.concat([spots.layout.table(), pd.DataFrame(ordered)], axis=1)


def write_gpr(path: Path, spots: Spots, array: int, log2_ratio: Floats) -> None:
    """Write one array as GenePix results, with our `log2_ratio` as an extra column."""
    frame, pixel_size = spot_frame(spots, array, log2_ratio), spots.pixel_size
    names = _genepix("635", "532") | _GENEPIX_RATIOS | {"log2_ratio": "log2_ratio"}
    lengths = {length: (frame[length] * pixel_size).round(1) for length in _LENGTHS if length in frame}
    table = frame.assign(**lengths)[[name for name in names if name in frame]].rename(columns=names)
    records = {
        "Type": "GenePix Results 3",
        "PixelSize": f"{pixel_size:g}",
        "Wavelengths": "635\t532",
        "RatioFormulations": "W1/W2 (635/532)",
        "Creator": f"teachchip {__version__}",
        "Comment": SIMULATED if spots.simulated else "",
    }
    write_table(path, table, above=axon_header(records, table))


def relabelled(spots: Spots, layout: Layout, source: Path) -> Spots:
    """The spots with the ids and names of a layout, which `source` holds."""
    own = spots.layout
    found = pd.Index(layout.address).get_indexer(own.address)
    if np.count_nonzero(found >= 0) != len(layout) or np.mean(found >= 0) < 0.5:
        raise FileError(
            source,
            f"lists {len(layout):,} spots and '{spots.arrays[0]}' has {len(own):,}, not at the same "
            "addresses. Give the GAL of this print, and check that no file is cut short.",
        )
    ids, names = (np.where(found >= 0, labels[found], EMPTY) for labels in (layout.id, layout.name))
    return replace(spots, layout=replace(own, id=ids, name=names, blocks=own.blocks or layout.blocks))
