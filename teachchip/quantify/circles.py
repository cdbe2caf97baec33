"""Each spot's own centre and size. Printing never puts a spot exactly on the grid."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from teachchip.core.numerics import Floats, row_means, row_quantiles
from teachchip.core.parallel import batches, in_parallel
from teachchip.core.scan import Grid, Scan

from .windows import Windows

PIXELS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Circles:
    """A circle for every spot of a grid, in pixels."""

    x: Floats
    y: Floats
    radius: Floats


def fit_circles(scan: Scan, grid: Grid) -> Circles:
    """The centre and radius of the part of each spot that reaches half its brightness.

    A spot too dim to show its outline stays on the grid, with the radius usual in its block.
    """
    runs = batches(len(grid.x), int(PIXELS_AT_ONCE / grid.pitch**2))
    fits = in_parallel(lambda run: _half_height(scan, grid.x[run], grid.y[run], grid.pitch), runs)
    x, y, radius, signal_to_noise = np.concatenate(fits, axis=1)
    plausible = (np.hypot(x - grid.x, y - grid.y) < 0.35 * grid.pitch) & (radius > 0.12 * grid.pitch)
    trust = np.clip(signal_to_noise - 1, 0, 1) * plausible

    usual = np.full(len(x), np.median(radius[trust == 1]) if (trust == 1).any() else 0.3 * grid.pitch)
    for block in np.unique(grid.layout.block[trust == 1]):
        inside = grid.layout.block == block
        usual[inside] = np.median(radius[inside & (trust == 1)])
    return Circles(
        x=grid.x + trust * (x - grid.x),
        y=grid.y + trust * (y - grid.y),
        radius=usual + trust * (np.minimum(radius, 0.5 * grid.pitch) - usual),
    )


def _half_height(scan: Scan, x: Floats, y: Floats, pitch: float) -> Floats:
    """Rows of x, y, radius and signal-to-noise ratio."""
    windows = Windows.around(x, y, 0.6 * pitch, scan.red.shape)
    pixels = windows.cut(scan.red) + windows.cut(scan.green).astype(np.float32)
    middle = np.abs(np.arange(windows.size) - windows.size // 2)
    from_middle = np.hypot(middle[:, None], middle)
    corners = (from_middle >= min(0.55 * pitch, from_middle.max())) & (
        np.minimum.outer(middle, middle) > 0.3 * middle.max()
    )
    low, background = row_quantiles(pixels[:, corners], 0.16, 0.5)
    height = np.maximum(row_means(pixels[:, from_middle <= 0.25 * pitch]) - background, 1e-3)

    smooth = ndimage.uniform_filter(pixels, (1, 3, 3), mode="nearest")
    above = (smooth - background.astype(np.float32)[:, None, None]) / height.astype(np.float32)[:, None, None]
    inside = np.clip(3 * above - 1, 0, 1)  # a soft threshold at one half
    for _ in range(3):  # move to the centre of mass of what lies within half a pitch
        dx, dy = windows.offsets(x, y)
        near_x, near_y = (np.clip(np.float32(0.48 * pitch + 0.5) - np.abs(d), 0, 1) for d in (dx, dy))
        by_column, by_row = (near_y.mT @ inside) * near_x, (inside @ near_x.mT) * near_y
        area = by_column.sum(axis=(1, 2)) + 1e-6
        x, y = x + (by_column * dx).sum(axis=(1, 2)) / area, y + (by_row * dy).sum(axis=(1, 2)) / area
    return np.array([x, y, np.sqrt(area / np.pi), height / np.maximum(background - low, 0.5)])
