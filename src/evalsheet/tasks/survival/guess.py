"""A length of follow-up and how it ended, beside a risk or a score."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.durations import durations_in, is_follow_up, is_status
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys, named
from evalsheet.guessing.pairs import precedence
from evalsheet.guessing.survey import Column, Survey
from evalsheet.metrics.ranking import distinct_scores
from evalsheet.tasks.survival.concordance import concordance
from evalsheet.tasks.survival.questions import NAMED_FOR_SURVIVAL
from evalsheet.tasks.survival.status import CENSORED, could_be_an_ending, plain_endings, usual_ending
from evalsheet.tasks.survival.words import END_OF_FOLLOW_UP, unit_in

EVIDENCE = 7
"""More than any truth and prediction have, since reading censored rows as outcomes would mislead."""
IN_DOUBT, BESIDE_A_TRUTH = 5, 4
_OUTPUT = "risk risks hazard lp linear prognostic surv survival cif"
_DAYS = {"hours": 1 / 24, "days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}
_TIME = re.compile(
    r"(\d+(?:\.\d+)?)[_ -]?(h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?|ks?)?|m(?:onths?|os?)?|y(?:ears?|rs?)?)?(?![a-z\d])"
)
_NO_EVENT = "The file does not show which it is"


def guess(file: Survey) -> Iterator[Guess]:
    for duration in durations_in(file):
        statuses = [column for column in file.columns if is_status(column, duration)]
        # A file may have several endpoints, such as `os_months` with `os_event` and `pfs_months` with `pfs_event`.
        for status in [column for column in statuses if column.words & duration.words] or statuses:
            rest = file.without([*durations_in(file), *statuses])
            outputs = sorted(filter(_is_output, rest.columns), key=precedence)
            if outputs and any(map(could_be_an_ending, status.levels)):
                found = _reading(file, duration, status, outputs)
                # A loan's `duration` and its account's `status` may be two features beside the truth.
                has_truth = any(names.as_truth(column) > 1 or names.is_event(column) for column in rest.columns)
                is_unclear = status.is_yes_or_no and status.is_named("outcome") and not is_follow_up(duration)
                yield replace(found, evidence=BESIDE_A_TRUTH if has_truth else IN_DOUBT if is_unclear else EVIDENCE)


def _is_output(column: Column) -> bool:
    is_named = names.as_output(column) == 2 or column.is_named(_OUTPUT)
    return is_named and column.is_numeric and len(column.levels) > 2 and not column.is_named("id")


def _reading(file: Survey, duration: Column, status: Column, outputs: list[Column]) -> Guess:
    endings = plain_endings(status.name, status.levels)
    keys: Keys = {"task": "survival"} | named(duration=duration, status=status) | _status_keys(status, endings)
    own = [column for column in outputs if not column.is_named(names.RIVAL)] or outputs
    chances = [column for column in own if column.is_probability]
    timed: dict[float | int, Column] = {}
    for column in chances:
        if time := _horizon(column, duration):
            timed.setdefault(time, column)
    lead = timed[max(timed)] if timed else own[0]
    is_backwards = endings is not None and _c_index(duration, status, endings, lead) < 0.5
    suggestions: Keys = {}
    if timed:
        keys["horizons"] = {time: column.name for time, column in sorted(timed.items())}
        if is_backwards and NAMED_FOR_SURVIVAL.search(lead.name):
            keys["chance_of"] = "survival"
        elif is_backwards or NAMED_FOR_SURVIVAL.search(lead.name):
            keys["chance_of"] = Choice(["survival", "event"], "The risks may be chances of going without the event")
    else:
        keys["score"] = lead.name
        if is_backwards:
            keys["higher_means"] = Choice(["later", "sooner"], "Higher scores go with later events here")
        if lead.is_probability:
            suggestions["horizons"] = {"TIME": lead.name}
    others = [column for column in outputs if column is not lead and column not in timed.values()]
    time = max(timed, default=None)
    rivals = [
        column for column in others if not timed or (column.is_probability and _horizon(column, duration) == time)
    ]
    if sure := [column.name for column in rivals if column.is_named(f"{names.RIVAL} {names.MODEL}")]:
        keys["compare"] = sure
    elif rivals:
        suggestions["compare"] = [column.name for column in rivals]
    of_outcomes = [c for c in file.columns if is_status(c, duration) or (c.is_date and END_OF_FOLLOW_UP.search(c.name))]
    return Guess(EVIDENCE, keys, status, lead, [*durations_in(file), *of_outcomes, *outputs], suggestions)


def _status_keys(status: Column, endings: dict[str, int] | None) -> Keys:
    if endings is not None:
        return {}
    spellings = sorted(status.spellings.values(), reverse=len(status.levels) == 2)
    if len(spellings) > 2:
        spellings = [each for each in spellings if usual_ending(each.casefold()) != CENSORED]
    keys: Keys = {"positive": Choice(spellings, _NO_EVENT)}
    if len(status.levels) > 2:
        why = "List those that rule the event out. Any that do not, if more than one is left, go under `censored`"
        keys["competing"] = Choice([*reversed(keys["positive"].candidates), None], why)
    return keys


def _horizon(column: Column, duration: Column) -> float | int | None:
    """The time in a name such as `risk_5y`, in the duration's unit, if both units are known or plainly the same."""
    if not (found := _TIME.search(column.name.lower())):
        return None
    time, unit, longest = float(found[1]), unit_in(duration.name), float(np.nanmax(duration.numbers))
    if found[2] and unit:
        time *= _DAYS[_UNITS[found[2][0]]] / _DAYS[unit]
        time = round(time, 0 if time > 100 else 2)
    # With a unit that is unknown, the follow-up must be of the horizon's size. `model_2` counts models.
    elif not longest / 5 <= time <= longest or not (found[2] or column.is_named(f"{_OUTPUT} at t")):
        return None
    return int(time) if time.is_integer() else time


def _c_index(duration: Column, status: Column, endings: dict[str, int], output: Column) -> float:
    known = status.filled & np.isfinite(duration.numbers) & np.isfinite(output.numbers)
    if not known.any():
        return 0.5
    ends = np.array([endings[label] for label in status.labels[known]])
    ranks, steps = (distinct_scores(column.numbers[known])[1] for column in (output, duration))
    return float(concordance(ranks, steps, ends, np.ones(len(ends))).estimate)


GUESSER = Guesser(
    guess,
    meanings={
        "duration": "the time to the event, or to when the case was last seen",
        "status": "which of those it was",
        "positive": "the status that is the event",
        "competing": "the statuses after which the event can no longer happen",
        "horizons": "each time, in the unit of the duration, with the risks of the event by then",
        "chance_of": "whether those columns are the chance of the event, or of survival without it",
        "higher_means": "whether a higher score means a sooner or a later event",
    },
    examples=("event: relapse", "time_unit: days", "threshold: 0.2"),
)
