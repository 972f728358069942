"""The report's charts on their own, for a paper or a slide."""

import io
import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from matplotlib.figure import Figure as Sheet

from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.report.blocks import Figure, Figures, Section
from evalsheet.report.figures.canvas import Drawing, style_of
from evalsheet.results import Results

__all__ = ["Sheet", "as_png", "figure_files", "find_figure", "named_figures"]
DOTS_PER_INCH = 300
LONGEST_NAME = 60


def named_figures(sections: Iterable[Section]) -> dict[str, Figure]:
    """In the report's order, each under its title as a file would spell it."""
    figures: dict[str, Figure] = {}
    blocks = (block for section in sections for block in section.blocks if isinstance(block, Figures))
    for figure in (figure for block in blocks for figure in block.items):
        stem = _as_name(figure.title) or "figure"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        figures[next(name for name in names if name not in figures)] = figure
    return figures


def find_figure(sections: Iterable[Section], name: str) -> Sheet:
    figures = named_figures(sections)
    if _as_name(name) not in figures:
        raise InputError(Problem("the report", f"there is no figure {quote(name)}.", suggest(name, figures)))
    return _sheet(figures[_as_name(name)])


def figure_files(results: Results, sections: Iterable[Section]) -> dict[str, bytes]:
    files, captions = dict[str, bytes](), []
    for number, (name, figure) in enumerate(named_figures(sections).items(), 1):
        files |= {f"{name}.svg": figure.svg.encode(), f"{name}.png": as_png(results, figure)}
        captions.append(f"{name}\nFigure {number}. {figure.title}. {figure.caption}\nDescription: {figure.alt}\n")
    return files | {"captions.txt": "\n".join(captions).encode()}


def as_png(results: Results, figure: Figure, dots_per_inch: int = DOTS_PER_INCH) -> bytes:
    with style_of(results):
        picture = io.BytesIO()
        _sheet(figure).savefig(picture, format="png", dpi=dots_per_inch, facecolor="white", metadata={"Software": None})
    return picture.getvalue()


def _sheet(figure: Figure) -> Sheet:
    assert isinstance(figure.svg, Drawing)
    return figure.svg.sheet


def _as_name(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:LONGEST_NAME].rstrip("-")
