"""The records of a recalibrated model, beside those of the model as it is."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.calibration import means_in
from evalsheet.analysis.records import difference, estimate
from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.results import Record, Series
from evalsheet.results.classifiers import ReliabilityCurve


def before_and_after(study: Study[Any, Any], name: str, after: Scorecard, *, cross_fitted: bool) -> Iterator[Record]:
    records = [estimate(metric, estimator, model=name) for metric, estimator in after.items()]
    losses = [metric for metric, estimator in after.items() if not isinstance(estimator, Reliability)]
    changes = [difference(metric, after[metric], study.scorecard[metric], "model", model=name) for metric in losses]
    for record in (*records, *changes):
        # Cross-fitted rows helped to fit one another's maps, so they are not quite independent.
        yield record.model_copy(update={"approximate": record.approximate or (cross_fitted and record.low is not None)})


def diagram_after(name: str, rows: Rows, bins: list[Ints], corrected: Floats, truth: Bools) -> Series:
    """On the rows of the model's own bins. Bins of its own would differ from those by a few rows."""
    predicted, observed = (means_in(bins, rows.of(values), rows) for values in (corrected, truth))
    return ReliabilityCurve(predicted=predicted, observed=observed).stored(name)
