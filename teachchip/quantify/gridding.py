"""Gridding: giving every place on the slide its address, from the pixels alone.

1. Find the pitch, and the spots that are bright enough to see.
2. Turn them into lattice coordinates, which undoes any rotation.
3. Divide them into blocks, and fit each block's own rows and columns.
4. Slide the block's outline over those, to where it holds the most spots.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import KDTree

from teachchip.core.errors import TeachchipError
from teachchip.core.layout import Layout
from teachchip.core.numerics import Floats, Mask
from teachchip.core.scan import Grid, Scan
from teachchip.core.sizes import Size

from .blocks import assign_blocks, count_blocks
from .lattice import Lattice, fit_lattice, has_neighbours, lattice_steps
from .peaks import NoSpotsError, estimate_pitch, find_peaks

_WHAT_TO_SUPPLY = (
    "Give the slide's own GAL with --layout, with the ID 'empty' wherever nothing was printed, "
    "or its sizes with --blocks and --spots (rows x columns)."
)


def find_grid(
    scan: Scan, layout: Layout | None = None, *, blocks: Size | None = None, spots: Size | None = None
) -> Grid:
    """Place a grid on the scan, or raise an error if its numbering would be a guess.

    Whatever the layout, `blocks` and `spots` leave open is worked out from the image.
    """
    pitch = estimate_pitch(scan)
    points = find_peaks(scan, pitch)
    if len(points) < 2:
        raise NoSpotsError
    steps = lattice_steps(points, pitch)
    coordinates = points @ np.linalg.inv(steps)
    coordinates = coordinates[has_neighbours(coordinates)]
    if len(coordinates) < max(2, len(points) / 4):
        raise NoSpotsError

    if layout is not None:
        blocks, spots = blocks or layout.blocks, spots or layout.spots
    blocks, members = _divide(coordinates, blocks, spots)
    lattices = [fit_lattice(member) for member in members]
    extents = [lattice.extent() for lattice in lattices if lattice]
    if not extents:
        raise NoSpotsError
    columns, rows = np.quantile(extents, 0.5, axis=0, method="higher")
    seen = f"The scan seems to hold {blocks[0]}x{blocks[1]} blocks of {rows}x{columns} spots"
    layout = layout or Layout.regular(blocks, spots or (int(rows), int(columns)))
    too_small = rows > layout.spots[0] or columns > layout.spots[1]
    if layout.block.max() != len(lattices) or (spots or layout.spots) != layout.spots or too_small:
        raise TeachchipError(f"{seen}, but the layout has {_describe(layout)}. {_WHAT_TO_SUPPLY}")

    positions = _place_blocks(lattices, layout, blocks)
    if positions is None or not _explains(positions, coordinates):
        raise TeachchipError(
            f"{seen}, and a grid of {_describe(layout)} has no sure place on it. {_WHAT_TO_SUPPLY}"
        )
    x, y = (positions @ steps).T
    arranged = Layout(layout.block, layout.row, layout.column, layout.id, layout.name, blocks)
    return Grid(arranged, x, y, pitch=float(np.hypot(*steps.T).min()))


def _describe(layout: Layout) -> str:
    return f"{layout.block.max()} block(s) of {layout.spots[0]}x{layout.spots[1]}"


def _divide(coordinates: Floats, blocks: Size | None, spots: Size | None) -> tuple[Size, list[Floats]]:
    """The arrangement of the blocks, and the points of each in reading order."""
    rows, columns = spots or (None, None)
    down = blocks[0] if blocks else count_blocks(coordinates[:, 1])
    band_of = assign_blocks(coordinates[:, 1], down, rows)
    bands = [coordinates[band_of == band] for band in range(down)]
    across = (
        blocks[1] if blocks else int(np.bincount([count_blocks(b[:, 0]) for b in bands if len(b)]).argmax())
    )
    members = []
    for band in bands:
        block_of = assign_blocks(band[:, 0], across, columns)
        members += [band[block_of == block] for block in range(across)]
    return (down, across), members


def _place_blocks(lattices: list[Lattice | None], layout: Layout, blocks: Size) -> Floats | None:
    """Every spot's lattice coordinates. A block with a blank edge is placed in line with the others."""
    nodes = np.column_stack([layout.column, layout.row]) - 1
    printed = np.zeros((len(lattices), *layout.spots[::-1]), bool)
    printed[layout.block - 1, *nodes.T] = layout.holds_probe
    options = [_likely_corners(lattice, outline) for lattice, outline in zip(lattices, printed, strict=True)]

    sure = np.full((len(lattices), 2), np.nan)
    for block, (lattice, corners) in enumerate(zip(lattices, options, strict=True)):
        if lattice:
            sure[block] = np.where(np.ptp(corners, axis=0) == 0, lattice.position(corners[0]), np.nan)
    expected = _in_line_with_the_rest(sure, blocks)
    if np.isnan(expected).any():
        return None

    positions = expected[layout.block - 1] + nodes
    for block, (lattice, corners) in enumerate(zip(lattices, options, strict=True)):
        if lattice:
            corner = corners[np.hypot(*(lattice.position(corners) - expected[block]).T).argmin()]
            inside = layout.block == block + 1
            positions[inside] = lattice.position(corner + nodes[inside])
    return positions


def _likely_corners(lattice: Lattice | None, printed: Mask) -> Floats:
    """The nodes at which the block's first spot would put most visible spots on printed places."""
    if lattice is None:
        return np.empty((0, 2))
    slack = np.maximum(np.subtract(printed.shape, lattice.occupied.shape), 0) + 1
    windows = sliding_window_view(np.pad(lattice.occupied, slack[:, None]), printed.shape)
    held = np.einsum("ijkl,kl->ij", windows, 1.0 * printed + 0.01)
    strays = 1.5 if held.max() > 50 else 0.005  # in a large block, one speck must not decide
    return np.argwhere(held > held.max() - strays) - slack


def _in_line_with_the_rest(corners: Floats, blocks: Size) -> Floats:
    """Fill in unknown corners from the same line of blocks or, failing that, from the lines' spacing."""
    filled = corners.copy()
    for axis, line in enumerate(np.indices(blocks).reshape(2, -1)[::-1]):
        known = ~np.isnan(corners[:, axis])
        for block in np.flatnonzero(~known):
            if (peers := known & (line == line[block])).any():
                filled[block, axis] = np.median(corners[peers, axis])
            elif len(set(line[known])) > 1:
                filled[block, axis] = np.polyval(
                    np.polyfit(line[known], corners[known, axis], 1), line[block]
                )
    return filled


def _explains(positions: Floats, coordinates: Floats) -> bool:
    """Whether nearly every visible spot lies on the grid, and those that do not form no row of their own."""
    miss = KDTree(positions).query(coordinates, distance_upper_bound=0.7)[0]
    outside = coordinates[np.isinf(miss)]
    in_a_row = has_neighbours(outside).sum() if len(outside) > 1 else 0
    return bool(np.mean(miss < 0.35) > 0.8 and in_a_row <= 0.01 * len(coordinates))
