"""Wide charts laid out again for a phone: the panels stacked, and the type at its own size."""

import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import FixedLocator

from evalsheet.report.blocks import Figure, Figures, Section
from evalsheet.report.figures.canvas import PHONE, Drawing, RowNames, add_key, inches, to_svg
from evalsheet.report.measure import wrapped
from evalsheet.report.theme import MUTED

LINE, NAMES_ROOM, LABEL_GAP = 0.13, 1.15, 0.06
"""In inches, like every length here."""
SLANT, SLANTED_PITCH = 60, 0.14
_FROM_THE_PAGE = re.compile(
    r'<defs><style.*?</defs>|(?: (?:xmlns[:\w]*|version)="[^"]*"|xlink:|font-family: [^;"]*;? ?)(?=[^<>]*>)'
)


def for_phone(drawing: Drawing) -> list[str]:
    """SVG to stand in the page itself. Its words are text in the page's font, at a fifth of the size of outlines."""
    if drawing.on_phone is not None:
        return drawing.on_phone
    with rc_context({"svg.fonttype": "none"}), _Changes() as changes:
        sheets = drawing.redraw() if drawing.redraw else [_stacked(drawing.sheet, drawing.rows, changes)]
        return [_FROM_THE_PAGE.sub("", to_svg(sheet)) for sheet in sheets]


def portable(section: Section) -> Section:
    """With its charts as SVG alone, for pages and for phones. A matplotlib figure cannot pass between processes."""

    def detached(figure: Figure) -> Figure:
        drawing = Drawing(figure.svg)
        if figure.wide and isinstance(figure.svg, Drawing):
            drawing.on_phone = for_phone(figure.svg)
        return replace(figure, svg=drawing)

    blocks = [Figures([*map(detached, b.items)]) if isinstance(b, Figures) else b for b in section.blocks]
    return replace(section, blocks=blocks)


class _Changes(ExitStack):
    """Moving a chart's parts takes a fraction of the time to make them again. They are put back for other formats."""

    def set(self, artist: Any, **properties: Any) -> None:
        self.callback(artist.set, **{name: getattr(artist, f"get_{name}")() for name in properties})
        artist.set(**properties)

    def add(self, artist: Artist) -> None:
        self.callback(artist.remove)

    def write(self, sheet: Sheet, x: float, y: float, text: str, **style: Any) -> None:
        self.add(sheet.text(x, y, text, transform=sheet.dpi_scale_trans, **style))


def _stacked(sheet: Sheet, rows: RowNames | None, changes: _Changes) -> Sheet:
    panels, (width, height) = sheet.axes, sheet.get_size_inches()
    boxes = [axes.get_position() for axes in panels]
    left, right = width * min(box.x0 for box in boxes), width * min(1 - box.x1 for box in boxes)
    tall, abreast = height * boxes[0].height, max(1, int(PHONE / (left + width * boxes[0].width + right)))
    for artist in (*sheet.texts, *sheet.legends):
        changes.set(artist, visible=False)
    if rows := rows or _named_rows(panels[0]):
        rows = rows._replace(names=[wrapped(name, 72 * NAMES_ROOM) for name in rows.names])
        left, abreast = _margin(rows) + 0.2, 1
        tall = max(tall, len(rows.names) * (0.05 + max(map(_depth, rows.names))))
    pitch = PHONE / abreast
    wide = pitch - left - right
    above = 0.1 + max(_wrap_title(axes, wide + right, changes) for axes in panels)
    label = wrapped(panels[0].get_xlabel(), 72 * PHONE)
    below = 0.22 + max(_part_ticks(axes, wide, changes) for axes in panels) + _depth(label)
    step = above + tall + below
    body = step * ceil(len(panels) / abreast)

    changes.callback(sheet.set_size_inches, width, height)
    sheet.set_size_inches(PHONE, body)
    if key := add_key(panels[0]):
        changes.add(key.legend)
        sheet.set_size_inches(PHONE, body + 0.06 + key.lines * LINE)
    height = sheet.get_figheight()
    for position, axes in enumerate(panels):
        x, foot = left + position % abreast * pitch, body - (position // abreast + 1) * step
        changes.set(axes, position=(x / PHONE, (foot + below) / height, wide / PHONE, tall / height))
        changes.set(axes.xaxis.label, visible=False)
        if label:
            middle = min(x + wide / 2, PHONE - inches(*label.split("\n")) / 2)
            changes.write(sheet, middle, foot + 0.02, label, ha="center", va="bottom", color=MUTED)
        if rows:
            changes.set(axes.yaxis, visible=False)
            _write_rows(sheet, rows, foot + below + tall, tall / len(rows.names), changes)
    return sheet


def _named_rows(axes: Axes) -> RowNames | None:
    """An axis that runs downwards is a list of names."""
    return RowNames([label.get_text() for label in axes.get_yticklabels()]) if axes.yaxis_inverted() else None


def _margin(rows: RowNames) -> float:
    names = inches(*"\n".join(rows.names).split("\n"))
    return max(0.3, names) + 0.12 + inches(*rows.counts) if rows.counts else names


def _write_rows(sheet: Sheet, rows: RowNames, top: float, pitch: float, changes: _Changes) -> None:
    edge = _margin(rows)
    for row, name in enumerate(rows.names):
        changes.write(sheet, 0, top - (row + 0.5) * pitch, name, va="center")
    for row, count in enumerate(rows.counts):
        changes.write(sheet, edge, top - (row + 0.5) * pitch, count, ha="right", va="center", color=MUTED)
    if rows.counts:
        changes.write(sheet, edge, top + 0.02, rows.counted, ha="right", va="bottom", fontweight="bold")


def _wrap_title(axes: Axes, room: float, changes: _Changes) -> float:
    """Gives its depth."""
    titles = [text for text in (axes.title, *axes.texts) if text.get_fontweight() == "bold"]
    for title in titles:
        changes.set(title, text=wrapped(title.get_text(), 72 * room, bold=True))
    return max((0.04 + _depth(title.get_text()) for title in titles), default=0)


def _part_ticks(axes: Axes, wide: float, changes: _Changes) -> float:
    """Keep the labels from touching: names are slanted, and numbers thinned. Gives the depth that this adds."""
    low, high = axes.get_xlim()
    labels = [label for label in axes.get_xticklabels() if low <= label.get_position()[0] <= high]
    to_share = axes.transScale + axes.transLimits
    places = [wide * to_share.transform((label.get_position()[0], 1))[0] for label in labels]
    lines = "\n".join(label.get_text() for label in labels).split("\n")
    spacing, longest = min((b - a for a, b in pairwise(places)), default=wide), inches(*lines)
    deepest = max((_depth(label.get_text()) for label in labels), default=LINE)
    are_names = isinstance(axes.xaxis.get_major_locator(), FixedLocator) and not axes.yaxis_inverted()
    is_slanted = are_names and longest + LABEL_GAP > spacing
    every = ceil((deepest / LINE * SLANTED_PITCH if is_slanted else longest + LABEL_GAP) / spacing)
    for position, label in enumerate(labels):
        if position % every:
            changes.set(label, visible=False)
        elif is_slanted:
            changes.set(label, rotation=SLANT, rotation_mode="anchor", horizontalalignment="right")
            changes.set(label, verticalalignment="center_baseline")
    return 0.87 * longest if is_slanted else deepest - LINE


def _depth(text: str) -> float:
    return LINE * len(text.splitlines())
