"""The rows, with what every task needs from them: weights, groups, parts, and what ties them together."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.dataset.benchmarks import divide_benchmarks, read_benchmarks
from evalsheet.dataset.columns import MOST_LEVELS, TEST, TRAINING, VALIDATION, Columns
from evalsheet.dataset.counts import case_ids, read_counts
from evalsheet.dataset.grades import in_the_cards_order
from evalsheet.dataset.groups import Counted, Group, bin_numbers, divide, name_blanks
from evalsheet.dataset.join import matched_on_id_alone
from evalsheet.dataset.measures import ByModel, read_measures
from evalsheet.dataset.merged import Merged, count_rows
from evalsheet.dataset.order import canonical_order
from evalsheet.dataset.repetitions import copies_of_a_case, divide_repetitions, to_average
from evalsheet.dataset.sets import divide_sets, earlier_reference
from evalsheet.dataset.splits import is_set
from evalsheet.dataset.timeline import Timeline, read_timelines
from evalsheet.dataset.undeclared import undeclared_people
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import NONE, read_keys, repeats
from evalsheet.reading.labels import Labels, parse_labels
from evalsheet.text import SLIGHT_DIFFERENCES, likeness


@dataclass(frozen=True)
class Part:
    """The training or the validation rows."""

    name: str
    index: Ints
    has_truth: bool
    has_predictions: bool


Groupings = dict[tuple[str, ...], list[Group]]


@dataclass(frozen=True)
class TestSet:
    """One value of the `shift` column, or the pool of the small ones."""

    name: str
    index: Ints
    groupings: Groupings


class Clusters(NamedTuple):
    column: str
    codes: Ints


@dataclass(frozen=True)
class Dataset:
    order: Ints
    """The table's rows, with the scored ones first, in the order that every other array here uses. With `count`, a row
    is here once for each of its cases."""
    scored: int
    weights: Floats | None
    measures: dict[str, ByModel]
    """The user's own."""
    groupings: Groupings
    sets: list[TestSet]
    """With `shift`: the scored set, and then the others."""
    reference: TestSet | None
    """What they are set against: one of them, or else some of the validation or training rows."""
    dropped: int
    ignored: int
    """Rows whose truth the card says to ignore. They are not among the `dropped`."""
    training: Part | None
    validation: Part | None
    ids: Ints | None
    dropped_ids: Ints
    """Those of training or validation rows that were left out for a blank. The model still saw them."""
    clusters: Clusters | None
    people: dict[str, Ints]
    """Columns that the card does not name, and that may say whose row it is."""
    timelines: list[Timeline]
    folds: Labels | None
    runs: Labels | None
    matched_on_id_alone: list[str]
    """The rivals whose files had nothing to confirm that an id names the same case there."""
    repetitions: dict[str, list[Group]]
    """Under "folds" and "runs", the parts to average over. One that may not be shown has no slice."""
    divisions: list[list[Group]]
    """How groups, folds, runs and benchmarks divide the scored rows. Other slices must not nearly match these."""
    counted: Counted
    """The rows that count towards `min_group`. One of no weight hides nobody."""
    fewest: int
    """The rows that it takes to hold `min_group` cases. A case is no better hidden for being scored in several runs."""
    withheld: int = 0
    """Rows of shifted sets that are too few to show, even pooled."""

    @property
    def reference_is_tested(self) -> bool:
        return any(each is self.reference for each in self.sets)

    @property
    def reference_was_learned(self) -> bool:
        return bool(self.reference and self.training and self.reference.index[0] in self.training.index)

    benchmarks: Labels | None = None
    merged: Merged | None = None
    """Where each row stands for many. The `weights` are then their totals."""


