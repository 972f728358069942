"""The one place that knows the order of the work."""

import logging
from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from evalsheet.card.logo import read_logo
from evalsheet.card.schema import Attachment, Card
from evalsheet.card.source import CardSource
from evalsheet.cores import share
from evalsheet.errors import InputError, quote
from evalsheet.results import (
    Benchmark,
    Check,
    Contrast,
    Difference,
    Drift,
    Estimate,
    Exploration,
    Gap,
    Measure,
    Miscalibration,
    Record,
    Results,
    Series,
    Shortcut,
    Skipped,
    Slicing,
    WeakSpot,
)
from evalsheet.tasks import find_task, tasks_of
from evalsheet.tasks.loading import load_card, read_stored_card
from evalsheet.tasks.stored import open_previous
from evalsheet.wording.names import readers_words

if TYPE_CHECKING:
    from evalsheet.analysis.study import Analysis, Study
    from evalsheet.dataset.columns import Columns
    from evalsheet.reading.read import PredictionsSource
    from evalsheet.streaming.batches import Batches

    PredictionsInput = PredictionsSource | Batches | None

CardInput = str | PathLike[str] | Mapping[str, Any]
Kind = TypeVar("Kind", bound=Record)
_log = logging.getLogger(__name__)


def evaluate(card: CardInput, predictions: "PredictionsInput" = None, *, streams: bool | None = None) -> Results:
    checked, source = load_card(card)
    logo = read_logo(source.folder / checked.report.logo) if checked.report.logo else None
    previous = open_previous(checked, source)
    study, columns = prepare(checked, source, predictions, streams=streams, previous=previous and previous.results)
    # Opening may have settled keys that the card left out. The rivals that it found are found again each time.
    if not columns.merged:
        checked = columns.card.model_copy(update={"compare": checked.compare})

    from evalsheet.analysis.findings import find
    from evalsheet.analysis.gates import judge_gates
    from evalsheet.analysis.previous import with_changes
    from evalsheet.analysis.setup import describe_setup
    from evalsheet.dataset.digests import digest_rows
    from evalsheet.metrics.stability import PSI
    from evalsheet.predictions.protocol import HasTruth
    from evalsheet.provenance import describe_origin, stored_card
    from evalsheet.reading.read import release_memory

    evaluations = [task.evaluation() for task in tasks_of(checked)]
    evaluation = evaluations[0]
    analyses = (*evaluation.every_analysis, *_exploring(study, columns))
    suite = _attached(checked.attachment, source, columns) if checked.attachment else []
    digests = digest_rows(columns, study.dataset, study.model.truth if isinstance(study.model, HasTruth) else None)
    origin = describe_origin(checked, source, columns.inputs, digests, logo, previous and previous.input)
    stored, notes = stored_card(checked, columns.inputs["predictions"]), columns.notes
    from_opening = columns.records
    # The file's text is as large as everything that the analyses need.
    del columns
    release_memory()
    records = [*_analyse(study, analyses), *from_opening, *suite]
    # One column can be both a group and a fold or a period, and its slices are then measured twice.
    estimates = list({estimate.identity: estimate for estimate in _only(Estimate, records)}.values())
    declared = [metric for each in evaluations for metric in each.metrics]
    metrics = {metric.key: metric for metric in (*declared, PSI, *study.scorecard, *study.ratios)}
    used = {estimate.metric for estimate in estimates}
    measures = {key: Measure.model_validate(m, from_attributes=True) for key, m in metrics.items() if key in used}
    for key in checked.symbols.keys() & used:
        measures[key] = measures[key].model_copy(update={"symbol": checked.symbols[key]})
    results: Results = Results(
        provenance=origin,
        card=stored,
        settings=read_stored_card(stored),
        setup=describe_setup(study, notes),
        measures=measures,
        estimates=estimates,
        differences=_only(Difference, records),
        gaps=_only(Gap, records),
        contrasts=_only(Contrast, records),
        drifts=_only(Drift, records),
        miscalibrations=_only(Miscalibration, records),
        shortcuts=_only(Shortcut, records),
        weak_spots=_only(WeakSpot, records),
        exploration=next(iter(_only(Exploration, records)), None),
        checks=_only(Check, records),
        suite=_only(Benchmark, records),
        slicings={slicing.name: slicing.slices for slicing in _only(Slicing, records)},
        series={series.key: series for series in _only(Series, records)},
        skipped=_only(Skipped, records),
        logo=logo.address if logo else None,
    )
    if previous:
        results = with_changes(study, results, previous.results, evaluation, source)
    with readers_words(checked.names):
        gates = judge_gates(study, results, source, evaluation)
        findings = find(results, [rule for each in evaluations for rule in each.findings])
        results = results.model_copy(update={"findings": findings, "gates": gates})
        return results.model_copy(update={"summary": evaluation.summarise(results)})


