"""Which installed fonts can draw the characters that the report's own font lacks."""

import logging
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts, fontManager
from matplotlib.ft2font import FaceFlags, FT2Font

from evalsheet.report.theme import FONT, FONT_FILES
from evalsheet.results import Results

_log = logging.getLogger(__name__)
# A stand-in font seldom has a bold face, and the nearest weight will do.
logging.getLogger("matplotlib.font_manager").addFilter(lambda record: "font weight" not in str(record.msg))
_ASCII = bytes(range(128))


class Fonts(NamedTuple):
    families: list[str]
    missing: frozenset[str]

    def drawable(self, text: str) -> str:
        """A character that no font has would make a PDF fail PDF/A."""
        return text.translate(dict.fromkeys(map(ord, self.missing), "□")) if self.missing else text


def fonts_of(results: Results) -> Fonts:
    return fonts_for(results.to_json().translate(None, _ASCII).decode())


@lru_cache(maxsize=4)
def fonts_for(text: str) -> Fonts:
    families, own = [FONT], _own_characters()
    missing = {c for c in set(text) if ord(c) not in own and not _is_invisible(c)}
    for path, font in _installed() if missing else ():
        if drawn := {character for character in missing if font.get_char_index(ord(character))}:
            _register(path)
            families.append(font.family_name)
            if not (missing := missing - drawn):
                break
    return Fonts(families, frozenset(missing))


def report_missing(fonts: Fonts) -> None:
    if fonts.missing:
        first = sorted(fonts.missing)[:5]
        names = ", ".join(f"{unicodedata.name(c, 'an unnamed character').lower()} (U+{ord(c):04X})" for c in first)
        others = f" and {len(fonts.missing) - 5:,} more" if len(fonts.missing) > 5 else ""
        _log.warning(
            f"no installed font has {names}{others}. Charts and the PDF show a box instead; the HTML's text and "
            "results.json are whole. Install a font that has them, such as fonts-noto-core or fonts-noto-cjk on "
            "Debian, and run `evalsheet render`."
        )


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp") or "\ufe00" <= character <= "\ufe0f"


@cache
def _own_characters() -> frozenset[int]:
    for path in FONT_FILES.values():
        _register(path)
    return frozenset(FT2Font(str(FONT_FILES[400])).get_charmap())


@cache
def _register(path: Path) -> None:
    fontManager.addfont(path)


def _installed() -> Iterator[tuple[Path, FT2Font]]:
    """Plain sans-serif faces first. A colour font is of pictures, which PDF/A and the charts cannot take."""

    def preference(path: Path) -> tuple[bool, ...]:
        name = path.stem.lower()
        is_styled = any(style in name for style in ("bold", "italic", "oblique", "mono", "light", "cond", "narrow"))
        return is_styled, name != "dejavusans", "noto" not in name, "sans" not in name

    paths = [*sorted(map(Path, findSystemFonts())), Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf")]
    for path in sorted(paths, key=preference):
        with suppress(OSError, RuntimeError):
            font = FT2Font(str(path))
            if font.scalable and FaceFlags.COLOR not in font.face_flags and "lastresort" not in path.stem.lower():
                yield path, font
