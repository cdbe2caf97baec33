"""From pixels to numbers: each spot's foreground, local background and quality."""

from math import isqrt

import numpy as np
from scipy import ndimage

from teachchip.core.layout import Layout
from teachchip.core.methods import choose
from teachchip.core.numerics import Floats, Mask, divide
from teachchip.core.parallel import batches, in_parallel
from teachchip.core.scan import Grid, Scan
from teachchip.core.sizes import Size
from teachchip.core.spots import Spots

from . import statistics
from .circles import PIXELS_AT_ONCE, Circles, fit_circles
from .flags import VARIANCE_OF_A_MEDIAN, flag_spots
from .gridding import find_grid
from .local_background import BACKGROUNDS, BackgroundEstimator, Surroundings
from .registration import register
from .segmentation import METHODS, SIDEWAYS, Patches, SegmentationMethod
from .windows import Windows


def quantify_scan(
    scan: Scan,
    layout: Layout | None = None,
    *,
    array: str = "array",
    blocks: Size | None = None,
    spots: Size | None = None,
    segmentation: str | SegmentationMethod = "adaptive-circle",
    background: str | BackgroundEstimator = "pooled-ring",
    suppress_dust: bool = True,
) -> Spots:
    """Find the grid and measure every spot on it."""
    grid = find_grid(scan, layout, blocks=blocks, spots=spots)
    return measure_spots(
        scan, grid, array=array, segmentation=segmentation, background=background, suppress_dust=suppress_dust
    )


