"""Users' bytes and names, as text."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path

from evalsheet.errors import InputError, Problem

_CODE_PAGES = [*(f"cp{page}" for page in (850, 874, 932, 949, *range(1250, 1258))), "gb18030", "big5", "mac_roman"]
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\x00\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        fix = "Check the path. A path in the card is relative to the card's folder."
        raise InputError(Problem(str(path), f"cannot be read: {error.strerror}.", fix)) from None


def decode(data: bytes, name: str, declared: str | None = None) -> tuple[str, str]:
    """The text of a file, with one kind of line ending, and the name of its encoding."""
    encoding = _encoding_of(data, name, declared)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(Problem(name, f"is not text in {encoding}.", "Save it as UTF-8, or set `encoding`.")) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, encoding


def _encoding_of(data: bytes, name: str, declared: str | None) -> str:
    """Unicode shows itself. No detector can name a national encoding reliably, so it only tells when to ask."""
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "UTF-16"
    if data.isascii():
        return declared or "UTF-8"
    with suppress(UnicodeError):
        data.decode()
        return "UTF-8"
    if declared:
        return declared
    from chardet import detect

    start = max(len(data) - len(data.lstrip(bytes(range(128)))) - 20, 0)
    words = dict.fromkeys(_FOREIGN_WORD.findall(data[start : start + 1_000_000]))
    # A lone sign, such as £ or °, tells nothing, and nor does a curly apostrophe.
    estimator = b" ".join(word for word in words if len(word) > 1 or word >= b"\xc0").replace(b"\x92", b"'")
    likeliest = detect(estimator, include_encodings=_CODE_PAGES, empty_input_encoding="cp1252")["encoding"] or "cp1252"
    if estimator.decode(likeliest, "replace") != estimator.decode("cp1252", "replace"):
        cause = f"is not text in UTF-8 or UTF-16, and may not be in Windows-1252 either: it looks like {likeliest}."
        fix = (
            "Save it as UTF-8. Or name a table's encoding, as in `encoding: gbk` in the card or `init --encoding gbk`."
        )
        raise InputError(Problem(name, cause, fix))
    return "Windows-1252"


def printable(text: str) -> str:
    """Control characters would break an SVG or drive a terminal, so they become a visible mark."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def tidy(name: str) -> str:
    """A name without stray spaces, and with its accents composed."""
    return printable(" ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split()))


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(name).casefold()