def build_dataset(columns: Columns, sort_by: NDArray[Any], values: list[NDArray[Any]]) -> Dataset:
    """Read the shared columns, stop on any fault so far, and sort the rows. The task's `values` break ties."""
    card = columns.card
    weights = _read_weights(columns, card.weight) if card.weight else None
    counts = read_counts(columns, card.count) if card.count else np.broadcast_to(1, len(columns.table))
    if merged := columns.merged:
        weights, counts = merged.weights, merged.counts
    grouped_by = dict.fromkeys(part.column for parts in card.groupings for part in parts)
    labels = {name: _read_group(columns, name, int(counts.sum())) for name in grouped_by}
    ids = columns.items.ids
    clusters = _read_clusters(columns, card.cluster) if card.cluster else None
    folds, runs = (_read_repetition(columns, name) if name else None for name in (card.fold, card.run))
    benchmarks = read_benchmarks(columns, card.benchmark_column) if card.benchmark_column else None
    timelines, measures = read_timelines(columns), read_measures(columns)
    columns.raise_problems()
    if merged:
        clusters = None  # Only their blanks could be checked.

    design = [weights, clusters, ids if ids is not None and repeats(ids) else None]
    design += [labels.codes for labels in (folds, runs, benchmarks) if labels]
    design += [line.values for line in timelines]
    ties_by = values + [array for array in design if array is not None]
    own = [np.nan_to_num(each, nan=np.inf) for by_model in measures.values() for each in by_model.values()]
    order = canonical_order(sort_by, ties_by, [column.codes for column in labels.values()], own)
    order = order[~columns.dropped[order]]
    if columns.roles.any():
        order = order[np.argsort(columns.roles[order], kind="stable")]
    if card.count:
        order = np.repeat(order, counts[order])
    scored = int(np.count_nonzero(columns.roles[order] == TEST))
    has_weight = np.ones(len(columns.table), bool) if weights is None else weights > 0
    if not has_weight[order[:scored]].any():
        cause = "no row is left to score: each one has a blank, or a weight or count of zero."
        raise InputError(Problem(columns.table.name, cause, "Check that the card names the right columns."))
    case_of_row = None if ids is None else _ids(columns, ids, counts, [folds, runs], order)
    fewest = card.min_group
    if runs and fewest > 1 and (copies := copies_of_a_case(runs.codes[order[:scored]], case_of_row)) > 1:
        fewest *= copies
        columns.notes.append(f"As {copies:,} runs score each case, `min_group` asks for {fewest:,} rows across them.")
    cases = has_weight * counts if merged else has_weight
    sets, withheld = divide_sets(columns, order, cases[order], fewest)
    withheld_rows = count_rows(merged, order[withheld])
    if len(withheld):
        order = np.delete(order, withheld)
        sets = {name: places - np.searchsorted(withheld, places) for name, places in sets.items()}
    counted = cases[order]
    by_run, by_fold = (
        {name: column.take(order[:scored])} if name and column else {}
        for name, column in ((card.run, runs), (card.fold, folds))
    )
    repetitions = divide_repetitions(by_run, by_fold, counted[:scored] > 0, card.min_group)
    settled = list(repetitions.values())
    if benchmarks:
        settled.append(divide_benchmarks(columns, benchmarks, order[:scored], counted[:scored] > 0, fewest))
    groupings = _group(card, labels, order, counted, fewest, np.arange(scored), settled)
    training, validation = (_part(columns, role, order, counted, fewest) for role in (TRAINING, VALIDATION))

    def test_set(name: str, index: Ints) -> TestSet:
        """The one that starts at the first row is the scored rows, and so has their groups."""
        return TestSet(name, index, _group(card, labels, order, counted, fewest, index, []) if index[0] else groupings)

    test_sets = [test_set(*each) for each in sets.items()]
    reference = next((each for each in test_sets if card.shift and is_set(card.shift.reference, each.name)), None)
    if card.shift and not reference:
        scorable = [part.index for part in (validation, training) if part and part.has_predictions]
        reference = test_set(*earlier_reference(columns, order, counted, fewest, scorable))
    return Dataset(
        order=order,
        scored=scored,
        weights=None if weights is None else weights[order],
        measures={name: {model: each[order] for model, each in found.items()} for name, found in measures.items()},
        groupings=groupings,
        sets=test_sets,
        reference=reference,
        dropped=int(counts[columns.dropped & ~columns.ignored].sum()),
        ignored=int(counts[columns.ignored].sum()),
        training=training,
        validation=validation,
        ids=None if case_of_row is None else np.delete(case_of_row, withheld),
        dropped_ids=np.arange(0) if ids is None else ids[columns.dropped & ~columns.scored],
        clusters=Clusters(card.cluster, clusters[order])
        if card.cluster and clusters is not None and not merged
        else None,
        people={name: codes[order] for name, codes in undeclared_people(columns).items()},
        timelines=[timeline.take(order) for timeline in timelines],
        folds=folds.take(order) if folds else None,
        runs=runs.take(order) if runs else None,
        matched_on_id_alone=matched_on_id_alone(columns),
        repetitions={
            over: to_average(parts, by_run if over == "runs" else by_run | by_fold, counted > 0, card.min_group)
            for over, parts in repetitions.items()
        },
        divisions=[groups for groups in (*groupings.values(), *settled) if len(groups) > 1],
        counted=counted,
        fewest=fewest * merged.pieces_a_row if merged else fewest,
        withheld=withheld_rows,
        benchmarks=benchmarks.take(order) if benchmarks else None,
        merged=merged and merged.take(order),
    )


