"""Times and the event as a reader sees them, and what a column's name says of them."""

import re

from evalsheet.results import Results
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.wording.numbers import setting

END_OF_FOLLOW_UP = re.compile(
    r"death|died|dod|last|(?<![a-z])end|exit|event|censor|follow|relapse|churn", re.IGNORECASE
)
"""In the name of a column of dates."""
_UNIT = re.compile(r"(?<![a-z])(hour|day|week|month|year)s?(?![a-z])")


def unit_in(name: str) -> str | None:
    found = _UNIT.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return f"{found[1]}s" if found else None


def time_unit(results: Results[SurvivalCard]) -> str | None:
    return results.settings.time_unit or unit_in(results.settings.duration)


def span(results: Results[SurvivalCard], time: float) -> str:
    """Such as "365 days", or "time 365"."""
    unit = time_unit(results)
    return f"{setting(time)} {unit.removesuffix('s') if time == 1 else unit}" if unit else f"time {setting(time)}"


def within(results: Results[SurvivalCard], time: float) -> str:
    return f"{'within' if time_unit(results) else 'by'} {span(results, time)}"


def the_event(results: Results[SurvivalCard]) -> str:
    return results.settings.event or "the event"
