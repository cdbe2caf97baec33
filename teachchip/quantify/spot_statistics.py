"""What is measured from the pixels of each spot."""

from collections.abc import Mapping

import numpy as np

from teachchip.core.numerics import Floats, Mask, divide

from .dust import find_dust
from .patches import Patches, count, mean, quantiles

_FEWEST_UNSATURATED = 0.2  # of a spot's pixels


def measure_patches(
    patches: Patches, inside: Mask, glass: Mask, ceilings: Mapping[str, float], *, suppress_dust: bool
) -> dict[str, Floats]:
    """The measures of each spot, from its pixels `inside` and the bare `glass` around it."""
    ring = glass | _corners(patches)
    measures = {"background_pixels": count(ring).clip(1)}
    for channel, pixels in patches.channels.items():
        low, median, high = quantiles(pixels, ring, 0.16, 0.5, 0.84)  # which dust does not move
        measures |= {f"{channel}_background": median, f"{channel}_background_sd": (high - low) / 2}

    middle = _bounds(inside)  # most of a patch is in no spot
    spot, channels = inside[middle], {channel: pixels[middle] for channel, pixels in patches.channels.items()}
    clipped = {channel: spot & (pixels >= 0.999 * ceilings[channel]) for channel, pixels in channels.items()}
    used = faithful = _unsaturated(spot, np.any(list(clipped.values()), axis=0))
    if suppress_dust:
        net = {channel: pixels - measures[f"{channel}_background"] for channel, pixels in channels.items()}
        noise = {channel: measures[f"{channel}_background_sd"].clip(0.5) for channel in channels}
        used = faithful & ~find_dust(net, noise, faithful, patches.pitch)

    size = np.where(count(spot) > 0, count(spot), np.nan)
    measures |= {"pixels": size, "dust": 100 * (count(faithful) - count(used)) / size}
    for channel, pixels in channels.items():
        measures[channel] = level = mean(pixels, used)
        measures[f"{channel}_median"] = quantiles(pixels, spot, 0.5)[0]
        measures[f"{channel}_sd"] = np.sqrt(mean((pixels - level) ** 2, used))
        measures[f"{channel}_saturated"] = 100 * count(clipped[channel]) / size

    half_height = np.sum([measures[c] + measures[f"{c}_background"] for c in channels], axis=0) / 2
    measures["circularity"] = _circularity(patches, half_height)
    if len(channels) == 2:
        ring[middle] |= used
        measures["regression_ratio"], measures["regression_r2"] = _regression(patches, ring)
    return {name: values.ravel() for name, values in measures.items()}


def _corners(patches: Patches) -> Mask:
    """Where spots crowd out the glass, the corners between them still serve."""
    size = patches.distance.shape[1]
    from_middle = np.abs(np.arange(size) - size // 2)
    diagonals = np.abs(from_middle[:, None] - from_middle) <= 1
    return diagonals & (np.abs(patches.distance - patches.pitch / np.sqrt(2)) < 1)


def _bounds(inside: Mask) -> tuple[slice, ...]:
    rows, columns = np.nonzero(inside.any(axis=0) if inside.any() else ~inside[0])
    return np.s_[:, rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def _unsaturated(spot: Mask, clipped: Mask) -> Mask:
    """A spot's pixels that no channel clips, if they are enough to give its ratio; otherwise all."""
    faithful = spot & ~clipped
    return np.where(count(faithful) >= (_FEWEST_UNSATURATED * count(spot)).clip(1), faithful, spot)


def _circularity(patches: Patches, half_height: Floats) -> Floats:
    """From 0 to 100: the overlap of a spot's circle with its bright pixels."""
    bright = (patches.brightness > half_height) & (patches.distance <= patches.pitch / 2)
    circle = patches.distance <= patches.radius
    return 100 * divide(count(bright & circle), count(bright | circle))


def _regression(patches: Patches, among: Mask) -> tuple[Floats, Floats]:
    """The slope of red on green over a spot and its glass, which needs no background, and its R².

    Both channels are noisy, so the slope is the ratio of their SDs and not that of least squares.
    """
    centred = ((pixels - mean(pixels, among)) * among for pixels in patches.channels.values())
    red, green = (pixels.reshape(len(among), -1) for pixels in centred)
    rr, gg, rg = (np.vecdot(a, b).astype(float) for a, b in ((red, red), (green, green), (red, green)))
    return np.sqrt(divide(rr, gg)), divide(rg**2, rr * gg)
