"""Which rows are not independent: those that the card says, and those that the file gives away."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evalsheet.analysis.copies import find_copies
from evalsheet.arrays import Floats, Ints, renumber, sum_by
from evalsheet.card.schema import Card
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.merged import Merged
from evalsheet.dataset.timeline import Timeline
from evalsheet.errors import InputError
from evalsheet.estimators.dependence import Dependence
from evalsheet.estimators.merged import MergedDependence
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Predictions
from evalsheet.reading.keys import combine, repeats, set_apart
from evalsheet.results import Dependent
from evalsheet.stats.serial import design_effect, drift, f_test

DRIFT_P_VALUE = 0.01
LEAST_DESIGN_EFFECT = 1.1
TRIMMED_ROWS = 20
FEWEST_PEOPLE = 10
"""With fewer values, a column such as `customer` names kinds of people."""
Found = tuple[Literal["cluster", "time"], str, Literal["card", "ids", "dates", "runs", "copies", "people"], Ints]


def rows_with_ties(card: Card, dataset: Dataset, model: Predictions, index: Ints) -> Rows:
    rows = Rows(index, dataset.weights, card.intervals, merged=dataset.merged)
    found = [] if dataset.merged else _clusters_among(card, dataset, model, rows)
    if not found and not dataset.timelines and not (dataset.merged and dataset.merged.clusters):
        return rows
    signals = (signal for signal in model.errors(rows) if np.ptp(signal) > 0)
    errors: list[Floats] = [signal - np.average(signal, weights=rows.counts) for signal in signals]
    if declared := next((timeline for timeline in dataset.timelines if timeline.declared), None):
        found.append(("time", declared.column, "card", declared.steps()))
    elif timeline := _followed_by_errors(dataset.timelines, errors, rows, [codes for *_, codes in found]):
        found.append(("time", timeline.column, "dates", timeline.steps()))
    dependence = list(_merged_clusters(card, dataset.merged, rows, errors)) if dataset.merged else []
    for kind, column, source, codes in found:
        record = Dependent(kind=kind, column=column, source=source, units=0, design_effect=1)
        dependence.append(Dependence.measure(record, codes, rows.index, errors, card.intervals.seed, dataset.merged))
    return Rows(index, dataset.weights, card.intervals, tuple(dependence), dataset.merged)


def _clusters_among(card: Card, dataset: Dataset, model: Predictions, rows: Rows) -> list[Found]:
    found = list(_clusters(card, dataset, model, rows))
    found += _people(dataset, model, rows, [codes for *_, codes in found])
    if not found and not card.count and (copies := find_copies(model, rows)) is not None:
        found.append(("cluster", "", "copies", copies))
    return found


def _merged_clusters(card: Card, merged: Merged, rows: Rows, errors: list[Floats]) -> Iterator[Dependence]:
    for key in merged.clusters:
        record = Dependent(kind="cluster", column=card.cluster or "", source="card", units=0, design_effect=1)
        if key == "id":
            record = record.model_copy(update={"column": card.id_name, "source": "ids"})
        yield MergedDependence.of(record, merged, key, rows.index, errors)


def _clusters(card: Card, dataset: Dataset, model: Predictions, rows: Rows) -> Iterator[Found]:
    clusters = set_apart(dataset.clusters.codes) if dataset.clusters else None
    if dataset.clusters and clusters is not None and repeats(rows.of(clusters)):
        yield "cluster", dataset.clusters.column, "card", clusters
    if card.id and dataset.ids is not None and repeats(rows.of(dataset.ids)):
        ids = set_apart(dataset.ids)
        if clusters is None or not _nests(rows.of(ids), rows.of(clusters)):
            yield "cluster", card.id_name, "ids", ids
    elif card.run and dataset.runs and not card.id and clusters is None and np.ptp(rows.of(dataset.runs.codes)):
        yield "cluster", card.run, "runs", _matched_across_runs(dataset.runs.codes, model.arrays()[0], rows.index)


def _people(dataset: Dataset, model: Predictions, rows: Rows, clusters: list[Ints]) -> list[Found]:
    """Of the undeclared columns that name people, the one within which errors are most alike, if they clearly are."""
    evidence = []
    for name, codes in dataset.people.items():
        own = renumber(rows.of(codes))
        if own.max() + 1 < FEWEST_PEOPLE or any(_nests(own, rows.of(each)) for each in clusters):
            continue
        for signal in map(_trim, model.errors(rows)):
            if repeats(own) and np.ptp(signal) and f_test(signal, own)[0] < DRIFT_P_VALUE / len(dataset.people):
                evidence.append((design_effect(signal - signal.mean(), own), name))
    effect, name = max(evidence, default=(1, ""))
    return [("cluster", name, "people", dataset.people[name])] if effect >= LEAST_DESIGN_EFFECT else []


def _nests(inner: Ints, outer: Ints) -> bool:
    return len(np.unique(combine(inner, outer))) == len(np.unique(inner))


def _matched_across_runs(runs: Ints, truth: NDArray[Any], index: Ints) -> Ints:
    """Runs probably score the same cases. With no id to say which, the likest rows are taken to be the same one."""
    order, sizes = index[np.lexsort((truth[index], runs[index]))], np.bincount(runs[index])
    run = runs[order]
    places = np.arange(len(index)) - (sizes.cumsum() - sizes)[run]
    codes = len(runs) + np.arange(len(runs))
    codes[order] = places * sizes.max() // sizes[run]
    return codes


def _followed_by_errors(
    timelines: list[Timeline], errors: list[Floats], rows: Rows, clusters: list[Ints]
) -> Timeline | None:
    """Of the undeclared date columns, the one along which errors are most clearly correlated, if any."""
    signals = [trimmed for signal in errors if np.ptp(trimmed := _trim(signal)) > 0]
    evidence = []
    for position, timeline in enumerate(timelines):
        steps, along = renumber(rows.of(timeline.steps())), signals
        if clusters:
            # That a cluster's rows on one date are alike is already allowed for.
            cells = combine(rows.of(clusters[0]), steps)
            sizes = np.bincount(cells)
            along = [means for signal in signals if np.ptp(means := sum_by(cells, signal, 0) / sizes) > 0]
            steps = (sum_by(cells, steps.astype(float), 0) / sizes).round().astype(int)
        p_value, effect = drift(along, steps)
        if p_value * len(timelines) < DRIFT_P_VALUE and effect >= LEAST_DESIGN_EFFECT:
            evidence.append((p_value, -effect, position))
    if not evidence:
        return None
    timeline = timelines[min(evidence)[-1]]
    if timeline.ambiguity:
        cause = f"errors follow these dates, so their order matters, but {timeline.ambiguity.cause}"
        raise InputError(timeline.ambiguity._replace(cause=cause))
    return timeline


def _trim(signal: Floats) -> Floats:
    """Two outliers that happen to be neighbours are no pattern."""
    cut = min(TRIMMED_ROWS, len(signal) // 10)
    low, high = np.partition(signal, [cut, -1 - cut])[[cut, -1 - cut]]
    return np.asarray(np.clip(signal, low, high))
