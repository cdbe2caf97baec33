"""Turning sections of text, tables and figures into one HTML file that needs no network."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from teachchip import __version__
from teachchip.core.parallel import Progress
from teachchip.plots.style import save_figure


@dataclass(frozen=True)
class Picture:
    name: str
    """Of its file in `figures/`."""
    title: str
    how_to_read: str
    figure: Figure


@dataclass(frozen=True)
class Listing:
    title: str
    table: pd.DataFrame


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Picture | Listing]


def write_page(
    folder: Path,
    sections: Sequence[Section],
    *,
    title: str,
    findings: Sequence[str],
    notes: Sequence[str],
    simulated: bool,
    progress: Progress | None = None,
) -> None:
    """Write `report.html`, and each of its figures to `figures/` as well."""
    pictures = [part for section in sections for part in section.parts if isinstance(part, Picture)]
    images = {}
    for done, picture in enumerate(pictures, 1):
        path = folder / "figures" / f"{picture.name}.png"
        path.parent.mkdir(exist_ok=True)
        save_figure(picture.figure, path)
        images[picture.name] = base64.b64encode(path.read_bytes()).decode()
        if progress:
            progress("Drawing the report", done, len(pictures))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("teachchip.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    page = templates.get_template("report.html").render(
        title=title,
        findings=findings,
        notes=notes,
        simulated=simulated,
        sections=sections,
        images=images,
        version=__version__,
    )
    (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
