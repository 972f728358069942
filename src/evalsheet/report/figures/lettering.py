"""A chart's words as text, for the PDF, where they can be searched and take a fraction of the time of outlines."""

import re
from functools import cache

from matplotlib.ft2font import FT2Font

from evalsheet.report.theme import FONT, FONT_FILES

_OUTLINE = re.compile(r'<path id="([^"]+)"[^>]*/>')
_LINE = re.compile(r"<g( [^>]*scale\([\d.]+ )-([\d.]+\)\")>((?:<use [^>]*/>)+)</g>")
_GLYPH = re.compile(r'<use xlink:href="#([^"]+)"(?: transform="translate\((\S+) 0\)")?/>')
_EM = 100
"""The size at which matplotlib lays glyphs out, before it scales the line."""


def with_text(svg: str) -> str:
    """Each letter stays where it was. A line keeps its outlines unless all are plain letters of the report's font."""
    outlines = {found[1]: found[0] for found in _OUTLINE.finditer(svg)}
    svg = _LINE.sub(_as_text, _OUTLINE.sub("", svg).replace("<defs></defs>", ""))
    still_used = "".join(outline for name, outline in outlines.items() if f'"#{name}"' in svg)
    return svg.replace("</defs>", f"{still_used}</defs>", 1)


def _as_text(line: re.Match[str]) -> str:
    glyphs, known = _GLYPH.findall(line[3]), _letters()
    if len(glyphs) != line[3].count("<use") or not all(name in known for name, _ in glyphs):
        return line[0]
    places, letters = " ".join(x or "0" for _, x in glyphs), "".join(f"&#{known[name][1]};" for name, _ in glyphs)
    font = f'font-family="{FONT}" font-weight="{known[glyphs[0][0]][0]}" font-size="{_EM}"'
    return f'<text{line[1]}{line[2]} {font} x="{places}" y="0" xml:space="preserve">{letters}</text>'


@cache
def _letters() -> dict[str, tuple[int, int]]:
    """The weight and the lowest code point of each glyph, under matplotlib's name for it."""
    fonts = {weight: FT2Font(str(path)) for weight, path in FONT_FILES.items()}
    return {
        f"{font.postscript_name}-{glyph:x}": (weight, code)
        for weight, font in fonts.items()
        for code, glyph in sorted(font.get_charmap().items(), reverse=True)
        if code >= ord(" ")
    }
