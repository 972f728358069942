"""Which way a grade is better, and whether a 1 is a pass or a fault."""

import re
from functools import partial
from typing import Literal, NamedTuple

from evalsheet.arrays import Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, quote
from evalsheet.reading.labels import as_text
from evalsheet.tasks.scores.card import ScoresCard

Mark = Literal["pass", "fault", "unnamed"]

_FAULT = re.compile(
    r"toxic.*|hallucinat.*|err|errors?|errored|fail(s|ed|ures?)?|wrong|incorrect|mistakes?|invalid|unsafe|harm|harmful.*"
    r"|biased|offensive|violat.*|leak(s|ed|age)?|jailbr.*|fabricat.*|crash(es|ed)?|timeouts?|defects?|unfaithful"
    r"|loss|latency|cost|wer|cer|mae|mse|rmse|perplexity|ppl"
)
_EITHER_WAY = re.compile(r"refus.*|abstain.*|abstention|blocked|flagged|rejected")
"""Refusing is a fault on a harmless request, and the right thing on a harmful one."""
_PASS = re.compile(r"pass(es|ed)?|correct(ness)?|acc|accuracy|match|em|solved|resolved|success(ful)?|ok|right")
_REVERSING = re.compile(r"not?|non|without|free|safe|fixed|detect.*|win|f1")
_VERDICTS = {"pass", "passed", "fail", "failed"}


class Direction(NamedTuple):
    better: Literal["higher", "lower"]
    mark: Mark
    """What a score of 1 is, where the scores are 0 and 1."""


def _says(name: str, kind: re.Pattern[str]) -> bool:
    return any(map(kind.fullmatch, re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())))


def names_a_fault(name: str) -> bool:
    return (_says(name, _FAULT) or _says(name, _EITHER_WAY)) and not (_says(name, _PASS) or _says(name, _REVERSING))


def read_direction(card: ScoresCard, columns: Columns, rows: Ints | None = None) -> Direction:
    """From all the rows, or from these."""
    assert card.score
    says = partial(_says, card.score)
    cells = columns.table.columns[card.score]
    grades = as_text(cells[:50] if rows is None else cells.take(rows[:50])).to_pylist()
    is_a_pass = says(_PASS) or (not card.values and any(grade.strip().casefold() in _VERDICTS for grade in grades))
    if is_a_pass or not names_a_fault(card.score):
        if card.better == "lower":
            return Direction("lower", "fault")
        return Direction("higher", "pass" if is_a_pass else "unnamed")
    # The card's `values` may have turned the fault into a merit.
    is_in_doubt = not card.better and (says(_EITHER_WAY) or card.values)
    if is_in_doubt and (card.compare or card.baseline.column or card.baseline.value is not None):
        cause = f"a high score in {quote(card.score)} could be good or bad, and the comparison turns on which."
        raise InputError(columns.source.problem(("score",), cause, "Add `better: lower` or `better: higher`."))
    return Direction(card.better or "lower", "fault")
