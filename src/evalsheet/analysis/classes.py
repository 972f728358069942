"""Each class's own metrics, one against the rest."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.cores import MANY_SMALL_JOBS, share
from evalsheet.dataset.merged import count_rows
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.metrics.decisions import BASE_RATE, F1, PRECISION, RECALL
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import BRIER
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Estimate, Record, Skipped
from evalsheet.results.classifiers import ClassSizes

Further = Callable[[str, TwoClassPredictions, Scorecard], Iterable[Record]]
"""More records for one class, from a scorecard whose rows are already sorted and tallied."""
OF_ONE_CLASS = (RECALL, PRECISION, F1, BASE_RATE)
"""These have no figure for all the classes together under the same key."""
_FOR_EACH_CLASS = (*OF_ONE_CLASS, ROC_AUC, AVERAGE_PRECISION, BRIER)
MOST_RANKED = 100


def each_class(study: Study[Any, Any], further: Further = lambda *_: ()) -> Iterator[Record]:
    """For any model that has `names` and can give one class as `TwoClassPredictions`."""
    names: list[str] = study.model.names
    is_ranked = len(names) <= MOST_RANKED
    if not is_ranked and any(metric.key == ROC_AUC.key for metric in study.scorecard):
        reason = f"With over {MOST_RANKED} classes, only their mean is given."
        yield Skipped(topic="ROC AUC and average precision for each class", reason=reason)
    models = {"model": study.model, **study.models.rivals} if is_ranked else {"model": study.model}
    by_counts: dict[tuple[bool, bytes], list[Estimate]] = {}

    def measure(code: int) -> tuple[list[Record], int]:
        """The class's records, and how many rows it has."""
        name, rows, records = names[code], study.model.measured_rows(code, study.rows), list[Record]()
        for model, whole in models.items():
            one: TwoClassPredictions = whole.one_class(code, ranked=is_ranked and model == "model")
            scorecard = one.on(rows)
            counts = one.decides, scorecard[BASE_RATE].tally.cells.tobytes()
            # Among thousands of small classes many have the same four counts, and so the same figures.
            if is_ranked or rows.weighted or rows.dependence or counts not in by_counts:
                by_counts[counts] = [_of_class(m, scorecard[m]) for m in _FOR_EACH_CLASS if m in scorecard]
            records += (each.model_copy(update={"model": model, "at": {"class": name}}) for each in by_counts[counts])
            if model == "model" and rows.n:
                records += further(name, one, scorecard)
        return records, count_rows(study.dataset.merged, np.flatnonzero(one.truth[: study.dataset.scored]))

    measured = share(measure, range(len(names)), fewest=MANY_SMALL_JOBS)
    yield from (record for records, _ in measured for record in records)
    yield ClassSizes(rows=[size for _, size in measured]).stored()


def _of_class(metric: Metric[Any], estimator: Estimator[Any]) -> Estimate:
    if estimator.rows.n:
        return estimate(metric, estimator)
    return Estimate(metric=metric.key, value=None, reason="the label was never measured", n=0)
