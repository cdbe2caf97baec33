"""From pixels to numbers: each spot's foreground, local background and quality."""

import numpy as np

from teachchip.core.layout import Layout
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats, Mask, divide, row_medians, row_quantiles
from teachchip.core.parallel import batches, in_parallel
from teachchip.core.scan import FULL_SCALE, Grid, Scan
from teachchip.core.sizes import Size
from teachchip.core.spots import Spots

from .circles import PIXELS_AT_ONCE, Circles, fit_circles
from .flags import flag_spots
from .gridding import find_grid
from .segmentation import METHODS, Patches, SegmentationMethod
from .windows import Windows


def quantify_scan(
    scan: Scan,
    layout: Layout | None = None,
    *,
    array: str = "array",
    blocks: Size | None = None,
    spots: Size | None = None,
    segmentation: str | SegmentationMethod = "adaptive-circle",
) -> Spots:
    """Find the grid and measure every spot on it."""
    grid = find_grid(scan, layout, blocks=blocks, spots=spots)
    return measure_spots(scan, grid, array=array, segmentation=segmentation)


def measure_spots(
    scan: Scan,
    grid: Grid,
    *,
    array: str = "array",
    segmentation: str | SegmentationMethod = "adaptive-circle",
) -> Spots:
    """The foreground is the mean of a spot's pixels; the background is the median of the glass around it."""
    segment = choose(METHODS, segmentation, "segmentation")
    circles = fit_circles(scan, grid)
    runs = batches(len(grid.x), int(PIXELS_AT_ONCE / grid.pitch**2))
    glass = _bare_glass(scan, circles, grid.pitch, runs)
    usual_radius = float(np.median(circles.radius))

    def measure(run: slice) -> dict[str, Floats]:
        x, y = circles.x[run], circles.y[run]
        windows = Windows.around(x, y, 0.6 * grid.pitch, scan.red.shape)
        red, green = (windows.cut(image).astype(np.float32) for image in (scan.red, scan.green))
        distance = windows.distance(x, y)
        inside = segment(Patches(red, green, distance, circles.radius[run, None, None], usual_radius))
        # Where spots crowd out the glass, the corners between them still serve.
        around = windows.cut(glass) | (np.abs(distance - 0.71 * grid.pitch) < 1) & _diagonals(windows.size)
        return _statistics({"red": red, "green": green}, inside, around)

    parts = in_parallel(measure, runs)
    columns = {"x": circles.x, "y": circles.y, "diameter": 2 * circles.radius}
    columns |= {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    columns = {key: values.astype(float).round(2) for key, values in columns.items()}
    columns["flag"] = flag_spots(grid.layout, columns).astype(float)
    return Spots.from_columns(
        grid.layout, array, columns, pixel_size=scan.pixel_size, simulated=scan.simulated
    )


def _diagonals(size: int) -> Mask:
    from_middle = np.abs(np.arange(size) - size // 2)
    return np.abs(from_middle[:, None] - from_middle) <= 1


def _bare_glass(scan: Scan, circles: Circles, pitch: float, runs: list[slice]) -> Mask:
    """The pixels that are well clear of every spot."""
    glass = np.ones(scan.red.shape, bool)
    for run in runs:
        x, y, reach = circles.x[run], circles.y[run], circles.radius[run] + max(1.5, 0.1 * pitch)
        windows = Windows.around(x, y, reach.max(), glass.shape)
        glass.ravel()[windows.indices(len(glass[0]))[windows.distance(x, y) < reach[:, None, None]]] = False
    return glass


def _statistics(channels: dict[str, Floats], inside: Mask, around: Mask) -> dict[str, Floats]:
    inside, around = inside.reshape(len(inside), -1), around.reshape(len(around), -1)
    count = np.count_nonzero(inside, axis=1)
    columns = {
        "pixels": np.where(count > 0, count, np.nan),
        "background_pixels": np.maximum(np.count_nonzero(around, axis=1), 1.0),
    }
    used = inside.any(axis=0) | (np.arange(inside.shape[1]) == 0)  # most of a window is in no spot
    inside = inside[:, used]
    spot_only, glass_only = (np.where(mask, np.float32(0), np.float32(np.nan)) for mask in (inside, around))
    for channel, patch in channels.items():
        pixels = patch.reshape(len(patch), -1)
        spot = pixels[:, used]
        mean = divide((spot * inside).sum(axis=1, dtype=float), count)
        deviations = (spot - mean.astype(np.float32)[:, None]) * inside
        low, background, high = row_quantiles(pixels + glass_only, 0.16, 0.5, 0.84)
        columns |= {
            channel: mean,
            f"{channel}_median": row_medians(spot + spot_only),
            f"{channel}_sd": np.sqrt(divide(np.vecdot(deviations, deviations), count - 1).clip(0)),
            f"{channel}_background": background,
            f"{channel}_background_sd": (high - low) / 2,  # from quantiles, which dust does not move
            f"{channel}_saturated": 100
            * divide(np.count_nonzero((spot >= FULL_SCALE) & inside, axis=1), count),
        }
    return columns
