"""What is measured from the pixels of each spot. Arrays have a row a spot and a column a pixel."""

from collections.abc import Mapping

import numpy as np

from teachchip.core.numerics import Floats, Mask, divide, row_medians, row_quantiles

_DUST_SDS = 3.0
_FEWEST_UNSATURATED = 0.2  # of a spot's pixels


def glass_statistics(pixels: Floats, around: Mask) -> tuple[Floats, Floats]:
    """The median and the SD. Both come from quantiles, which dust does not move."""
    low, median, high = row_quantiles(pixels + _only(around), 0.16, 0.5, 0.84)
    return median, (high - low) / 2


def find_dust(net: Mapping[str, Floats], noise: Mapping[str, Floats], inside: Mask) -> Mask:
    """Pixels that are not of their spot's colour, or that far outshine the rest of it.

    However unevenly the DNA lies, it catches both dyes in the same proportion, so the pixels of a spot
    fall along one line through the origin. Dust, fibres and a neighbour's overflow fall off that line.
    """
    only, dust = _only(inside), np.zeros_like(inside)
    levels = {}
    for channel, pixels in net.items():
        low, median = (q.astype(np.float32)[:, None] for q in row_quantiles(pixels + only, 0.16, 0.5))
        dust |= pixels > median + 1.3 * _DUST_SDS * np.maximum(median - low, noise[channel])
        levels[channel] = np.maximum(median, noise[channel])
    if len(net) == 2:
        red, green = levels["red"], levels["green"]
        off_line = net["red"] * green - net["green"] * red
        low, middle, high = (
            q.astype(np.float32)[:, None] for q in row_quantiles(off_line + only, 0.25, 0.5, 0.75)
        )
        expected = np.hypot(noise["red"] * green, noise["green"] * red)
        # Dust widens the spread on one side only, so the narrower side is the one to believe.
        spread = np.maximum(1.48 * np.minimum(middle - low, high - middle), expected + 0.03 * red * green)
        dust |= np.abs(off_line - middle) > _DUST_SDS * spread
    return dust & inside


def unsaturated(saturated: Mask, inside: Mask) -> Mask:
    """A spot's pixels that no channel clips, if they are enough to give its ratio; otherwise all."""
    faithful = inside & ~saturated
    enough = faithful.sum(axis=1) >= np.maximum(_FEWEST_UNSATURATED * inside.sum(axis=1), 1)
    return np.where(enough[:, None], faithful, inside)


def spot_statistics(pixels: Floats, used: Mask, inside: Mask) -> dict[str, Floats]:
    """The mean and SD of the pixels `used`, and the median of all that are `inside`."""
    count = np.count_nonzero(used, axis=1)
    mean = divide((pixels * used).sum(axis=1, dtype=float), count)
    deviations = (pixels - mean.astype(np.float32)[:, None]) * used
    sd = np.sqrt(divide(np.vecdot(deviations, deviations), count - 1).clip(0))
    return {"": mean, "_median": row_medians(pixels + _only(inside)), "_sd": sd}


def regression(red: Floats, green: Floats, used: Mask) -> tuple[Floats, Floats]:
    """The slope of red on green over a spot and its glass, which needs no background, and its R².

    Both channels are noisy, so the slope is the ratio of their SDs and not that of least squares.
    """
    count = np.maximum(np.count_nonzero(used, axis=1), 1).astype(np.float32)[:, None]
    red, green = (
        (pixels - (pixels * used).sum(axis=1, keepdims=True) / count) * used for pixels in (red, green)
    )
    rr, gg, rg = (np.vecdot(a, b).astype(float) for a, b in ((red, red), (green, green), (red, green)))
    return np.sqrt(divide(rr, gg)), divide(rg**2, rr * gg)


def circularity(net: Floats, level: Floats, circle: Mask, near: Mask) -> Floats:
    """From 0 to 100: the overlap of a spot's circle with its pixels above half its level."""
    bright = (net > level[:, None] / 2) & near
    return 100 * divide(np.count_nonzero(bright & circle, axis=1), np.count_nonzero(bright | circle, axis=1))


def _only(mask: Mask) -> Floats:
    """Added to pixels, this makes those outside the mask missing."""
    return np.where(mask, np.float32(0), np.float32(np.nan))
