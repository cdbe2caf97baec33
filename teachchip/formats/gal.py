"""GenePix array lists (GAL), which say what was printed where."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from teachchip.core.errors import FileError
from teachchip.core.layout import Layout, arrange_blocks, spot_addresses
from teachchip.core.numerics import Floats
from teachchip.core.sizes import Size

from .table import Table, not_recognised
from .text import read_text
from .tsv import axon_header, write_table

ADDRESS = ["block", "row", "column"]
MOST_PLACES = 5_000_000


def is_gal_header(keys: set[str]) -> bool:
    return keys.issuperset(ADDRESS) and bool(keys & {"id", "name"})


def read_gal(path: str | PathLike[str]) -> Layout:
    """The layout, with its blocks' arrangement if the file gives their positions."""
    path = Path(path)
    table = Table.find(path, read_text(path), is_gal_header)
    if table is None:
        raise not_recognised(path, "a GAL file", ["Block", "Row", "Column", "ID"])
    names = {heading: name for name in [*ADDRESS, "id", "name"] if (heading := table.column(name))}
    numbers = [heading for heading, name in names.items() if name in ADDRESS]
    frame = table.read(numbers=numbers, text=names.keys() - numbers).rename(columns=names)
    layout = layout_of(in_reading_order(frame, table), None)
    return replace(layout, blocks=_arrangement(table, int(layout.block.max())), pitch=_pitch(table))


def in_reading_order(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Rows sorted by block, row and column, which must be whole numbers and not repeat."""
    address = frame[ADDRESS]
    whole = ((address >= 1) & (address % 1 == 0)).all(axis=1)
    table.require(whole, "the block, row and column must be whole numbers from 1 up. Mend the line.")
    table.require(
        ~address.duplicated(), "this block, row and column came before. Remove one of the two lines."
    )
    if address.max().prod() > MOST_PLACES:
        problem = f"the addresses span more than {MOST_PLACES:,} places. Check the block, row and column."
        raise FileError(table.path, problem, line=int(address.max(axis=1).idxmax()))
    return frame.sort_values(ADDRESS)


def layout_of(frame: pd.DataFrame, blocks: Size | None) -> Layout:
    """A layout from sorted rows. A missing id or name is taken from the other, or from the address."""
    block, row, column = frame[ADDRESS].to_numpy(int).T
    given = [frame[label].to_numpy(object) for label in ("id", "name") if label in frame]
    if not any((labels != "").any() for labels in given):
        given = [spot_addresses(block, row, column)]
    return Layout(block, row, column, np.where(given[0] == "", given[-1], given[0]), given[-1], blocks)


def _block_numbers(records: dict[str, str], block: int) -> list[float]:
    """x, y, diameter, columns, column spacing, rows and row spacing."""
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", records.get(f"block{block}", ""))]


def _pitch(table: Table) -> float | None:
    numbers = _block_numbers(table.records(), 1)
    return numbers[4] if len(numbers) > 4 and numbers[4] > 0 else None


def _arrangement(table: Table, count: int) -> Size | None:
    records = table.records()
    corners = [_block_numbers(records, block + 1)[:2] for block in range(count)]
    if all(len(corner) == 2 for corner in corners):
        blocks = arrange_blocks(*np.array(corners, float).T)
        return blocks if blocks[0] * blocks[1] == count else None
    return None


def write_gal(path: Path, layout: Layout, *, corners: Floats, pitch: float, diameter: float) -> None:
    """`corners` holds the (x, y) of each block's first spot. All lengths are in micrometres."""
    rows, columns = layout.spots
    records = {"Type": "GenePix ArrayList V1.0", "BlockCount": str(len(corners)), "BlockType": "0"}
    for block, (x, y) in enumerate(corners, 1):
        records[f"Block{block}"] = f"{x:.0f}, {y:.0f}, {diameter:g}, {columns}, {pitch:g}, {rows}, {pitch:g}"
    table = layout.table().set_axis(["Block", "Row", "Column", "ID", "Name"], axis=1)
    write_table(path, table, above=axon_header(records, table))
