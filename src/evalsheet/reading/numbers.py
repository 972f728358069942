"""Text to numbers, with either decimal mark, thousands separators and percent signs."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Floats

Decimal = Literal["point", "comma"]
BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")
_MARKS: dict[Decimal, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_SPACES = " \u00a0\u202f\u2009'’"
_READS_BOTH_WAYS = r"^[-+]?[1-9]\d{0,2}[%s]\d{3}\s?%%?$"


def _pattern(decimal: Decimal) -> str:
    mark, thousands = _MARKS[decimal]
    whole = rf"(\d+|[1-9]\d{{0,2}}(([{thousands}{_SPACES}]\d{{2}})*[{thousands}{_SPACES}]\d{{3}})+)"
    return rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+|[{_SPACES}]?%)?$"


def _cleaned(values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring(pc.utf8_trim_whitespace(values), "−", "-")


def _as_plain_numbers(values: pa.ChunkedArray) -> Floats | None:
    try:
        return np.asarray(values.cast(pa.float64(), safe=False))
    except pa.ArrowInvalid:
        return None


def infer_decimal(columns: Iterable[pa.ChunkedArray], delimiter: str | None) -> Decimal | None:
    """The decimal mark that these columns use. None when only values such as 1,234 could tell."""
    texts = [values for values in columns if values.type == pa.string()]
    for rows in (1000, None):
        marked = [part for part in (values[:rows] for values in texts) if _has(part, ".") or _has(part, ",")]
        point, comma = (sum(int(_matches(values, _pattern(decimal)).sum()) for values in marked) for decimal in _MARKS)
        if point != comma:
            return "comma" if comma > point else "point"
    return None if any(_is_doubtful(values, delimiter) for values in marked) else "point"


def _is_doubtful(values: pa.ChunkedArray, delimiter: str | None) -> bool:
    """Where commas separate the fields 1.268 is seldom a thousand, unless it stands beside a plain 989."""
    marks = ",." if delimiter not in (",", None) or _matches(values, r"^-?\d{3}$").any() else ","
    return bool(_matches(values, _READS_BOTH_WAYS % marks).any())


def reads_both_ways(values: pa.ChunkedArray) -> Bools:
    return _matches(values, _READS_BOTH_WAYS % ",.")


def is_interpreted(values: pa.ChunkedArray, delimiter: str | None) -> bool:
    """Whether any value's size rests on how a percent sign or a separator was read."""
    if delimiter in (",", None) and _as_plain_numbers(values) is not None:
        return False
    return _has(values, "%") or bool(reads_both_ways(values[:10_000]).any())


def _has(values: pa.ChunkedArray, mark: str) -> bool:
    return values.type == pa.string() and bool(pc.any(pc.match_substring(values, mark)).as_py())


def _matches(values: pa.ChunkedArray, pattern: str) -> Bools:
    if values.type != pa.string():
        return np.zeros(len(values), bool)
    return np.asarray(pc.match_substring_regex(_cleaned(values), pattern).fill_null(False))


def parse_numbers(values: pa.ChunkedArray, decimal: Decimal) -> tuple[Floats, Bools]:
    """The numbers, with NaN for the rest, and which of the rest were not blank."""
    could_be_plain = not _has(values[:1000], ",") and (decimal == "point" or not _has(values, "."))
    if could_be_plain and (plain := _as_plain_numbers(values)) is not None:
        return plain, np.zeros(len(plain), bool)
    mark, thousands = _MARKS[decimal]
    text = _cleaned(values).fill_null("")
    valid = pc.match_substring_regex(text, _pattern(decimal))
    digits = pc.replace_substring_regex(pc.if_else(valid, text, None), f"[{thousands}{_SPACES}]", "")
    # An exponent keeps 33.4% the very same number as 0.334, which a division would not.
    digits = pc.replace_substring(pc.replace_substring(digits, mark, "."), "%", "e-2")
    blank = pc.is_in(pc.utf8_lower(text), pa.array(BLANKS))
    return np.asarray(digits.cast(pa.float64())), ~np.asarray(pc.or_(valid, blank))
