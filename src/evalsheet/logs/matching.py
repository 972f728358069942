"""A rival's samples, row for row with the model's."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.logs.choosing import Graded, Wishes, read_task
from evalsheet.logs.runs import EPOCH, ITEM, QUESTION, Run, Samples
from evalsheet.reading.keys import NONE
from evalsheet.wording.numbers import count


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


def side_by_side(models: list[Graded], may_lack: bool) -> list[Samples]:
    """Of one task, the model's scored samples and then each rival's. An item that a rival lacks is NaN there."""
    ours, *rivals = (each.samples.scored(each.score) for each in models)
    if not rivals and not ours.scores[models[0].score].is_reduced:
        return [ours]
    rivals = [_renumbered(ours, theirs) for theirs in rivals]
    matches = [_rows_in(ours, theirs) for theirs in rivals]
    is_epoch_for_epoch = all(
        np.array_equal(rows != NONE, _shares_items(ours, theirs))
        and np.count_nonzero(rows != NONE) == np.count_nonzero(_shares_items(theirs, ours))
        for theirs, rows in zip(rivals, matches, strict=True)
    )
    # With other numbers of epochs, or epochs lost to errors, only the items' means can be paired.
    if ours.scores[models[0].score].is_reduced or not is_epoch_for_epoch:
        ours, *rivals = (_one_row_each(samples) for samples in (ours, *rivals))
        matches = [_rows_in(ours, theirs) for theirs in rivals]
    return [ours, *(_matched(ours, *each, may_lack) for each in zip(rivals, matches, models[1:], strict=True))]


def _one_row_each(samples: Samples) -> Samples:
    items = samples.by_item()
    return replace(items, columns=items.columns | {EPOCH: np.ones(len(items), np.int64)})


def _shares_items(one: Samples, other: Samples) -> list[bool]:
    items = set(other.columns[ITEM])
    return [item in items for item in one.columns[ITEM]]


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
    our_keys, their_keys = (zip(s.columns[ITEM], s.columns[EPOCH].tolist(), strict=True) for s in (ours, theirs))
    row_of = {key: row for row, key in enumerate(their_keys)}
    return np.array([row_of.get(key, NONE) for key in our_keys], np.int64)


def _matched(ours: Samples, theirs: Samples, rows: Ints, rival: Graded, may_lack: bool) -> Samples:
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
    scores = {name: np.where(is_matched, theirs.columns[name][rows], np.nan) for name in theirs.scores}
    labels = {name: values for name, values in ours.columns.items() if name not in ours.scores}
    return replace(theirs, columns=labels | scores)