def measure_spots(
    scan: Scan,
    grid: Grid,
    *,
    array: str = "array",
    segmentation: str | SegmentationMethod = "adaptive-circle",
    background: str | BackgroundEstimator = "pooled-ring",
    suppress_dust: bool = True,
) -> Spots:
    """Register the channels, then take each spot's mean over the pixels that are neither dust nor clipped."""
    segment = choose(METHODS, segmentation, "segmentation")
    estimate = choose(BACKGROUNDS, background, "local background")
    scan = register(scan, grid.pitch)
    circles = fit_circles(scan, grid)
    runs = batches(len(grid.x), int(PIXELS_AT_ONCE / grid.pitch**2))
    glass, usual_radius = _bare_glass(scan, circles, grid.pitch, runs), float(np.median(circles.radius))

    def measure(run: slice) -> dict[str, Floats]:
        x, y = circles.x[run], circles.y[run]
        windows = Windows.around(x, y, 0.6 * grid.pitch, scan.red.shape)
        pixels = {
            channel: windows.cut(image).astype(np.float32, copy=False)
            for channel, image in scan.images.items()
        }
        brightness = pixels["red"] + pixels.get("green", 0)
        patches = Patches(
            brightness, windows.distance(x, y), circles.radius[run, None, None], usual_radius, grid.pitch
        )
        return _measure_patches(scan, pixels, patches, segment(patches), windows.cut(glass), suppress_dust)

    parts = in_parallel(measure, runs)
    columns = {"x": circles.x, "y": circles.y, "diameter": 2 * circles.radius}
    columns |= {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    flags = flag_spots(grid.layout, columns, off_image=_off_image(circles, scan))
    for channel, image in scan.images.items():
        error = columns[f"{channel}_background_sd"] * np.sqrt(
            VARIANCE_OF_A_MEDIAN / columns["background_pixels"]
        )
        columns[f"{channel}_background"] = estimate(
            Surroundings(image, grid, columns[f"{channel}_background"], error)
        )
    columns |= _ratios(columns, list(scan.images)) | {"flag": flags.astype(float)}
    rounded = {key: values.astype(float).round(4 if "ratio" in key else 2) for key, values in columns.items()}
    return Spots.from_columns(
        grid.layout, array, rounded, pixel_size=scan.pixel_size, simulated=scan.simulated
    )


def _bare_glass(scan: Scan, circles: Circles, pitch: float, runs: list[slice]) -> Mask:
    """The pixels that are well clear of every spot."""
    glass = np.ones(scan.red.shape, bool)
    for run in runs:
        x, y, reach = circles.x[run], circles.y[run], circles.radius[run] + max(1.5, 0.13 * pitch)
        windows = Windows.around(x, y, reach.max(), glass.shape)
        glass.ravel()[windows.indices(len(glass[0]))[windows.distance(x, y) < reach[:, None, None]]] = False
    return glass


def _measure_patches(
    scan: Scan,
    patches_by_channel: dict[str, Floats],
    patches: Patches,
    inside: Mask,
    glass: Mask,
    suppress_dust: bool,
) -> dict[str, Floats]:
    def flat(patch: np.ndarray) -> np.ndarray:
        return patch.reshape(len(patch), -1)

    # Where spots crowd out the glass, the corners between them still serve.
    from_middle = np.abs(np.arange(len(glass[0])) - len(glass[0]) // 2)
    corners = (np.abs(from_middle[:, None] - from_middle) <= 1) & (
        np.abs(patches.distance - 0.71 * patches.pitch) < 1
    )
    around, inside, distance = flat(glass | corners), flat(inside), flat(patches.distance)
    whole = {channel: flat(patch) for channel, patch in patches_by_channel.items()}
    middle = inside.any(axis=0) | (np.arange(inside.shape[1]) == 0)  # most of a window is in no spot
    spot = inside[:, middle]

    columns, net, noise, clipped = {"background_pixels": around.sum(axis=1).clip(1)}, {}, {}, {}
    for channel, pixels in whole.items():
        level, sd = statistics.glass_statistics(pixels, around)
        net[channel] = pixels[:, middle] - level.astype(np.float32)[:, None]
        noise[channel] = np.maximum(sd, 0.5).astype(np.float32)[:, None]
        clipped[channel] = pixels[:, middle] >= scan.ceiling(channel)
        columns |= {f"{channel}_background": level, f"{channel}_background_sd": sd}

    faithful = statistics.unsaturated(np.any(list(clipped.values()), axis=0), spot)
    dust = statistics.find_dust(net, noise, faithful) if suppress_dust else np.zeros_like(spot)
    dust = _with_halo(dust, spot, middle, patches.pitch)
    used, size = faithful & ~dust, spot.sum(axis=1)
    columns |= {"pixels": np.where(size > 0, size, np.nan), "dust": 100 * divide(dust.sum(axis=1), size)}
    for channel, pixels in whole.items():
        measured = statistics.spot_statistics(pixels[:, middle], used, spot)
        measured["_saturated"] = 100 * divide((clipped[channel] & spot).sum(axis=1), size)
        columns |= {channel + suffix: values for suffix, values in measured.items()}

    glow = np.sum([columns[f"{channel}_background"] for channel in whole], axis=0)
    height, circle = (
        np.sum([columns[channel] for channel in whole], axis=0) - glow,
        distance <= patches.radius[:, 0],
    )
    above_glass = flat(patches.brightness) - np.asarray(glow, np.float32)[:, None]
    columns["circularity"] = statistics.circularity(
        above_glass, height, circle, distance <= patches.pitch / 2
    )
    if len(whole) == 2:
        around[:, middle] |= used
        columns["regression_ratio"], columns["regression_r2"] = statistics.regression(
            whole["red"], whole["green"], around
        )
    return columns


def _with_halo(dust: Mask, spot: Mask, middle: Mask, pitch: float) -> Mask:
    """A speck's faint rim goes with it. Single pixels are only noise, and have none."""
    size = isqrt(len(middle))
    dirty = np.flatnonzero(dust.sum(axis=1) >= 4)
    patches = np.zeros((len(dirty), len(middle)), bool)
    patches[:, middle] = dust[dirty]
    specks = ndimage.binary_opening(patches.reshape(-1, size, size), np.ones((1, 2, 2)))
    grown = ndimage.binary_dilation(specks, SIDEWAYS, iterations=1 + int(pitch / 25)).reshape(patches.shape)
    wider = (dust[dirty] | grown[:, middle]) & spot[dirty]
    leaves_enough = wider.sum(axis=1) < 0.75 * spot[dirty].sum(axis=1)
    dust[dirty[leaves_enough]] = wider[leaves_enough]
    return dust


def _ratios(columns: dict[str, Floats], channels: list[str]) -> dict[str, Floats]:
    def net(channel: str, statistic: str = "") -> Floats:
        return columns[channel + statistic] - columns[f"{channel}_background"]

    ratios = {
        f"{channel}_snr": divide(net(channel), columns[f"{channel}_background_sd"]) for channel in channels
    }
    if "green" in channels:
        ratios["ratio_of_means"] = divide(net("red"), net("green"))
        ratios["ratio_of_medians"] = divide(net("red", "_median"), net("green", "_median"))
    return ratios


def _off_image(circles: Circles, scan: Scan) -> Mask:
    height, width = scan.red.shape
    return (circles.x < 0) | (circles.y < 0) | (circles.x > width - 1) | (circles.y > height - 1)
