"""Users' bytes and names, as text."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from evalsheet.errors import InputError, Problem

Likeness = Callable[[str], str]
SLIGHT_DIFFERENCES = "letter case, width, spacing or a final full stop"
CLEAR_LEAD = 0.05
"""In the detector's confidence. A few words give less: the bytes of Tromsø are Tromsř in Czech."""
_CODE_PAGES = [*(f"cp{page}" for page in (850, 874, 932, 949, *range(1250, 1258))), "gb18030", "big5", "mac_roman"]
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_SIGN = "[«»“”„\u2018’¿¡–—…·€£¥¢§©®™°ºª±×µ²\xb4\xa0\xad]"
_NEVER = r".*[À-ÿ]{4}|’[^s]|.*\w[“\u2018]\w"
"""Four accents in a row, or a quotation mark that faces the wrong way."""
_WORD = f"(?=.*[A-Za-z])(?!{_NEVER}){_SIGN}{{0,2}}(?:[A-Za-zÀ-ÖØ-öø-ÿŒœŠ]+(?:{_SIGN}{{1,2}}|$))+"
# A word of letters and punctuation, a word of one letter, a unit, or signs alone.
_WESTERN_WORD = re.compile(f"{_WORD}|(?i:[«“]?[àáåäèéíóöøü][»”]?)|[a-z]?m³|{_SIGN}|[€£«»“”•†‰¼½¾÷¶\xa0]+")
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
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "UTF-16"
    if data.isascii():
        return declared or "UTF-8"
    with suppress(UnicodeError):
        data.decode()
        return "UTF-8"
    if not declared and not _is_western(data):
        cause = "is not text in UTF-8 or UTF-16, and does not look like Windows-1252."
        fix = "Save it as UTF-8. Or name a table's encoding: `encoding: gbk` in the card, or `init --encoding gbk`."
        raise InputError(Problem(name, cause, fix))
    return declared or "Windows-1252"


def _is_western(data: bytes) -> bool:
    """Whether the words that are not ASCII are spelt as Western ones are, and no other language fits clearly better."""
    from chardet import detect_all

    start = max(len(data) - len(data.lstrip(bytes(range(128)))) - 20, 0)
    sample = b" ".join(dict.fromkeys(_FOREIGN_WORD.findall(data[start : start + 1_000_000])))
    text = sample.decode("cp1252", "replace")
    if fmean(bool(_WESTERN_WORD.fullmatch(word)) for word in text.split(" ")) < 0.8:
        return False
    guesses = detect_all(sample, ignore_threshold=True, include_encodings=_CODE_PAGES)
    alike = [each["confidence"] for each in guesses if sample.decode(each["encoding"] or "cp1252", "replace") == text]
    return guesses[0]["confidence"] - max(alike, default=0) < CLEAR_LEAD


def printable(text: str) -> str:
    """Control characters would break an SVG or drive a terminal, so they become a visible mark."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def tidy(name: str) -> str:
    """A name without stray spaces, and with its accents composed."""
    return printable(" ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split()))


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(name).casefold()


def likeness(name: str) -> str:
    """As `fold`, and also without full-width letters, or a full stop that ends a longer name."""
    narrow = re.sub("[\uff01-\uff5e]", lambda letter: unicodedata.normalize("NFKC", letter[0]), fold(name))
    return narrow.rstrip(".。 ") or narrow
