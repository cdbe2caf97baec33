"""Segmentation: which pixels belong to a spot. Both channels always share the same pixels."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import ndimage

from teachchip.core.numerics import Floats, Mask, row_quantiles

_RIM = 0.5  # pixels on the rim are part spot and part glass
SIDEWAYS = ndimage.generate_binary_structure(2, 1)[None]  # neighbours within a patch, not between patches


@dataclass(frozen=True, eq=False)
class Patches:
    """The pixels around some spots, each of shape (spots, size, size), and the circles fitted to them."""

    brightness: Floats
    """Of the channels together."""
    distance: Floats
    """From the spot's centre."""
    radius: Floats
    """Shape (spots, 1, 1)."""
    usual_radius: float
    """The median over the slide."""
    pitch: float

    def quantiles(self, among: Mask, *shares: float) -> list[Floats]:
        """Of the brightness of some pixels of each patch, in a shape that broadcasts against it."""
        chosen = np.where(among, self.brightness, np.nan).reshape(len(among), -1)
        return [quantile[:, None, None] for quantile in row_quantiles(chosen, *shares)]


class SegmentationMethod(Protocol):
    def __call__(self, patches: Patches, /) -> Mask:
        """True for the pixels of each spot."""


def adaptive_circle(patches: Patches) -> Mask:
    """A circle of each spot's own size."""
    return patches.distance <= np.maximum(patches.radius - _RIM, 1)


def fixed_circle(patches: Patches) -> Mask:
    """A circle of one size for all, which takes in glass around a small spot."""
    return patches.distance <= max(patches.usual_radius - _RIM, 1)


def histogram(patches: Patches) -> Mask:
    """The pixels between the 80th and 95th percentiles, wherever they lie within half a pitch.

    It assumes no shape, but it picks out bright noise, and so finds a spot even on bare glass.
    """
    near = patches.distance <= patches.pitch / 2
    low, high = patches.quantiles(near, 0.8, 0.95)
    return near & (patches.brightness >= low) & (patches.brightness <= high)


def seeded_region(patches: Patches) -> Mask:
    """Grow from a seed, taking each neighbouring pixel that is more like the spot than like the glass.

    After Adams and Bischof (1994), IEEE PAMI 16:641, but growing by a whole layer at a time. The seed is
    the brighter half of the spot's middle, so that a doughnut's hole is no obstacle.
    """
    allowed, middle = (
        patches.distance <= patches.pitch / 2,
        patches.distance <= np.maximum(0.7 * patches.radius, 1),
    )
    [glass], [level] = patches.quantiles(~allowed, 0.5), patches.quantiles(middle, 0.5)
    region = middle & (patches.brightness >= level)
    for _ in range(int(patches.pitch / 2)):
        mean = np.sum(patches.brightness * region, (1, 2), keepdims=True) / region.sum(
            (1, 2), keepdims=True
        ).clip(1)
        spot_like = allowed & (patches.brightness > (np.minimum(mean, 2 * level) + glass) / 2)
        grown = region | (ndimage.binary_dilation(region, SIDEWAYS) & spot_like)
        if np.array_equal(grown, region):
            break
        region = grown
    return region


METHODS: dict[str, SegmentationMethod] = {
    "adaptive-circle": adaptive_circle,
    "fixed-circle": fixed_circle,
    "histogram": histogram,
    "seeded-region": seeded_region,
}
