"""When the scored rows are from."""

import re

from evalsheet.results import Results

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"0[1-9]|1[0-2]", r"\d\d?"
_NAME, _PART = rf"(?:{'|'.join(_MONTHS)})[a-z]*", r"q[1-4]|h[12]"
_TIME = re.compile(
    "|".join(
        rf"(?<!\d){form}(?!\d)"
        for form in (
            rf"{_YEAR}[-/.]?(?:{_MONTH})(?:[-/.]?\d\d)?",
            rf"{_YEAR}\W*(?:{_PART})",
            rf"(?:{_PART})\W*(?:of |fy ?)?{_YEAR}",
            rf"(?:{_DAY}(?:st|nd|rd|th)? )?\b{_NAME}\W*(?:{_DAY}(?:st|nd|rd|th)?\W+)?{_YEAR}",
            _YEAR,
        )
    )
)


def period_of(results: Results) -> str | None:
    """In the card's own words, or else from the rows' dates."""
    last_date = results.setup.last_date
    return results.settings.data.evaluation.period or (last_date and f"to {last_date}")


def period_end(results: Results) -> str | None:
    """As 2026-03-31, so that it sorts. A month is taken to end on the 31st."""
    return results.setup.last_date or written_end(results.settings.data.evaluation.period)


def written_end(period: str | None) -> str | None:
    """The last of the days, months, quarters, halves or years that the text names."""
    return max(map(_last_day, _TIME.findall((period or "").lower())), default=None)


def _last_day(time: str) -> str:
    before, year, after = re.split(f"({_YEAR})", time, maxsplit=1)
    rest = f"{before} {after}"
    numbers = [int(number) for number in re.findall(_DAY, rest)]
    if named := re.search(_NAME, rest):
        numbers.insert(0, _MONTHS.index(named[0][:3]) + 1)
    elif part := re.search(_PART, rest):
        numbers[0] *= 3 if part[0].startswith("q") else 6
    month, day = [*numbers, *(12, 31)[len(numbers) :]]
    return f"{year}-{month:02}-{day:02}"
