"""What a chart plots, read from its axes before it becomes SVG."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch
from xml.etree.ElementTree import fromstring

from matplotlib.figure import Figure as Sheet

from evalsheet.documents.html import render_html
from evalsheet.report.blocks import Figure, Figures, Section
from evalsheet.report.figures.canvas import house_style
from evalsheet.report.fonts import fonts_for
from evalsheet.report.theme import palette


@dataclass(frozen=True)
class Chart:
    sheet: Sheet
    panel: int = 0

    @property
    def axes(self):
        return self.sheet.axes[self.panel]

    @property
    def panels(self):
        return [Chart(self.sheet, panel) for panel in range(len(self.sheet.axes))]

    @property
    def labels(self):
        return self.axes.get_xlabel(), self.axes.get_ylabel()

    @property
    def lines(self):
        """The x and the y of each line or set of dots, in the order drawn."""
        return [tuple(line.get_xydata().T.tolist()) for line in self.axes.lines]

    def line(self, label):
        """The one that has this name in the key."""
        return self.lines[[line.get_label() for line in self.axes.lines].index(label)]

    @property
    def segments(self):
        """The [x, y] ends of each bar that `hlines` or `vlines` drew."""
        drawn = (each for each in self.axes.collections if hasattr(each, "get_segments"))
        return [segment.tolist() for each in drawn for segment in each.get_segments()]

    @property
    def texts(self):
        """By their places."""
        return {tuple(text.get_position()): text.get_text() for text in self.axes.texts}


@contextmanager
def without_drawing():
    """Charts are made, and listed here, but their SVG is blank. Drawing is most of the cost of a page."""
    sheets = []

    def keep(sheet, file, **_):
        file.write(f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="3" id="{len(sheets)}"/>')
        sheets.append(sheet)

    with patch.object(Sheet, "savefig", keep):
        yield sheets


def undrawn_html(results):
    with without_drawing():
        return render_html(results)


def plotted(draw, *arguments):
    """The charts that `draw(*arguments)` makes, by title. It may return a section, a figure, or several blocks."""
    with house_style(fonts_for(""), palette()), without_drawing() as sheets:
        figures = list(_figures(draw(*arguments)))
    return {figure.title: Chart(sheets[int(fromstring(figure.svg).get("id"))]) for figure in figures}


def _figures(drawn):
    if isinstance(drawn, Figure):
        yield drawn
    elif isinstance(drawn, Section):
        yield from _figures(drawn.blocks)
    elif isinstance(drawn, Figures):
        yield from drawn.items
    elif hasattr(drawn, "__next__") or isinstance(drawn, list):
        for each in drawn:
            yield from _figures(each)