def prepare(
    card: Card,
    source: CardSource,
    predictions: "PredictionsInput",
    *,
    streams: bool | None = None,
    previous: Results | None = None,
) -> "tuple[Study[Any, Any], Columns]":
    if predictions is None and (predictions := card.predictions_in(source.folder)) is None:
        fix = "Add `predictions` to the card, or give the file after the card."
        raise InputError(source.problem((), "no file of predictions is named.", fix))

    # Loaded only now, so that --help and a fault in the card do not wait for the numerical libraries.
    from evalsheet.analysis.measures import with_measures
    from evalsheet.analysis.previous import earlier_bands
    from evalsheet.analysis.ratios import check_references
    from evalsheet.dataset.detections import explaining_boxes
    from evalsheet.streaming.batches import Batches
    from evalsheet.streaming.choosing import whole_or_in_batches

    evaluation = find_task(card.task).evaluation()
    predictions = whole_or_in_batches(predictions, card, source, evaluation, streams)
    if isinstance(predictions, Batches):
        from evalsheet.streaming.opening import prepare_batches

        bands = earlier_bands(previous, evaluation) if previous else None
        study, columns = prepare_batches(predictions, card, source, evaluation, bands)
    else:
        with explaining_boxes(predictions, card):
            columns = evaluation.open(predictions, card, source)
            _log.info("Checking %s rows", f"{len(columns.table):,}")
            study = evaluation.prepare(columns.card, columns)
    if card.measures:
        study = with_measures(study, {metric.key for metric in (*evaluation.metrics, *study.scorecard)}, source)
    check_references(study, source)
    fix = "Give a `threshold` to whichever has ranking scores, so that both make decisions."
    if apart := [name for name in study.rivals if not study.judges(name)]:
        cause = "the model and {} have no measure in common."
        raise InputError(*(source.problem(("compare", name), cause.format(quote(name)), fix) for name in apart))
    return study, columns


def _analyse(study: "Study[Any, Any]", analyses: "tuple[Analysis, ...]") -> list[Record]:
    def run(step: int) -> list[Record]:
        _log.info("Analysing %s rows: step %d of %d", f"{study.rows.n:,}", step + 1, len(analyses))
        return list(analyses[step](study))

    # The first works out tallies that the others use, so it is done before they are shared.
    return [record for found in (run(0), *share(run, range(1, len(analyses)))) for record in found]


def _exploring(study: "Study[Any, Any]", columns: "Columns") -> "list[Analysis]":
    """The search for weak spots, if the card asks. It alone needs further columns, which are read while they last."""
    if columns.merged:
        from evalsheet.streaming.unassessed import unassessed

        return [unassessed]
    if not study.card.explore:
        return []

    from evalsheet.exploring.ground import lay_ground
    from evalsheet.exploring.weak_spots import weak_spots

    return [partial(weak_spots, ground=lay_ground(study, columns))]


def _attached(attachment: Attachment, source: CardSource, columns: "Columns") -> list[Record]:
    """What its task's own analyses find in a second file."""
    task = find_task(attachment.task)
    study, own = prepare(task.card.model_validate(attachment.keys), source, source.folder / attachment.file)
    columns.inputs[attachment.role] = own.table
    if dropped := study.dataset.dropped:
        columns.notes.append(f"Of the {attachment.role}’ rows, {dropped:,} had a blank and were left out.")
    return [record for analysis in task.evaluation().analyses for record in analysis(study)]


def _only(kind: type[Kind], records: list[Record]) -> list[Kind]:
    return [record for record in records if isinstance(record, kind)]
