"""How much room text takes in the report's font, in points."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from math import ceil
from textwrap import wrap
from unicodedata import category, east_asian_width

from matplotlib.ft2font import FT2Font, LoadFlags

from evalsheet.report.theme import FONT_FILES, POINTS
from evalsheet.wording.direction import in_reading_order

_SIZE = 100
_KEPT, _LONGEST_WORD = 4, 8
"""In characters: the start of a name that is always shown, and the most of a word that is shown before a difference."""


def text_width(text: str, step: str = "small", *, bold: bool = False) -> float:
    return POINTS[step] * sum(_advance(character, bold) for character in text)


def line_count(text: str, step: str, room: float, *, bold: bool = False) -> int:
    lines, used, space = 0, room, text_width(" ", step)
    for word in filter(None, text.split(" ")):
        width = text_width(word, step, bold=bold)
        if (used := used + space + width) > room:
            lines, used = lines + ceil(width / room), width % room
    return lines


def fitted(text: str, room: float, *, bold: bool = False) -> str:
    """A chart's label, cut to fit."""
    return in_reading_order(_cut(text, room, bold))


def fitted_apart(names: Iterable[str], room: float, *, bold: bool = False) -> list[str]:
    """Labels that are shown together. Names that differ still do when cut."""
    names = list(names)
    labels = {name: _cut(name, room, bold) for name in names}
    for alike in _alike(labels):
        labels |= _where_they_differ(alike, room, bold)
    # Names can differ in more places than a label has room for.
    for alike in _alike(labels):
        for name in alike:
            number = f" ({names.index(name) + 1})"
            labels[name] = _cut(name, room - text_width(number, bold=bold), bold) + number
    return [in_reading_order(labels[name]) for name in names]


def wrapped(text: str, room: float, *, bold: bool = False) -> str:
    """A chart's label, broken into lines that fit."""
    lines, most = [text], len(text)
    while most > 1 and max(text_width(line, bold=bold) for line in lines) > room:
        lines = wrap(text, most := most - 1)
    return "\n".join(lines)


def _alike(labels: dict[str, str]) -> list[list[str]]:
    by_label = defaultdict(list)
    for name, label in labels.items():
        by_label[label].append(name)
    return [names for names in by_label.values() if len(names) > 1]


def _where_they_differ(names: list[str], room: float, bold: bool) -> dict[str, str]:
    """Each name's start, and then as much as fits from the word at which they part."""
    shared = "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))
    start = max(shared.rfind(" ") + 1, len(shared) - min(_LONGEST_WORD, int(room / 20)))
    labels = {}
    for name in names:
        label = f"{name[:_KEPT]}…{name[start:]}" if start > _KEPT else name
        while len(label) > _KEPT and text_width(label, bold=bold) > room:
            label = label[:-2].rstrip(" ,") + "…"
        labels[name] = label
    # Some may be alike for longer than the others.
    for alike in _alike(labels):
        if len(alike) < len(names):
            labels |= _where_they_differ(alike, room, bold)
    return labels


def _cut(text: str, room: float, bold: bool) -> str:
    most = min(len(text), int(room / 2))
    while most > 4 and text_width(shorten(text, most), bold=bold) > room:
        most -= 1
    return shorten(text, max(most, 4))


def shorten(text: str, most: int) -> str:
    """Cut in the middle, because long names tend to differ at their ends."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


@cache
def _advance(character: str, bold: bool) -> float:
    """In ems. A character from another font is given a generous guess."""
    if category(character) == "Cf":
        return 0
    font = _font(bold)
    if glyph := font.get_char_index(ord(character)):
        return font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / _SIZE
    return 1.0 if east_asian_width(character) in "WF" else 0.7


@cache
def _font(bold: bool) -> FT2Font:
    font = FT2Font(str(FONT_FILES[700 if bold else 400]))
    font.set_size(_SIZE, 72)
    return font
