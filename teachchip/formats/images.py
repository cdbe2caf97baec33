"""Scanner images: TIFFs with one file or one page a channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import tifffile

from teachchip import __version__
from teachchip.core.errors import FileError, TeachchipError, listing
from teachchip.core.scan import FULL_SCALE, USUAL_PIXEL_SIZE, Scan
from teachchip.core.spots import CHANNELS

from .names import SIMULATED, channel_in_name, channel_in_tags

MOST_PIXELS = 400_000_000  # a whole slide at 2.5 µm has 300 million
_MICROMETRES: dict[int, int] = {tifffile.RESUNIT.INCH: 25_400, tifffile.RESUNIT.CENTIMETER: 10_000}
_DYES = {"red": ("Cy5", 635), "green": ("Cy3", 532)}
_SETTLE = "Put Cy5 and Cy3 in the file names, or say which is which with --red FILE --green FILE."


@dataclass(frozen=True, eq=False)
class _Image:
    pixels: np.ndarray
    source: str
    channel: str | None
    reason: str
    pixel_size: float
    simulated: bool


def read_scan(
    *paths: str | PathLike[str],
    red: str | PathLike[str] | None = None,
    green: str | PathLike[str] | None = None,
) -> Scan:
    """The scan in these files. Tags and names decide the channels, unless `red` and `green` do."""
    return read_scan_with_sources(paths, red=red, green=green)[0]


def read_scan_with_sources(
    paths: Sequence[str | PathLike[str]],
    *,
    red: str | PathLike[str] | None = None,
    green: str | PathLike[str] | None = None,
) -> tuple[Scan, dict[str, str]]:
    """The scan, and for each channel the image that was taken for it and why."""
    told = {Path(path).resolve(): channel for channel, path in (("red", red), ("green", green)) if path}
    files = {Path(path).resolve(): Path(path) for path in (*paths, red, green) if path}
    images = [image for real, path in files.items() for image in _read_images(path, told.get(real))]
    if len(images) != 2:
        raise TeachchipError(
            f"A scan needs two images, one for each dye, but {listing(files.values()) or 'nothing'} "
            f"gives {len(images)}. Give the Cy5 and the Cy3 image of one slide."
        )
    first, second = images
    if first.channel == second.channel:
        doubt = f"Both seem to be {first.channel}" if first.channel else "Nothing says which dye is which"
        raise TeachchipError(f"{doubt}: '{first.source}' and '{second.source}'. {_SETTLE}")
    if first.pixels.shape != second.pixels.shape:
        sizes = " but ".join(
            f"'{i.source}' is {i.pixels.shape[0]} x {i.pixels.shape[1]} pixels" for i in images
        )
        raise TeachchipError(f"{sizes}. Give the two images of one scan.")
    if first.channel == "green" or second.channel == "red":
        images.reverse()
    sources = {channel: f"{i.source} ({i.reason})" for channel, i in zip(CHANNELS, images, strict=True)}
    return Scan(images[0].pixels, images[1].pixels, first.pixel_size, first.simulated), sources


def _read_images(path: Path, told: str | None) -> list[_Image]:
    if not path.is_file():
        raise FileError(path, "there is no such file. Check its name and folder.")
    try:
        planes = _read_tiff(path)
    except FileError:
        raise
    except Exception as error:  # decoders raise errors of many kinds
        raise FileError(path, f"cannot be read as a TIFF image ({error}). Copy or export it again.") from None
    images = []
    for page, (pixels, tags, pixel_size) in enumerate(planes, 1):
        alone = len(planes) == 1
        tagged, named = channel_in_tags(tags), channel_in_name(path) if alone else None
        channel: str | None
        if alone and told:
            channel, reason = told, "as you said"
        elif tagged and named and tagged != named:
            raise FileError(
                path, f"its name says {named} but its tags say {tagged}. Settle it with --red and --green."
            )
        else:
            channel = tagged or named
            reason = "from its tags" if tagged else "from its name" if named else "the one left over"
        source = str(path) if alone else f"{path}, image {page}"
        images.append(
            _Image(_as_16_bits(pixels, path), source, channel, reason, pixel_size, SIMULATED in tags)
        )
    return images


def _read_tiff(path: Path) -> list[tuple[np.ndarray, str, float]]:
    """The pixels, text and pixel size of each full-size page. Scanners add smaller pages as previews."""
    with tifffile.TiffFile(path) as tiff:
        pages = [page.aspage() for page in tiff.pages]
        largest = max(page.imagelength * page.imagewidth for page in pages)
        if largest > MOST_PIXELS:
            raise FileError(path, f"has more than {MOST_PIXELS:,} pixels. Crop it to the printed area.")
        planes = []
        for page in (page for page in pages if page.imagelength * page.imagewidth == largest):
            text = "\n".join(str(page.tags.valueof(tag, "")) for tag in ("ImageDescription", "PageName"))
            unit = _MICROMETRES.get(page.resolutionunit, 0)
            pixel_size = round(unit / page.resolution[0], 3) if page.resolution[0] else 0
            planes.append((page.asarray(), text, pixel_size if 0 < pixel_size <= 100 else USUAL_PIXEL_SIZE))
        return planes


def _as_16_bits(pixels: np.ndarray, path: Path) -> np.ndarray:
    if pixels.ndim != 2 or pixels.dtype not in (np.uint8, np.uint16):
        raise FileError(
            path, "is not an 8-bit or 16-bit greyscale image. Export the scanner's own 16-bit TIFF."
        )
    pixels = pixels if pixels.dtype == np.uint16 else pixels * np.uint16(FULL_SCALE // 255)
    # Most of a slide is bare glass. If that is near full scale, the image was stored as a negative.
    return FULL_SCALE - pixels if np.median(pixels[::7, ::7]) > 0.75 * FULL_SCALE else pixels


def write_scan(folder: Path, array: str, scan: Scan) -> None:
    """Write `ARRAY_Cy5.tif` and `ARRAY_Cy3.tif`."""
    for channel, (dye, wavelength) in _DYES.items():
        tifffile.imwrite(
            folder / f"{array}_{dye}.tif",
            getattr(scan, channel),
            description=f"{dye}, {wavelength} nm" + (f". {SIMULATED}" if scan.simulated else ""),
            software=f"teachchip {__version__}",
            resolution=(10_000 / scan.pixel_size,) * 2,
            resolutionunit="CENTIMETER",
            metadata=None,
        )
