"""A scan with the grid and the flags drawn over it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle

from teachchip.core.numerics import Floats
from teachchip.core.scan import Scan
from teachchip.core.spots import Flag, Spots

from .palettes import USUAL_PALETTE, Palette
from .style import INK, WIDTH, short, styled

_FLAG_MARKS = {
    Flag.NOT_FOUND: ("s", "not found"),
    Flag.ABSENT: ("_", "nothing printed"),
    Flag.BAD: ("x", "bad"),
}
_CLOSE_UP = 22  # spot diameters across
_MOST_PIXELS_A_SIDE = 1_000


@styled
def scan_figure(
    scan: Scan,
    spots: Spots,
    *,
    array: int = 0,
    true_centres: Floats | None = None,
    palette: Palette = USUAL_PALETTE,
) -> Figure:
    """The whole slide with its blocks outlined, and a close-up with every spot's circle and flag."""
    x, y, diameter = (spots.measures[key][:, array] for key in ("x", "y", "diameter"))
    flags, picture = spots.flags[:, array], palette.overlay(scan)
    figure = Figure(figsize=(WIDTH, 5.5))
    whole, close = figure.subplots(1, 2)
    _show(whole, picture, 0, 0)
    _outline_blocks(whole, spots, x, y, 0.9 * float(np.median(diameter)))
    whole.set_title(f"{short(spots.arrays[array])}: the blocks that were found")

    # The close-up goes where there is most to explain: at the most serious flag.
    side, focus = int(_CLOSE_UP * np.median(diameter)), flags.argmin()
    top, left = np.clip(
        [y[focus] - side / 2, x[focus] - side / 2], 0, np.maximum(np.subtract(scan.red.shape, side), 0)
    ).astype(int)
    part = picture[top : top + side, left : left + side]
    whole.add_patch(
        Rectangle((left, top), part.shape[1] - 1, part.shape[0] - 1, fill=False, color="white", lw=1.6)
    )
    _show(close, part, top, left)
    near = (np.abs(x - left - side / 2) < side / 2) & (np.abs(y - top - side / 2) < side / 2)
    good = near & (flags >= 0)
    circles = EllipseCollection(
        diameter[good], diameter[good], 0, units="xy", offsets=np.column_stack([x, y])[good]
    )
    circles.set(offset_transform=close.transData, facecolor="none", edgecolor="white", linewidth=0.7)
    close.add_collection(circles)
    close.plot([], [], "o", mfc="none", color="white", label="measured")
    for flag, (marker, label) in _FLAG_MARKS.items():
        if (marked := near & (flags == flag)).any():
            close.plot(x[marked], y[marked], marker, ms=9, mfc="none", mew=1.5, color="#56b4e9", label=label)
    if true_centres is not None:
        close.plot(
            *true_centres[near & (flags != Flag.ABSENT)].T,
            ".",
            ms=5,
            color="white",
            mec="black",
            mew=0.6,
            label="true centre",
        )
    close.set_title("Close-up of the white square")
    figure.legend(
        loc="outside lower right", ncols=5, frameon=True, facecolor=INK, labelcolor="white", framealpha=1
    )
    return figure


def _show(axes: Axes, picture: Floats, top: int, left: int) -> None:
    height, width = picture.shape[:2]
    step = 1 + max(height, width) // (2 * _MOST_PIXELS_A_SIDE)
    extent = (left - 0.5, left + width - 0.5, top + height - 0.5, top - 0.5)
    axes.imshow((255 * picture[::step, ::step]).astype(np.uint8), extent=extent)
    axes.set_autoscale_on(False)
    axes.set_axis_off()


def _outline_blocks(axes: Axes, spots: Spots, x: Floats, y: Floats, margin: float) -> None:
    layout = spots.layout
    rows, columns = layout.spots
    corners = np.array([[1, 1, 1], [1, columns, 1], [1, columns, rows], [1, 1, rows]])
    outwards = margin * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    terms = np.column_stack([np.ones(len(layout)), layout.column, layout.row])
    for block in np.unique(layout.block):
        inside = layout.block == block
        plane = np.linalg.lstsq(terms[inside], np.column_stack([x, y])[inside])[0]
        axes.add_patch(Polygon(corners @ plane + outwards, fill=False, color="#56b4e9", lw=0.7))
