"""Text to points in time, in the usual spellings of dates, months, quarters and weeks."""

import re
from typing import TYPE_CHECKING, get_args

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Floats
from evalsheet.card.protocol import DateOrder
from evalsheet.data.labels import as_text
from evalsheet.data.numbers import BLANKS

if TYPE_CHECKING:
    import pandas as pd

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_REST_OF_MONTH = "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_YEAR = r"(?:1[89]|2[01])\d\d"
_LOOKS_LIKE_A_DATE = re.compile(
    rf"{_YEAR}[-/]\d\d?\b|{_YEAR}\.\d\d?\.\d|\d\d?([-/.])\d\d?\1\d\d|{_YEAR}[01]\d[0-3]\d$|\d\d?[-/]{_YEAR}$"
    rf"|{_YEAR}\W?[qwm]\d|q[1-4]\W?{_YEAR}|(?:\w+,? )?(?:\d{{1,4}}\w?\w?\W?)?{_MONTH}{_REST_OF_MONTH}\W*\d"
    rf"|{_YEAR}\W{_MONTH}",
    re.IGNORECASE,
)
_CLOCK = r"[t ]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? *([ap])?\.?m?\.?(?: *(?:z|utc|gmt))?$"
_REWRITES = {
    # A spreadsheet writes March 2024 as Mar-24. With a space, the number could as well be a day.
    rf"^({_MONTH})-(\d\d)$": r"\1 y\2",
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*": "",
    rf"({_MONTH}){_REST_OF_MONTH}": r" \1 ",
    r"(\d)(?:st|nd|rd|th)": r"\1",
    r"[-/., ]+": " ",
    r"^ | $": "",
    r"^(q\d) ?(\d{4})$": r"\2\1",
    **{rf" ?q{quarter}$": f" {3 * quarter - 2}" for quarter in (1, 2, 3, 4)},
    r"^(\d{4}) ?m(\d+)$": r"\1 \2",
    r"^(\d{4}) ?w(\d+)$": r"\1 week \2 1",
    r"^(\d{4})(\d\d)(\d\d)$": r"\1 \2 \3",
}
_FORMATS = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %Y", "%Y %b", "%b y%y")
_WEEKS = "%G week %V %u"
_BY_ORDER = {
    "day_first": ("%d %m %Y", "%d %m %y"),
    "month_first": ("%m %d %Y", "%m %d %y"),
    "year_first": ("%y %m %d",),
}


def look_like_dates(values: list[str]) -> bool:
    filled = [text for value in values if (text := value.strip()).lower() not in BLANKS]
    return bool(filled) and sum(bool(_LOOKS_LIKE_A_DATE.match(text)) for text in filled) >= 0.8 * len(filled)


def read_dates(values: pa.ChunkedArray, order: DateOrder | None) -> list[Floats]:
    """Days since 1970, with NaN for what is not a date. There are several readings if each date is like 03/04/2024."""
    import pandas as pd

    encoded = as_text(values).combine_chunks().dictionary_encode()
    texts = pd.Series(encoded.dictionary.to_pandas()).str.strip()
    days = _days(texts.where(texts.str.match(r"\d{4}-\d\d-\d\d")), "ISO8601")
    rest = np.isnan(days)
    others = texts[rest].str.lower()
    # Dates with dots are not written month first anywhere.
    dotted = others.str.match(r"\d\d?\.\d\d?\.").any()
    orders = (order,) if order else ("day_first",) if dotted else get_args(DateOrder)
    readings = {}
    for each, spelt in zip(orders, _spelt_out(others, orders), strict=True):
        days[rest] = spelt
        readings[each] = days.copy()
    most = max(np.isfinite(reading).sum() for reading in readings.values())
    best = {each: reading for each, reading in readings.items() if np.isfinite(reading).sum() == most}
    # Nearly any 23/10/11 could start with its year. That is worth asking only if it gathers the dates far closer.
    spans = {each: np.ptp(reading[np.isfinite(reading)]) if most else 0 for each, reading in best.items()}
    if len(best) > 1 and 3 * spans.get("year_first", 0) >= max(spans.values()):
        best.pop("year_first", None)
    first, *second = best.values()
    differing = [reading for reading in second if not np.array_equal(reading, first, equal_nan=True)]
    return [reading[np.asarray(encoded.indices)] for reading in (first, *differing)]


def _spelt_out(texts: "pd.Series[str]", orders: tuple[str, ...]) -> list[Floats]:
    """One reading for each order of day and month."""
    clock = texts.str.extract(_CLOCK)
    hours, minutes, seconds = (clock[part].astype(float).fillna(0).to_numpy() for part in range(3))
    hours = np.where(clock[3].isna(), hours, hours % 12 + 12 * clock[3].isin(["p"]).to_numpy())
    # Many times share a date, and each date is read once.
    distinct = texts.str.replace(_CLOCK, "", regex=True).astype("category").cat
    codes, dates = distinct.codes.to_numpy(), distinct.categories.to_series().astype(str)
    for pattern, replacement in _REWRITES.items():
        dates = dates.str.replace(pattern, replacement, regex=True)
    plain = [_days(dates, form) for form in (*_FORMATS, _WEEKS)]
    readings = (np.fmin.reduce([*plain, *(_days(dates, form) for form in _BY_ORDER[order])]) for order in orders)
    return [reading[codes] + (hours + (minutes + seconds / 60) / 60) / 24 for reading in readings]


def _days(texts: "pd.Series[str]", form: str) -> Floats:
    import pandas as pd

    moments = pd.to_datetime(texts, format=form, utc=True, errors="coerce").dt.tz_localize(None).to_numpy()
    return np.asarray((moments.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D"))
