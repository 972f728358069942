"""Checks that the test rows were out of the model's sight: by id, by cluster and in time."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from evalsheet.analysis.periods import timeline_in_force
from evalsheet.analysis.repeats import repetitions
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.merged import count_rows
from evalsheet.dataset.timeline import Timeline
from evalsheet.reading.keys import NONE, combine, repeated, repeats
from evalsheet.results import Check
from evalsheet.wording.numbers import count

HELD_OUT = partial(Check, key="held_out", item="No test row was used in training or tuning")
CLUSTERS_APART = partial(Check, key="clusters_apart", item="No cluster is on both sides of the split")
LATER = partial(Check, key="later", item="The test rows are later than the training rows")


def leaks(study: Study[Any, Any]) -> Iterator[Check]:
    card, dataset = study.card, study.dataset
    later = _later(study)
    is_in_time = later.status == "checked" and bool(later.holds)
    built = np.concatenate([np.arange(0), *(part.index for part in (dataset.training, dataset.validation) if part)])
    tested = np.delete(np.arange(len(dataset.order)), built)
    roles = " or ".join(
        role for role, part in (("training", dataset.training), ("validation", dataset.validation)) if part
    )
    ids, key = dataset.ids, f"value of “{card.id_name}”"
    # The same sites or series are expected on both sides of a split in time. An id that repeats names such a one.
    if ids is not None and is_in_time and repeats(ids[: dataset.scored]) and (timeline := timeline_in_force(study)):
        ids = np.where(ids == NONE, NONE, combine(ids, timeline.steps()))
        key = f"pair of “{card.id_name}” and “{timeline.column}”"
    sides = {"test": tested, roles: built}
    yield _held_out(study, _unless_untrained(dataset, _overlap(dataset, key, ids, sides, dataset.dropped_ids)))
    if dataset.training and dataset.validation:
        parts = {"validation": dataset.validation.index, "training": dataset.training.index}
        if found := _overlap(dataset, key, ids, parts):
            yield Check(key="validation_apart", item="No validation row was used in training", **found)
    if card.cluster and dataset.clusters and not is_in_time:
        key = f"value of “{card.cluster}”"
        found = _unless_untrained(dataset, _overlap(dataset, key, dataset.clusters.codes, sides))
        if found := found or _across_folds(study, key):
            yield CLUSTERS_APART(**found)
    yield later


def _unless_untrained(dataset: Dataset, overlap: dict[str, Any]) -> dict[str, Any]:
    """Validation rows alone can show a leak, but not that there is none."""
    return overlap if dataset.training or not overlap.get("holds") else {}


def _held_out(study: Study[Any, Any], overlap: dict[str, Any]) -> Check:
    card, dataset = study.card, study.dataset
    if overlap:
        return HELD_OUT(**overlap)
    if column := card.split.column if card.split else card.fold:
        lacks = "the training rows, of every fold and run" if dataset.runs or dataset.folds else "the training rows"
        return HELD_OUT(
            status="declared",
            holds=True,
            detail=f"Column “{column}” says so. A check needs {lacks}, and an id on every row.",
        )
    return HELD_OUT(status="unknown", detail="The card names no split column.")


def _repetition_of_row(dataset: Dataset) -> Ints:
    """Each fold of each run has a split of its own."""
    codes = [labels.codes.astype(np.int64) for labels in (dataset.runs, dataset.folds) if labels]
    return combine(np.zeros(len(dataset.order), np.int64), *codes)


def _overlap(
    dataset: Dataset, key: str, keys: Ints | None, sides: dict[str, Ints], also: Ints | None = None
) -> dict[str, Any]:
    """A check's fields for whether two sets of rows share a key, in one fold of one run. Empty if that is unknown."""
    (first, ours), (second, theirs) = sides.items()
    if keys is None or not len(theirs):
        return {}
    repetition = _repetition_of_row(dataset)
    # Rows that name no fold belong to all of them.
    has_own = np.isin(repetition[ours], repetition[theirs])
    placed = combine(keys, repetition) if has_own.any() else keys
    in_both = np.isin(placed[ours], placed[theirs]) | np.isin(keys[ours], [] if also is None else also)
    shared = len(np.unique(keys[ours[in_both & (keys[ours] != NONE)]]))
    is_partial = (keys[np.append(ours, theirs)] == NONE).any() or has_own.any() != has_own.all()
    if is_partial and not shared:
        return {}
    return _verdict(shared, key, f"both the {first} rows and the {second} rows")


