"""Class by class: each one's own metrics, what it is mistaken for, and how far down the list the truth lies."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.records import against_baseline, estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import sum_by
from evalsheet.card.classes import MulticlassCard
from evalsheet.metrics.classes import TOP_K
from evalsheet.metrics.decisions import BASE_RATE, F1, PRECISION, RECALL
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import BRIER
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC
from evalsheet.models.class_baselines import commonest_classes
from evalsheet.models.classifier import Classifier
from evalsheet.models.multiclass import Multiclass
from evalsheet.models.multiclass_columns import usual_ks
from evalsheet.results import Estimate, Record, Skipped
from evalsheet.samples.sample import Sample, Scorecard

MulticlassStudy = Study[MulticlassCard, Multiclass]
Further = Callable[[str, Classifier, Scorecard], Iterable[Record]]
"""More records for one class, from a scorecard whose rows are already sorted and tallied."""
FOR_EACH_CLASS = (RECALL, PRECISION, F1, BASE_RATE, ROC_AUC, AVERAGE_PRECISION, BRIER)
MOST_RANKED = 100
MOST_CONFUSIONS = 400


def each_class(study: Study[Any, Any], further: Further = lambda *_: ()) -> Iterator[Record]:
    """For any model that has `names` and can give one class as a binary model."""
    names: list[str] = study.model.names
    is_ranked = len(names) <= MOST_RANKED
    if not is_ranked and any(metric.key == ROC_AUC.key for metric in study.scorecard):
        reason = f"With over {MOST_RANKED} classes, only their mean is given."
        yield Skipped(topic="ROC AUC and average precision for each class", reason=reason)
    sizes, by_counts = [], dict[tuple[bool, bytes], list[Estimate]]()
    for code, name in enumerate(names):
        rows = study.model.measured_rows(code, study.rows)
        for model, whole in {"model": study.model, **(study.models.rivals if is_ranked else {})}.items():
            one: Classifier = whole.one_class(code, ranked=is_ranked and model == "model")
            scorecard = one.on(rows)
            counts = one.decides, scorecard[BASE_RATE].tally.cells.tobytes()
            # Among thousands of small classes many have the same four counts, and so the same figures.
            if is_ranked or rows.weighted or rows.dependence or counts not in by_counts:
                by_counts[counts] = [_of_class(m, scorecard[m]) for m in FOR_EACH_CLASS if m in scorecard]
            yield from (each.model_copy(update={"model": model, "at": {"class": name}}) for each in by_counts[counts])
            if model == "model" and rows.n:
                yield from further(name, one, scorecard)
        sizes.append(np.count_nonzero(one.truth[: study.rows.n]))
    yield series("class_sizes", rows=sizes)


def _of_class(metric: Metric[Any], sample: Sample[Any]) -> Estimate:
    if sample.rows.n:
        return estimate(metric, sample)
    return Estimate(metric=metric.key, value=None, reason="the label was never measured", n=0)


def confusions(study: MulticlassStudy) -> Iterator[Record]:
    """The commonest pairs of true and predicted class, which with up to 20 classes are all of them."""
    rows, size = study.rows, len(study.model.names)
    truth, predicted = rows.of(study.model.truth), rows.of(study.model.predicted)
    pairs, pair_of_row = np.unique(truth.astype(np.int64) * size + predicted, return_inverse=True)
    weights, of_class = sum_by(pair_of_row, rows.weights, 0), rows.sum_by(truth, size)
    kept = np.lexsort((-weights, pairs // size == pairs % size))[:MOST_CONFUSIONS]
    true, said = np.divmod(pairs[kept], size)
    yield series("confusions", truth=true, predicted=said, count=weights[kept], share=weights[kept] / of_class[true])


def top_k(study: MulticlassStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if model.scores is None:
        yield Skipped(
            topic="Top-k accuracy, ranking and log loss", reason="They need a column of `scores` for each class."
        )
        return
    shares = model.shares(rows) if study.training is None else model.shares(study.training)
    ks = sorted({1, *(study.card.k or usual_ks(len(model.names)))})
    for k in ks:
        sample, at = model.among_top(rows, k), {"k": k}
        yield estimate(TOP_K, sample, at=at)
        yield from against_baseline(TOP_K, sample, commonest_classes(model, rows, shares, k), at=at)
        for name, rival in study.models.rivals.items():
            if rival.scores is not None:
                yield estimate(TOP_K, rival.among_top(rows, k), model=name, at=at)
    yield series("top_k", k=ks)
