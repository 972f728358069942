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
from evalsheet.data.dataset import Dataset
from evalsheet.data.keys import NONE, combine
from evalsheet.results import Check
from evalsheet.wording.numbers import count

_HELD_OUT = partial(Check, key="held_out", item="No test row was used in training or tuning")
_LATER = partial(Check, key="later", item="The test rows are later than the training rows")


def leaks(study: Study[Any, Any]) -> Iterator[Check]:
    card, dataset = study.card, study.dataset
    later = _later(study)
    yield _held_out(study)
    if card.id and dataset.ids is not None and dataset.training and dataset.validation:
        shared = _shared(dataset, dataset.ids, dataset.validation.index, dataset.training.index)
        item = "No validation row was used in training"
        yield Check(key="validation_apart", item=item, **_overlap(shared, card.id, "validation", "training"))
    # The same sites or series are expected on both sides of a split in time.
    if card.cluster and dataset.clusters is not None and dataset.training and not later.holds:
        shared = _shared(dataset, dataset.clusters, np.arange(dataset.scored), dataset.training.index)
        item = "No cluster is in both training and test"
        yield Check(key="clusters_apart", item=item, **_overlap(shared, card.cluster, "test", "training"))
    yield later


def _held_out(study: Study[Any, Any]) -> Check:
    card, dataset = study.card, study.dataset
    everything = np.arange(len(dataset.order))
    others = everything[dataset.scored :]
    if card.id and dataset.ids is not None and (dataset.ids[others] != NONE).any():
        shared = _shared(dataset, dataset.ids, everything[: dataset.scored], others)
        roles = " or ".join(role for role in ("training", "validation") if getattr(dataset, role))
        return _HELD_OUT(**_overlap(shared, card.id, "test", roles))
    if column := card.split.column if card.split else card.fold:
        detail = f"Column “{column}” says so. With the training rows and an id column, it would be checked."
        return _HELD_OUT(status="declared", holds=True, detail=detail)
    return _HELD_OUT(status="unknown", detail="The card names no split column.")


def _repetition_of_row(dataset: Dataset) -> Ints:
    """Each fold of each run has a split of its own."""
    codes = [labels.codes.astype(np.int64) for labels in (dataset.runs, dataset.folds) if labels]
    return combine(np.zeros(len(dataset.order), np.int64), *codes)


def _shared(dataset: Dataset, keys: Ints, first: Ints, second: Ints) -> int:
    """How many keys both sets of rows hold, in one fold of one run. Rows that name no fold belong to all."""
    repetition = _repetition_of_row(dataset)
    placed = combine(keys, repetition) if np.isin(repetition[first], repetition[second]).any() else keys
    in_both = first[np.isin(placed[first], placed[second]) & (keys[first] != NONE)]
    return len(np.unique(keys[in_both]))


def _overlap(shared: int, column: str, first: str, second: str) -> dict[str, Any]:
    subject = f"{count(shared, 'value')} of “{column}”" if shared else f"No value of “{column}”"
    detail = f"{subject} {'are' if shared > 1 else 'is'} in both the {first} rows and the {second} rows."
    return {"status": "checked", "holds": not shared, "detail": detail}


def _later(study: Study[Any, Any]) -> Check:
    card, dataset, timeline = study.card, study.dataset, timeline_in_force(study)
    if not timeline:
        if card.time:
            return _LATER(
                status="declared",
                holds=True,
                detail="It does not apply: the card says that the rows have no order in time.",
            )
        return _LATER(status="unknown", detail="It matters only for rows in time order. The card names no time column.")
    times = timeline.values
    if dataset.training and np.isfinite(times[dataset.training.index]).any():
        repetition, training = _repetition_of_row(dataset), dataset.training.index
        latest = np.full(repetition.max() + 1, np.nan)
        np.fmax.at(latest, repetition[training], times[training])
        own = latest[repetition[: dataset.scored]]
        early = int(np.count_nonzero(times[: dataset.scored] < (own if np.isfinite(own).any() else np.nanmax(latest))))
        subject = f"{early:,} of the {dataset.scored:,} test rows" if early else "No test row"
        detail = f"{subject} {'are' if early > 1 else 'is'} earlier than the last training row, by “{timeline.column}”."
        return _LATER(status="checked", holds=not early, detail=detail)
    if card.fold and len(parts := repetitions(study, {card.run: dataset.runs, card.fold: dataset.folds})) > 1:
        faults = (
            _fault_in_folds({part.slice[card.fold]: times[part.index] for part in in_a_run})
            for _, in_a_run in groupby(parts, lambda part: part.slice.get(card.run or ""))
        )
        fault = next(filter(None, faults), None)
        detail = fault or f"The folds move forward in “{timeline.column}”. What each was trained on is not in the file."
        return _LATER(item="The folds move forward in time", status="checked", holds=not fault, detail=detail)
    return _LATER(status="unknown", detail="The file has no training rows to set the test rows against.")


def _fault_in_folds(times: dict[str, Floats]) -> str | None:
    """Windows may overlap as they roll forward, but shuffled folds each cover the whole time."""
    spans = [(np.nanmin(values), np.nanmax(values)) for values in times.values() if np.isfinite(values).any()]
    rising = sorted(spans)
    if any(after[0] < before[1] for before, after in pairwise(rising)):
        lengths = np.ptp(spans, axis=1)
        if np.median(lengths) > 0.75 * np.ptp(spans) or any(b[1] < a[1] for a, b in pairwise(rising)):
            return "The folds are mixed in time, so each was scored by a model that had seen later rows."
    if spans != rising and all(re.search(r"\d", name) for name in times):
        return "The folds’ numbers do not rise with time. A model trained on earlier folds would have seen later rows."
    return None
