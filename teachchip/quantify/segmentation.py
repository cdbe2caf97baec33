"""Segmentation: which pixels belong to a spot. Both channels always share the same pixels."""

from typing import Protocol

import numpy as np

from teachchip.core.numerics import Mask

from .patches import Patches, grown, mean, quantiles

_RIM = 0.5  # pixels on the rim are part spot and part glass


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
    low, high = quantiles(patches.brightness, near, 0.8, 0.95)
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
    [glass], [level] = (
        quantiles(patches.brightness, ~allowed, 0.5),
        quantiles(patches.brightness, middle, 0.5),
    )
    region = middle & (patches.brightness >= level)
    for _ in range(int(patches.pitch / 2)):
        halfway = (np.minimum(mean(patches.brightness, region), 2 * level) + glass) / 2
        larger = region | (grown(region) & allowed & (patches.brightness > halfway))
        if np.array_equal(larger, region):
            break
        region = larger
    return region


METHODS: dict[str, SegmentationMethod] = {
    "adaptive-circle": adaptive_circle,
    "fixed-circle": fixed_circle,
    "histogram": histogram,
    "seeded-region": seeded_region,
}
