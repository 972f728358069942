"""How much room text takes in the report's font, in points."""

from functools import cache
from math import ceil
from unicodedata import east_asian_width

from matplotlib.ft2font import FT2Font, LoadFlags

from evalsheet.report.theme import FONT_FILES, POINTS

_SIZE = 100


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
    font = _font(bold)
    if glyph := font.get_char_index(ord(character)):
        return font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / _SIZE
    return 1.0 if east_asian_width(character) in "WF" else 0.7


@cache
def _font(bold: bool) -> FT2Font:
    font = FT2Font(str(FONT_FILES[700 if bold else 400]))
    font.set_size(_SIZE, 72)
    return font
