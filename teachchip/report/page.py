"""Blocks on an HTML page that needs no network."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from teachchip import __version__
from teachchip.core.errors import TeachchipError
from teachchip.plots.full_size import drawing_figure
from teachchip.plots.palettes import Palette
from teachchip.plots.style import save_figure, typeset

from .blocks import Formula, Picture, Text


def write_page(
    path: Path, template: str, palette: Palette, *, drawn: Callable[[], None] = lambda: None, **contents: Any
) -> None:
    """Fill in a template. Pictures go into the page itself, and named ones into `figures/` as well."""

    def png(picture: Picture) -> str:
        image = io.BytesIO()
        save_figure(drawing_figure(picture.drawing, palette), image)
        if picture.name:
            (path.parent / "figures").mkdir(exist_ok=True)
            (path.parent / "figures" / f"{picture.name}.png").write_bytes(image.getvalue())
        drawn()
        return _embedded("image/png", image.getvalue())

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("teachchip.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(png=png, svg=_svg, markdown=_markdown, kind=lambda block: type(block).__name__)
    page = templates.get_template(template).render(version=__version__, **contents)
    path.write_text(page, encoding="utf-8", errors="replace")


def _embedded(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _markdown(text: Text | str) -> Markup:
    source = (Text(text) if isinstance(text, str) else text).source
    return Markup(MarkdownIt("commonmark", {"html": False}).render(source))


def _svg(formula: Formula) -> str:
    try:
        return _embedded("image/svg+xml", typeset(formula.latex))
    except ValueError:
        raise TeachchipError(f"This formula cannot be typeset: {formula.latex}. Check its LaTeX.") from None