def _ids(columns: Columns, ids: Ints, counts: Ints, repetitions: list[Labels | None], order: Ints) -> Ints:
    if not columns.card.count:
        return ids[order]
    sets = columns.labels(columns.card.shift.column, "") if columns.card.shift else None
    passes = [labels.codes for labels in (*repetitions, sets) if labels]
    return case_ids(ids, counts, columns.scored & ~columns.dropped, passes, order)


def _group(
    card: Card,
    labels: dict[str, Labels],
    order: Ints,
    counted: Counted,
    fewest: int,
    index: Ints,
    settled: Iterable[list[Group]],
) -> Groupings:
    """The groups among the rows at these places in the order."""
    rows = order[index]
    labels = {name: column.take(rows) for name, column in labels.items()}
    views: dict[tuple[str, ...], dict[str, Labels]] = {}
    for parts in card.groupings:
        crossed = {part.column: labels[part.column] for part in parts}
        if set(crossed) not in map(set, views):
            views[tuple(crossed)] = crossed
    divided = divide(views, settled, counted[index], card.min_group, fewest)
    return {names: [Group(group.slice, index[group.index]) for group in groups] for names, groups in divided.items()}


def _part(columns: Columns, role: int, order: Ints, counted: Counted, fewest: int) -> Part | None:
    if not columns.part_names.get(role) or not len(index := np.flatnonzero(columns.roles[order] == role)):
        return None
    size = int(counted[index].sum())
    has_truth = (role, "truth") not in columns.unfilled and size > 0
    if has_truth and size < fewest:
        # A baseline, a threshold or a temperature fitted to so few rows would show their outcomes as well.
        has_truth, name = False, "training" if role == TRAINING else "validation"
        columns.notes.append(f"The {name} rows are under {fewest:,}, so nothing is measured on them or fitted to them.")
    needed = set(columns.card.task_columns().values()) - set(columns.card.needed_only_for_the_test)
    has_predictions = has_truth and not any((role, key) in columns.unfilled for key in needed)
    return Part(columns.part_names[role], index, has_truth, has_predictions)


def _read_weights(columns: Columns, name: str) -> Floats:
    weights = columns.numbers(name)
    columns.reject(name, weights < 0, "the weight {} is negative", "Use weights of zero or more.")
    extreme = (weights > 1e30) | ((weights > 0) & (weights < 1e-30))
    columns.reject(name, extreme, "the weight {} is outside 1e-30 to 1e30", "Rescale the weights, or use zero.")
    return np.nan_to_num(weights, nan=1)


def _read_group(columns: Columns, name: str, cases: int) -> Labels:
    if edges := columns.card.bins.get(name):
        return in_the_cards_order(columns, name, name_blanks(bin_numbers(columns.numbers(name, required=False), edges)))
    fix = f"If it is an id, it belongs under `id`. If it is a number, group it with {{column: {name}, bins: [...]}}."
    labels = parse_labels(columns.encoded(name, fix, MOST_LEVELS), likeness, are_codes=True)
    if len(labels.names) >= max(20, 0.95 * cases):
        cause = "nearly every row has a value of its own, as in an id, so it makes no groups."
        columns.problems.append(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))
    if labels.merged:
        columns.notes.append(f"In “{name}”, names that differ only by {SLIGHT_DIFFERENCES} were merged.")
    return in_the_cards_order(columns, name, name_blanks(labels))


def _read_clusters(columns: Columns, name: str) -> Ints:
    codes = read_keys(columns.table.columns[name], any_case=True, blanks=("",))[0]
    columns.require(name, codes == NONE)
    return codes


def _read_repetition(columns: Columns, name: str) -> Labels | None:
    labels = columns.labels(name, "With so many, leave the key out: the pooled results are the same.")
    blank = labels.where([not label for label in labels.names])
    # The training rows may have been cross-validated, with the test rows held out of every fold.
    if columns.card.split and blank[columns.scored].all():
        return None
    columns.require(name, blank)
    return labels
