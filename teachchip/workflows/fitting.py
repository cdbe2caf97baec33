"""`teachchip fit`."""

from os import PathLike
from pathlib import Path

import tomli_w

from teachchip.core.errors import FileError
from teachchip.core.methods import choose
from teachchip.core.parallel import Progress
from teachchip.core.settings import overridden
from teachchip.core.spots import Spots
from teachchip.pipeline import Settings
from teachchip.plots.palettes import PALETTES
from teachchip.report.fitting import write_fit_page
from teachchip.validate.chip_fitting import fit_chips
from teachchip.validate.fitting import fit_scenario
from teachchip.validate.search import Fit

from .chip_files import load_probes
from .inputs import find_source
from .loading import load_spots
from .output import output_file


def fit(
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    layout: str | PathLike[str] | None = None,
    palette: str = "red-green",
    force: bool = False,
    progress: Progress | None = None,
) -> Fit:
    """Write a scenario that resembles these arrays and, as `.html` beside it, a page that compares them."""
    found = find_source(Path(source), layout=Path(layout) if layout else None)
    output, colours = Path(output), choose(PALETTES, palette, "palette")
    if output.suffix.lower() != ".toml":
        raise FileError(output, "must end in .toml, as it will hold a scenario. Change its name.")
    if not found.arrays:
        raise FileError(
            source, "has no intensities or backgrounds to fit. Give scans, spot tables or CEL files."
        )
    with (
        output_file(output, force=force) as scenario,
        output_file(output.with_suffix(".html"), force=force) as page,
    ):
        name = found.path.resolve().name
        real = (
            load_probes(found.arrays, found.layout, progress)
            if found.is_genechip
            else load_spots(found, Settings(), progress)
        )
        fitted = (
            fit_scenario(real, progress=progress)
            if isinstance(real, Spots)
            else fit_chips(real, progress=progress)
        )
        contents = overridden({"description": f"Simulated arrays that resemble {name}"}, fitted.settings)
        scenario.write_text(tomli_w.dumps(contents), encoding="utf-8", errors="replace")
        write_fit_page(page, fitted, real, colours, title=name)
    return fitted
