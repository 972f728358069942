"""How each case's follow-up ended: with the event, with a competing one, or with neither."""

import re
from collections.abc import Collection

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, quote, quote_all, suggest
from evalsheet.reading.labels import NO, YES, meaning
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.survival.card import SurvivalCard

CENSORED, EVENT, COMPETING, BLANK = range(4)
MOST_STATUSES = 30
_KEYS = {EVENT: "positive", CENSORED: "censored", COMPETING: "competing"}
_NOT_YET = re.compile(
    r"0|(right.?)?censored|alive|well|living|lost( to follow.?up)?|no.?event|event.?free|active|disease.?free"
)
_HAPPENED = re.compile(
    r"1|event|dead|died|death|deceased|relapsed?|recurred|recurrence|progressed|progression|failed|failure|churned"
    r"|default(ed)?"
)
_NAMED_FOR_THE_OPPOSITE = re.compile(r"cens|cnsr|alive|living|surviv(ed|or)|active|retained|free$", re.IGNORECASE)
_FEW_VALUES = "A status has a few values, such as 1 for the event and 0 for censored."


def plain_endings(column: str, statuses: Collection[str]) -> dict[str, int] | None:
    """By each status's meaning, if nobody could read them another way. Under `censored`, a 1 is used for either."""
    endings = {status: usual_ending(status) for status in statuses}
    are_flags = set(statuses) <= {YES, NO}
    if BLANK in endings.values() or [*endings.values()].count(EVENT) > 1:
        return None
    return None if are_flags and _NAMED_FOR_THE_OPPOSITE.search(column) else endings


def could_be_an_ending(status: str) -> bool:
    """Unlike the `ok` or the 200 in a log of requests."""
    return usual_ending(status) != BLANK or len(status) == 1


def usual_ending(status: str) -> int:
    word = re.sub(r"^\d:", "", status)  # As in 1:DECEASED.
    if word.startswith("competing"):
        return COMPETING
    return CENSORED if _NOT_YET.fullmatch(word) else EVENT if _HAPPENED.fullmatch(word) else BLANK


def read_status(card: SurvivalCard, columns: Columns) -> tuple[Ints, list[str]]:
    """Each row's ending, and the statuses that are the event."""
    labels = columns.labels(card.status, _FEW_VALUES)
    listed = {meaning(status): ending for ending, key in _KEYS.items() for status in getattr(card, key)}
    found = {key: name for name in labels.names if (key := meaning(name)) in listed or key not in BLANKS}
    if len(found) > MOST_STATUSES:
        cause = f"{quote(card.status)} has {len(found):,} different values."
        raise InputError(columns.source.problem(("status",), cause, _FEW_VALUES))
    endings = _settle(card, columns, found, listed)
    of_rows = np.array([endings.get(meaning(name), BLANK) for name in labels.names], np.int8)[labels.codes]
    columns.require(card.status, of_rows == BLANK)
    return of_rows, [name for key, name in found.items() if endings[key] == EVENT]


def _settle(card: SurvivalCard, columns: Columns, found: dict[str, str], listed: dict[str, int]) -> dict[str, int]:
    names = quote_all(found.values())
    for key in _KEYS.values():
        if (statuses := getattr(card, key)) and not any(meaning(status) in found for status in statuses):
            cause = f"`{key}` is {quote_all(statuses)}, but the statuses are {names}."
            raise InputError(columns.source.problem((key,), cause, suggest(statuses[0], found.values())))
    left = [status for status in found if status not in listed]
    if card.positive and not card.censored and _can_be_censored(left, has_two=len(found) == 2):
        return listed | dict.fromkeys(left, CENSORED)
    if card.censored and not card.positive and len(left) == 1:
        return listed | {left[0]: EVENT}
    if not card.positive and (plain := plain_endings(card.status, left)) is not None:
        return listed | plain
    if not card.positive:
        cause = f"the statuses in {quote(card.status)} are {names}, and the card does not say which is the event."
        fix = f"Name it, as in `positive: {found[left[-1]]}`. R's survival package reads 1 and 2 as censored and event."
        if set(found) != {"1", "2"}:
            fix = "Name it under `positive`. If more than one is left, list them under `censored` or `competing`."
        raise InputError(columns.source.problem(("status",), cause, fix))
    if left:
        cause = f"the card does not say what the status {quote_all(found[status] for status in left)} means."
        fix = (
            "List each under `censored` if the event could still happen unseen, under `competing` if it no longer "
            "can, or under `positive` if it counts as the event."
        )
        raise InputError(columns.source.problem(("status",), cause, fix))
    return listed


def _can_be_censored(statuses: list[str], *, has_two: bool) -> bool:
    """Beside "relapse", "dead" is no censoring, though it is all that is left."""
    if all(usual_ending(status) == CENSORED for status in statuses):
        return True
    return len(statuses) == 1 and (usual_ending(statuses[0]) == BLANK or (has_two and statuses == [YES]))
