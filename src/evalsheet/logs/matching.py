"""A rival's samples, row for row with the model's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.logs.choosing import Graded, Wishes, read_task
from evalsheet.logs.runs import EPOCH, ITEM, QUESTION, Run, Samples
from evalsheet.reading.keys import NONE
from evalsheet.wording.numbers import count


class Paired(NamedTuple):
    """One task."""

    ours: Samples
    """Those that have a score."""
    rivals: list[dict[str, Floats]]
    """Each one's scores for the same rows, with NaN for an item that it lacks."""
    is_shared: Bools
    """The rows that every model has."""


def read_rival(runs: list[Run], ours: list[Graded], wishes: Wishes, score: str | None, place: str) -> list[Graded]:
    """The same tasks, under the same filters. Any others that it ran are never read."""
    found = [read_task(runs, each.benchmark, each.task, [each.filter], wishes, each.run) for each in ours]
    if lacking := [each for each, theirs in zip(ours, found, strict=True) if not theirs]:
        cause = f"the rival has no samples of {quote_all(each.task for each in lacking)}."
        shared = {each.benchmark: None for each in ours if all(each.benchmark != other.benchmark for other in lacking)}
        fix = f" Or keep what both have, with `where: {{benchmark: [{', '.join(shared)}]}}`." if shared else ""
        raise InputError(Problem(place, cause, f"Run it on the same tasks.{fix}"))
    theirs = [replace(other, score=score or each.score) for each, other in zip(ours, filter(None, found), strict=True)]
    for each, other in zip(ours, theirs, strict=True):
        if other.score not in (scores := other.shards[0][1].scores):
            cause = f"the rival has no score {quote(other.score)} in {quote(each.task)}, only {quote_all(scores)}."
            raise InputError(Problem(str(other.run.path), cause, "Choose a `score` that every model has."))
    return theirs


def side_by_side(models: list[Graded], may_lack: bool) -> Paired:
    """From the model and then each rival, on one task."""
    ours, *rivals = (each.samples.scored(each.score) for each in models)
    rivals = [_renumbered(ours, theirs) for theirs in rivals]
    # With other numbers of epochs, or epochs lost to errors, only the items' means can be paired.
    if ours.scores[models[0].score].is_reduced or not all(_have_same_epochs(ours, theirs) for theirs in rivals):
        ours, *rivals = (samples.by_item() for samples in (ours, *rivals))
    scores, is_shared = [], np.ones(len(ours), bool)
    for theirs, rival in zip(rivals, models[1:], strict=True):
        rows = _rows_in(ours, theirs)
        _require_same_items(ours, theirs, rows, rival, may_lack)
        scores.append({name: np.where(rows == NONE, np.nan, theirs.columns[name][rows]) for name in theirs.scores})
        is_shared &= rows != NONE
    return Paired(ours, scores, is_shared)


def _have_same_epochs(ours: Samples, theirs: Samples) -> bool:
    """On the items that both have."""
    if np.ptp(np.concatenate([ours.columns[EPOCH], theirs.columns[EPOCH]])) == 0:
        return True
    shared = set(ours.columns[ITEM]) & set(theirs.columns[ITEM])
    return not any(item in shared for item, _ in set(_keys(ours)) ^ set(_keys(theirs)))


def _keys(samples: Samples) -> Iterator[tuple[str, int]]:
    return zip(samples.columns[ITEM], samples.columns[EPOCH].tolist(), strict=True)


def _renumbered(ours: Samples, theirs: Samples) -> Samples:
    """A shuffled dataset numbers the same questions differently. Where each question is distinct, it is its own id."""
    our_questions, their_questions = (
        dict(zip(s.columns[ITEM], s.columns[QUESTION], strict=True)) for s in (ours, theirs)
    )
    if our_questions.items() <= their_questions.items():
        return theirs
    item_of, asked = {question: item for item, question in our_questions.items()}, set(their_questions.values())
    if len(item_of) < len(our_questions) or len(asked) < len(their_questions) or not item_of.keys() <= asked:
        return theirs
    items = [item_of.get(question, question) for question in theirs.columns[QUESTION]]
    return replace(theirs, columns=theirs.columns | {ITEM: np.array(items, object)})


def _rows_in(ours: Samples, theirs: Samples) -> Ints:
    row_of = {key: row for row, key in enumerate(_keys(theirs))}
    return np.array([row_of.get(key, NONE) for key in _keys(ours)], np.int64)


def _require_same_items(ours: Samples, theirs: Samples, rows: Ints, rival: Graded, may_lack: bool) -> None:
    place, is_matched = str(rival.run.path), rows != NONE
    among = f"of the model's {count(ours.item_count, 'item')} in {quote(rival.task)}"
    if not is_matched.any() or not (may_lack or is_matched.all()):
        cause = f"the rival has no score for {len(set(ours.columns[ITEM][~is_matched])):,} {among}."
        fix = " Or add `missing: drop`, to score every model on the items that all have." if is_matched.any() else ""
        raise InputError(Problem(place, cause, f"Run it on the same items.{fix}"))
    if (differs := is_matched & (ours.columns[QUESTION] != theirs.columns[QUESTION][rows])).any():
        cause = f"for {len(set(ours.columns[ITEM][differs])):,} {among}, the rival was set another question."
        fix = "Run both models on the same version and split of the task, or leave it out with `where`."
        raise InputError(Problem(place, cause, fix))
