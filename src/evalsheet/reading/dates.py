"""Text to points in time. A column has one spelling, which pandas reads."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Floats, Ints
from evalsheet.card.protocol import DateOrder
from evalsheet.reading.labels import as_text
from evalsheet.reading.numbers import BLANKS

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|ust|tember|ober|ember|e|y|t)?"
_YEAR = r"(?:1[89]|2[01])\d\d"
_LOOKS_LIKE_A_DATE = re.compile(
    rf"{_YEAR}[-/]\d\d?\b|{_YEAR}\.\d\d?\.\d|\d\d?([-/.])\d\d?\1\d\d|{_YEAR}[01]\d[0-3]\d$|\d\d?[-/]{_YEAR}$"
    rf"|{_YEAR}\W?[qwm]\d|q[1-4]\W?{_YEAR}|(?:\w+,? )?(?:\d{{1,4}}\w?\w?\W?)?{_MONTH}\W*\d|{_YEAR}\W{_MONTH}"
)
_ISO = r"^\d{4}-\d\d-\d\d([T ][\d:.]+ ?(Z|[-+][\d:]+)?)?$"
_DATE_AND_CLOCK = r"(?s)^(?P<date>.*?)(?:[t ]+(?P<clock>\d+:[\d:.]+) *(?P<half>[ap]?)\.?m?\.? *(?:z|utc|gmt)?)?$"
_TIDY = {
    # A spreadsheet writes March 2024 as Mar-24. With a space, the number could as well be a day.
    r"^([a-z]+)-(\d\d)$": r"\1'\2",
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)|[-/.,]": r"\1 ",
    _MONTH: r" \1 ",
    r"^(q\d) *(\d{4})$": r"\2\1",
    **{f"q{quarter}$": f"m{3 * quarter - 2}" for quarter in (1, 2, 3, 4)},
    r"^(\d{4}) *([mw]\d+)$": r"\1 \2 1",
    r"^(\d{4})(\d\d)(\d\d)$": r"\1 \2 \3",
}
_FORMATS = "%Y %m %d|%Y %m|%m %Y|%d %b %Y|%b %d %Y|%Y %b %d|%d %b %y|%b %Y|%Y %b|%b '%y|%Y m%m %d|%G w%V %u"
_BY_ORDER = {"day_first": "%d %m %Y|%d %m %y", "month_first": "%m %d %Y|%m %d %y", "year_first": "%y %m %d"}
_DAY = 86_400e6


def look_like_dates(values: list[str]) -> bool:
    filled = [text for value in values if (text := value.strip().lower()) not in BLANKS]
    return bool(filled) and sum(bool(_LOOKS_LIKE_A_DATE.match(text)) for text in filled) >= 0.8 * len(filled)


def read_dates(values: pa.ChunkedArray, order: DateOrder | None) -> list[tuple[Floats, Floats]]:
    """Days since 1970, in UTC and by the local clock, or NaN. Dates like 03/04/2024 may have several readings."""
    texts, rows = _distinct(as_text(values).combine_chunks())
    if pc.mean(pc.match_substring_regex(texts[:100], _ISO)).as_py() < 0.5:
        return [(days := reading[rows] / _DAY, days) for reading in _spelt_out(pc.utf8_lower(texts), order)]
    has_offset = pc.match_substring_regex(pc.utf8_slice_codeunits(texts, len("2024-03-25T")), "[-+]")
    local = pc.if_else(has_offset, pc.utf8_rtrim(pc.utf8_rtrim(texts, "0123456789:"), "+- "), texts)
    days = _parse(texts, "ISO8601")[rows] / _DAY
    return [(days, _parse(local, "ISO8601")[rows] / _DAY if pc.any(has_offset).as_py() else days)]


def _spelt_out(texts: pa.Array, order: DateOrder | None) -> list[Floats]:
    """For each order of day and month that could be meant, the reading by the format that fits the most dates."""
    dates, clocks, halves = pc.extract_regex(texts, _DATE_AND_CLOCK).flatten()
    clock = _parse(pc.utf8_rtrim(pc.binary_join_element_wise("1970-01-01", clocks, " "), " "), "ISO8601")
    clock = np.where(pc.equal(halves, ""), clock, clock % (_DAY / 2) + np.asarray(pc.equal(halves, "p")) * _DAY / 2)
    dates, rows = _distinct(dates)
    # Dates with dots are not written month first anywhere.
    order = order or ("day_first" if pc.any(pc.match_substring_regex(dates, r"^\d\d?\.\d\d?\.")).as_py() else None)
    for pattern, replacement in _TIDY.items():
        dates = pc.utf8_trim_whitespace(pc.replace_substring_regex(dates, pattern, replacement))
    plain = [_parse(dates, form) for form in _FORMATS.split("|")]
    orders = {each: forms.split("|") for each, forms in _BY_ORDER.items() if order in (None, each)}
    readings = {each: min(*plain, *(_parse(dates, form) for form in orders[each]), key=_unread) for each in orders}
    best = {each: days for each, days in readings.items() if _unread(days) == min(map(_unread, readings.values()))}
    # Nearly any 23/10/11 could start with its year. That is worth asking only if it gathers the dates far closer.
    spans = {each: np.fmax.reduce(days) - np.fmin.reduce(days) for each, days in best.items()}
    if len(best) > 1 and 3 * spans.get("year_first", 0) >= max(spans.values()):
        best.pop("year_first", None)
    return [days[rows] + clock for days in {days.tobytes(): days for days in best.values()}.values()]


def _distinct(texts: pa.Array) -> tuple[pa.Array, Ints]:
    encoded = texts.dictionary_encode()
    return pc.utf8_trim_whitespace(encoded.dictionary), np.asarray(encoded.indices)


def _unread(moments: Floats) -> int:
    return int(np.isnan(moments).sum())


def _parse(texts: pa.Array, form: str) -> Floats:
    """In microseconds, so that a date and its clock add up exactly."""
    moments = pd.to_datetime(texts.to_pandas(), format=form, utc=True, errors="coerce").dt.tz_localize(None)
    return np.asarray((moments.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "us"))
