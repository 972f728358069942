"""From a suite's columns to the study of its overall score, which holds one of each benchmark."""

from dataclasses import replace

import numpy as np

from evalsheet.analysis.preparation import scored_rows
from evalsheet.card.gates import BENCHMARK
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.errors import InputError, quote
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.strata import Strata
from evalsheet.predictions.protocol import Models
from evalsheet.reading.keys import repeats
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction
from evalsheet.tasks.scores.metrics import MEAN_SCORE
from evalsheet.tasks.scores.predictions import ScoresPredictions
from evalsheet.tasks.scores.study import ScoresStudy, chance_of, choose_ks, scores_study, sort_items, tries_of_items
from evalsheet.tasks.scores.suite.overall import averaged, overall_metric
from evalsheet.tasks.scores.suite.predictions import SuitePredictions
from evalsheet.tasks.scores.suite.read import Benchmark, read_suite
from evalsheet.tasks.scores.tries import find_tries

Scores = Models[ScoresPredictions]


def suite_study(card: ScoresCard, columns: Columns) -> ScoresStudy:
    items = find_tries(card, columns.table, card.id_name, columns.items) if card.id else None
    benchmarks, scores = read_suite(card, columns)
    unsorted = {key: ScoresPredictions(each, items, MEAN_SCORE, False) for key, each in scores.items()}
    dataset, models = sort_items(columns, Models.named(unsorted))
    assert dataset.benchmarks
    codes = dataset.benchmarks.codes
    members = averaged(card, benchmarks) if len(benchmarks) > 1 else benchmarks
    if not members:
        _refuse_what_needs_an_overall_score(card, columns)
    whole = _as_one(models, benchmarks[0]) if len(benchmarks) == 1 else _as_suite(models, dataset, benchmarks, members)
    rows = scored_rows(card, dataset, whole.model)
    # One that lies only in other parts or test sets counts there, and has no figure of its own.
    places = ((each, _own_rows(rows, dataset, each)) for each in benchmarks)
    alone = {each.name: _alone(columns, dataset, own, models, each) for each, own in places if len(own.index)}
    if len(alone) == 1 < len(benchmarks):
        cause = f"the scored rows are all of {quote(min(alone))}, and other benchmarks lie only in other parts or sets."
        fix = "Choose that benchmark with `where`, or remove `benchmark`."
        raise InputError(columns.source.problem(("benchmark",), cause, fix))
    levels = {each.code: each.card.baseline.value for each in members}

    def chances(within: Rows) -> list[float]:
        found = [levels[code] for code in np.flatnonzero(np.bincount(within.of(codes))).tolist()]
        return [] if None in found else [level for level in found if level is not None]

    direction = members[0].direction if members else Direction("higher", "unnamed")
    # The overall pass@k goes only as far as every benchmark's does.
    ks = min((alone[each.name].ks for each in members if each.name in alone), key=lambda ks: ks[-1:], default=[])
    return replace(scores_study(card, dataset, rows, whole, direction, chances, ks), benchmarks=dict(alone))


def _refuse_what_needs_an_overall_score(card: ScoresCard, columns: Columns) -> None:
    cause = "this needs an overall score, and too few of the benchmarks share a scale and direction for one."
    fix = "Give `out_of` to those on another scale, or choose like ones with `where`."
    problems = [columns.source.problem(("groups",), cause, fix)] if card.groupings else []
    for keys, gate in card.all_gates.items():
        is_on_the_whole = BENCHMARK not in gate.at and card.apart_from_benchmarks(gate.in_each) == gate.in_each
        if is_on_the_whole and gate.metric == MEAN_SCORE.key:
            problems.append(columns.source.problem(keys, cause, f"Move the gate under `benchmarks`. {fix}"))
    if problems:
        raise InputError(*problems)


def _own_rows(rows: Rows, dataset: Dataset, benchmark: Benchmark) -> Rows:
    """Another benchmark's tries do not make clusters of these, and its weights do not cost them the exact tests."""
    assert dataset.benchmarks
    index = np.flatnonzero(dataset.benchmarks.codes[: dataset.scored] == benchmark.code)
    dependence = (each for each in rows.dependence if each.record.kind == "time" or repeats(each.codes[index]))
    is_even = dataset.weights is None or (len(np.unique(dataset.weights[index])) == 1 and dataset.counted[index].all())
    return Rows(index, None if is_even else dataset.weights, rows.options, tuple(dependence))


def _as_one(models: Scores, benchmark: Benchmark) -> Scores:
    return models.map(lambda model: replace(model, metric=benchmark.metric, is_pass_or_fail=benchmark.is_pass_or_fail))


def _as_suite(models: Scores, dataset: Dataset, benchmarks: list[Benchmark], members: list[Benchmark]) -> Scores:
    assert dataset.benchmarks
    codes = np.arange(len(dataset.benchmarks.names))
    counted = np.isin(codes, [each.code for each in members])
    yes_or_no = np.isin(codes, [each.code for each in benchmarks if each.is_pass_or_fail])
    losses = np.zeros(len(codes))
    for each in benchmarks:
        losses[each.code] = (1 if each.direction.better == "lower" else -1) / (1 if each.is_share else each.top or 1)
    metric, strata = overall_metric(members), Strata(dataset.benchmarks.codes, counted, yes_or_no)
    is_pass_or_fail = bool(members) and all(each.is_pass_or_fail for each in members)
    return models.map(
        lambda model: SuitePredictions(
            model.scores, model.items, metric, is_pass_or_fail, strata=strata, loss_of_a_point=tuple(losses)
        )
    )


def _alone(columns: Columns, dataset: Dataset, rows: Rows, models: Scores, benchmark: Benchmark) -> ScoresStudy:
    card, direction, models = benchmark.card, benchmark.direction, _as_one(models, benchmark)
    if is_own := card.baseline != columns.card.baseline:
        models = replace(models, baseline=None)
    keys = ("benchmarks", benchmark.name, "baseline") if is_own else ("baseline",)
    chances = chance_of(card, columns.source, keys, is_share=benchmark.is_share)
    # The card's `k` is for those benchmarks that have several tries.
    has_tries = tries_of_items(models.model, rows).max() > 1 or card.k == [1]
    ks = choose_ks(card, models.model, rows, direction) if has_tries else []
    return scores_study(card, dataset, rows, models, direction, chances, ks)