def _across_folds(study: Study[Any, Any], key: str) -> dict[str, Any]:
    dataset = study.dataset
    if not dataset.folds or not dataset.clusters or not np.ptp(dataset.folds.codes[: dataset.scored]):
        return {}
    clusters, fold = (codes[: dataset.scored] for codes in (dataset.clusters.codes, _repetition_of_row(dataset)))
    in_a_run = combine(clusters, dataset.runs.codes[: dataset.scored]) if dataset.runs else clusters
    first = np.unique(combine(in_a_run, fold), return_index=True)[1]
    return _verdict(len(np.unique(clusters[first[repeated(in_a_run[first])]])), key, "more than one fold")


def _verdict(shared: int, key: str, where: str) -> dict[str, Any]:
    """`key` is a phrase such as "value of “id”"."""
    noun, of_what = key.split(" ", 1)
    subject = f"{count(shared, noun)} {of_what}" if shared else f"No {key}"
    return {
        "status": "checked",
        "holds": not shared,
        "detail": f"{subject} {'are' if shared > 1 else 'is'} in {where}.",
    }


def _later(study: Study[Any, Any]) -> Check:
    card, dataset, timeline = study.card, study.dataset, timeline_in_force(study)
    if not timeline:
        if card.time:
            return LATER(
                status="declared",
                holds=True,
                detail="It does not apply: the card says that the rows have no order in time.",
            )
        return LATER(status="unknown", detail="It matters only for rows in time order. The card names no time column.")
    times = timeline.values
    if dataset.training and np.isfinite(times[dataset.training.index]).any():
        return _after_training(dataset, dataset.training.index, timeline)
    if (
        card.fold
        and dataset.folds
        and len(parts := repetitions(study, {card.run: dataset.runs, card.fold: dataset.folds})) > 1
    ):
        faults = (
            _fault_in_folds({part.slice[card.fold]: times[part.index] for part in in_a_run})
            for _, in_a_run in groupby(parts, lambda part: part.slice.get(card.run or ""))
        )
        fault = next(filter(None, faults), None)
        detail = fault or f"The folds move forward in “{timeline.column}”. What each was trained on is not in the file."
        return LATER(item="The folds move forward in time", status="checked", holds=not fault, detail=detail)
    return LATER(status="unknown", detail="The file has no training rows to set the test rows against.")


def _after_training(dataset: Dataset, training: Ints, timeline: Timeline) -> Check:
    times, repetition, column = timeline.values, _repetition_of_row(dataset), f"“{timeline.column}”"
    latest = np.full(repetition.max() + 1, np.nan)
    np.fmax.at(latest, repetition[training], times[training])
    own = latest[repetition[: dataset.scored]]
    ahead = times[: dataset.scored] - (own if np.isfinite(own).any() else np.nanmax(latest))
    if early := count_rows(dataset.merged, np.flatnonzero(ahead < 0)):
        tested = count_rows(dataset.merged, np.arange(dataset.scored))
        subject = f"{early:,} of the {tested:,} test rows {'are' if early > 1 else 'is'}"
        return LATER(
            status="checked", holds=False, detail=f"{subject} earlier than the last training row, by {column}."
        )
    if (timeline.until > times)[: dataset.scored][ahead == 0].any():
        return LATER(
            status="unknown", detail=f"The rows were too many to hold, and the parts meet closely in {column}."
        )
    if not (times[: dataset.scored] > np.nanmin(latest)).any():
        return LATER(status="unknown", detail=f"{column} is the same for the test and the last training rows.")
    if np.isnan(ahead).any() or np.isnan(times[training]).any():
        return LATER(status="unknown", detail=f"Some rows have no {column}, or no training rows to be set against.")
    detail = f"No test row is earlier than the last training row, by {column}."
    if (ahead == 0).any():
        item = "The test rows are no earlier than the training rows"
        return LATER(item=item, status="checked", holds=True, detail=f"{detail} Some share its time.")
    return LATER(status="checked", holds=True, detail=detail)


def _fault_in_folds(times: dict[str, Floats]) -> str | None:
    """Windows may overlap as they roll forward, but shuffled folds each cover the whole time."""
    spans = [(np.nanmin(values), np.nanmax(values)) for values in times.values() if np.isfinite(values).any()]
    rising = sorted(spans)
    if any(after[0] < before[1] for before, after in pairwise(rising)):
        lengths = np.ptp(spans, axis=1)
        if np.median(lengths) > 0.75 * np.ptp(spans) or any(b[1] < a[1] for a, b in pairwise(rising)):
            return "The folds are mixed in time, so each was scored by a model that had seen later rows."
    stems = {re.sub(r"\d+$", "#", name) for name in times}
    is_numbered = len(stems) == 1 and not re.search(r"\d", stems.pop())
    if spans != rising and is_numbered:
        return "The folds’ numbers do not rise with time. A model trained on earlier folds would have seen later rows."
    return None
