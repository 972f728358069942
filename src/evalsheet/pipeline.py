"""The one place that knows the order of the work."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from evalsheet.card.load import load_card
from evalsheet.errors import InputError
from evalsheet.results import (
    Check,
    Contrast,
    Difference,
    Estimate,
    Gap,
    Measure,
    Record,
    Results,
    Series,
    Setup,
    Shortcut,
    Skipped,
    Slicing,
)

if TYPE_CHECKING:
    import pandas as pd

    from evalsheet.analysis.study import Study
    from evalsheet.data.columns import Columns

    PredictionsInput = str | PathLike[str] | pd.DataFrame | None

CardInput = str | PathLike[str] | Mapping[str, Any]
Kind = TypeVar("Kind", bound=Record)


def evaluate(card: CardInput, predictions: "PredictionsInput" = None) -> Results:
    """Evaluate a model.

    `card` is the path of a YAML model card, or a mapping with the same keys. `predictions` is a path or a DataFrame,
    and takes the place of the card's own `predictions`. Raises InputError if either cannot be used.
    """
    study, columns = prepare(card, predictions)

    from evalsheet.analysis.findings import find
    from evalsheet.provenance import describe_origin, stored_card
    from evalsheet.tasks import TASKS, analyses

    task = TASKS[study.card.task]
    records = [record for analysis in analyses(task) for record in analysis(study)]
    # One column can be both a group and a fold or a period, and its slices are then measured twice.
    estimates = list({estimate.identity: estimate for estimate in _only(Estimate, records)}.values())
    used = {estimate.metric for estimate in estimates}
    results = Results(
        provenance=describe_origin(study.card, columns.source, columns.table, columns.rival_tables),
        card=stored_card(study.card, columns.table),
        setup=_setup(study, columns.notes),
        measures={m.key: Measure.model_validate(m, from_attributes=True) for m in task.metrics if m.key in used},
        estimates=estimates,
        differences=_only(Difference, records),
        gaps=_only(Gap, records),
        contrasts=_only(Contrast, records),
        shortcuts=_only(Shortcut, records),
        checks=_only(Check, records),
        slicings={slicing.name: slicing.slices for slicing in _only(Slicing, records)},
        series={series.key: series for series in _only(Series, records)},
        skipped=_only(Skipped, records),
    )
    results = results.model_copy(update={"findings": find(results)})
    return results.model_copy(update={"summary": task.summarise(results)})


def prepare(card: CardInput, predictions: "PredictionsInput") -> "tuple[Study[Any, Any], Columns]":
    checked, source = load_card(card)
    if predictions is None:
        if not checked.predictions:
            fix = "Add `predictions` to the card, or give the file after the card."
            raise InputError(source.problem((), "no file of predictions is named.", fix))
        predictions = source.folder / checked.predictions

    # Imported only now, so that --help and a fault in the card do not wait for the numerical libraries.
    from evalsheet.data.columns import Columns
    from evalsheet.data.read import read_table
    from evalsheet.data.splits import read_split
    from evalsheet.data.timeline import could_be_time
    from evalsheet.tasks import TASKS

    table = read_table(predictions, checked.columns(), lambda *column: not checked.time and could_be_time(*column))
    columns = Columns(table, checked, source)
    if checked.split:
        read_split(columns, checked.split)
    return TASKS[checked.task].prepare(checked, columns), columns


def _only(kind: type[Kind], records: list[Record]) -> list[Kind]:
    return [record for record in records if isinstance(record, kind)]


def _setup(study: "Study[Any, Any]", notes: list[str]) -> Setup:
    parts = {"training": study.dataset.training, "validation": study.dataset.validation}
    return Setup(
        n=study.rows.n,
        dropped=study.dataset.dropped,
        effective_n=study.rows.effective_n if study.rows.weighted else None,
        headline=study.headline.key,
        judged_on=[metric.key for metric in study.judged_on],
        key_metrics=[metric.key for metric in study.key_metrics],
        group_metrics=[metric.key for metric in study.group_metrics],
        dependence=[dependence.record for dependence in study.rows.dependence],
        parts={role: len(part.index) for role, part in parts.items() if part},
        rivals={name: study.judges(name)[0].key for name in study.rivals},
        notes=notes,
        **study.setup,
    )
