"""The scanner: a hybridised slide becomes pixels or, more quickly, the table those pixels would give."""

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import Floats
from teachchip.core.parallel import batches
from teachchip.core.scan import FULL_SCALE, Scan
from teachchip.core.spots import CHANNELS, Spots
from teachchip.formats.images import MOST_PIXELS
from teachchip.quantify.flags import flag_spots
from teachchip.quantify.peaks import LARGEST_PITCH, SMALLEST_PITCH
from teachchip.quantify.windows import Windows

from .hybridisation import Hybridisation
from .printing import PrintedSlide, PrintRun
from .scenario import Scenario
from .streams import Streams

_HAZE_STEP = 4  # pixels; the haze is far smoother than this
_SPOTS_AT_ONCE = 512


def check_scannable(run: PrintRun) -> None:
    if run.shape[0] * run.shape[1] > MOST_PIXELS or not SMALLEST_PITCH <= run.pitch <= LARGEST_PITCH:
        raise TeachchipError(
            f"The scan would be {run.shape[0]:,} x {run.shape[1]:,} pixels with spots {run.pitch:.3g} "
            f"apart; the limits are {MOST_PIXELS:,} pixels and {SMALLEST_PITCH} to {LARGEST_PITCH} apart. "
            "Change scanner.pixel_size or slide.pitch, or use --no-scans."
        )


def render(array: Hybridisation, run: PrintRun, scenario: Scenario, streams: Streams) -> Scan:
    """Draw every spot over the background, add the detector's noise, and clip to 16 bits."""
    check_scannable(run)
    slide, (height, width) = array.slide, run.shape
    y, x = np.mgrid[0:height:_HAZE_STEP, 0:width:_HAZE_STEP]
    images = []
    for channel in CHANNELS:
        haze = _background(array, scenario, channel, x, y).astype(np.float32)
        image = streams.of(channel)("additive noise").standard_normal(run.shape, np.float32)
        image *= scenario.noise.additive
        image += haze.repeat(_HAZE_STEP, axis=1)[:, :width].repeat(_HAZE_STEP, axis=0)[:height]
        images.append(image)

    reach = min(1.25 * slide.radius.max(), 0.7 * run.pitch)
    for spots in batches(len(slide.x), _SPOTS_AT_ONCE):
        windows = Windows.around(slide.x[spots], slide.y[spots], reach, run.shape)
        cover = _coverage(slide, spots, windows)
        grain = streams(f"texture {spots.start}").standard_normal(cover.shape, np.float32)
        cover *= np.maximum(
            1 + scenario.noise.texture * grain, 0
        )  # the DNA lies unevenly, for both dyes alike
        pixels = windows.indices(width).ravel()
        for image, signal in zip(images, array.signal[spots].T.astype(np.float32), strict=True):
            np.add.at(image.ravel(), pixels, (cover * signal[:, None, None]).ravel())
    red, green = (
        np.rint(image, out=image).clip(0, FULL_SCALE, out=image).astype(np.uint16) for image in images
    )
    return Scan(red, green, scenario.scanner.pixel_size, simulated=True)


def _coverage(slide: PrintedSlide, spots: slice, windows: Windows) -> Floats:
    """The share of each pixel that lies inside its spot's outline."""
    dx, dy = windows.offsets(slide.x[spots], slide.y[spots])
    distance = np.sqrt(dx * dx + dy * dy) + np.float32(1e-6)
    cos, sin = dx / distance, dy / distance
    cos2, sin2 = cos * cos - sin * sin, 2 * sin * cos
    a, b, c, d = slide.outline[spots].T.astype(np.float32)[..., None, None]
    wobble = a * cos2 + b * sin2 + c / 2 * (cos2 * cos - sin2 * sin) + d / 2 * (sin2 * cos + cos2 * sin)
    edge = slide.radius[spots, None, None].astype(np.float32) * (1 + wobble)
    return np.clip(edge - distance + 0.5, 0, 1)


def tabulate(array: Hybridisation, run: PrintRun, scenario: Scenario, streams: Streams, name: str) -> Spots:
    """The spot table, with the error that averaging each spot's noisy pixels would leave."""
    slide, noise = array.slide, scenario.noise
    pixels = np.maximum(np.round(np.pi * (slide.radius - 0.5) ** 2), 1)
    glass = np.maximum(np.round(run.pitch**2 - pixels), 8)
    columns = {
        "x": slide.x,
        "y": slide.y,
        "diameter": 2 * slide.radius,
        "pixels": pixels,
        "background_pixels": glass,
    }
    grain = 1 + noise.texture * streams.normal("texture", len(pixels)) / np.sqrt(pixels)
    for channel, at in CHANNELS.items():
        background = _background(array, scenario, channel, slide.x, slide.y)
        on_spot, on_glass = noise.additive * streams.of(channel).normal("additive noise", 2, len(pixels))
        mean = array.signal[:, at] * grain + background + on_spot / np.sqrt(pixels)
        columns |= {
            channel: mean.clip(0, FULL_SCALE),
            f"{channel}_median": mean.clip(0, FULL_SCALE),
            f"{channel}_background": (background + on_glass * np.sqrt(np.pi / 2 / glass)).clip(0, FULL_SCALE),
            f"{channel}_background_sd": np.full(len(pixels), noise.additive),
            f"{channel}_saturated": 100.0 * (mean >= FULL_SCALE),
        }
    columns["flag"] = flag_spots(run.layout, columns).astype(float)
    return Spots.from_columns(
        run.layout, name, columns, pixel_size=scenario.scanner.pixel_size, simulated=True
    )


def _background(array: Hybridisation, scenario: Scenario, channel: str, x: Floats, y: Floats) -> Floats:
    level = scenario.scanner.gain * getattr(scenario.scanner, f"{channel}_background")
    return level * 2 ** (scenario.noise.background_variation * array.haze[CHANNELS[channel]].at(x, y))
