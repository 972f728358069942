"""The one place that knows the order of the work."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from evalsheet.card.load import load_card
from evalsheet.errors import InputError
from evalsheet.results import Difference, Estimate, Gap, Measure, Record, Results, Series, Setup, Skipped

if TYPE_CHECKING:
    import pandas as pd

    from evalsheet.analysis.study import Study

Kind = TypeVar("Kind", bound=Record)


def evaluate(
    card: str | PathLike[str] | Mapping[str, Any], predictions: "str | PathLike[str] | pd.DataFrame | None" = None
) -> Results:
    """Evaluate a model.

    `card` is the path of a YAML model card, or a mapping with the same keys. `predictions` is a path or a DataFrame,
    and takes the place of the card's own `predictions`. Raises InputError if either cannot be used.
    """
    checked, source = load_card(card)
    if predictions is None:
        if not checked.predictions:
            fix = "Add `predictions` to the card, or give the file after the card."
            raise InputError(source.problem((), "no file of predictions is named.", fix))
        predictions = source.folder / checked.predictions

    # Imported only now, so that --help and a fault in the card do not wait for the numerical libraries.
    from evalsheet.analysis.findings import find
    from evalsheet.data.columns import Columns
    from evalsheet.data.read import read_table
    from evalsheet.provenance import describe_origin, stored_card
    from evalsheet.tasks import TASKS

    task = TASKS[checked.task]
    columns = Columns(read_table(predictions, checked.columns()), checked, source)
    study = task.prepare(checked, columns)
    records = [record for analysis in task.analyses for record in analysis(study)]
    estimates = _only(Estimate, records)
    used = {estimate.metric for estimate in estimates}
    results = Results(
        provenance=describe_origin(checked, source, columns.table),
        card=stored_card(checked, columns.table),
        setup=_setup(study, columns.notes),
        measures={m.key: Measure.model_validate(m, from_attributes=True) for m in task.metrics if m.key in used},
        estimates=estimates,
        differences=_only(Difference, records),
        gaps=_only(Gap, records),
        series={series.name: series for series in _only(Series, records)},
        skipped=_only(Skipped, records),
    )
    results = results.model_copy(update={"findings": find(results)})
    return results.model_copy(update={"summary": task.summarise(results)})


def _only(kind: type[Kind], records: list[Record]) -> list[Kind]:
    return [record for record in records if isinstance(record, kind)]


def _setup(study: "Study[Any, Any]", notes: list[str]) -> Setup:
    return Setup(
        n=study.rows.n,
        dropped=study.dataset.dropped,
        effective_n=study.rows.effective_n if study.rows.weighted else None,
        headline=study.headline.key,
        judged_on=[metric.key for metric in study.judged_on],
        key_metrics=[metric.key for metric in study.key_metrics],
        group_metrics=[metric.key for metric in study.group_metrics],
        notes=notes,
        **study.setup,
    )
