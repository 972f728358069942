"""Users' bytes and names, as text."""

import re
import unicodedata
from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from evalsheet.errors import InputError, Problem

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\x00\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        fix = "Check the path. A path in the card is relative to the card's folder."
        raise InputError(Problem(str(path), f"cannot be read: {error.strerror}.", fix)) from None


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text of a file, and the name of its encoding."""
    # Take the strictest encoding that fits. Judged by how tidy the text looks, "Köln €£" in UTF-8 would be misread.
    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: list(ENCODINGS).index(match.encoding), default=None)
    if match is None:
        raise InputError(Problem(name, "is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8."))
    return str(match), ENCODINGS[match.encoding]


def printable(text: str) -> str:
    """Control characters would break an SVG or drive a terminal, so they become a visible mark."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def tidy(name: str) -> str:
    """A name without stray spaces, and with its accents composed."""
    return printable(" ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split()))


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(name).casefold()
