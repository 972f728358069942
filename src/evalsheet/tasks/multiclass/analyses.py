"""What each class is mistaken for, and how far down the list the truth lies."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.records import against_baseline, estimate
from evalsheet.arrays import sum_by
from evalsheet.metrics.classes import TOP_K
from evalsheet.results import Record, Skipped
from evalsheet.tasks.multiclass.baselines import commonest_classes
from evalsheet.tasks.multiclass.read import usual_ks
from evalsheet.tasks.multiclass.series import Confusions, TopK
from evalsheet.tasks.multiclass.study import MulticlassStudy

MOST_CONFUSIONS = 400


def confusions(study: MulticlassStudy) -> Iterator[Record]:
    """The commonest pairs of true and predicted class, which with up to 20 classes are all of them."""
    rows, size = study.rows, len(study.model.names)
    truth, predicted = rows.of(study.model.truth), rows.of(study.model.predicted)
    pairs, pair_of_row = np.unique(truth.astype(np.int64) * size + predicted, return_inverse=True)
    weights, of_class = sum_by(pair_of_row, rows.weights, 0), rows.sum_by(truth, size)
    kept = np.lexsort((-weights, pairs // size == pairs % size))[:MOST_CONFUSIONS]
    true, said = np.divmod(pairs[kept], size)
    yield Confusions(truth=true, predicted=said, count=weights[kept], share=weights[kept] / of_class[true]).stored()


def top_k(study: MulticlassStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if model.scores is None:
        reason = "They need a column of `scores` for each class" + (", and rows that fit in memory" * bool(rows.merged))
        yield Skipped(topic="Top-k accuracy, ranking and log loss", reason=f"{reason}.")
        return
    shares = model.shares(rows) if study.training is None else model.shares(study.training)
    ks = sorted({1, *(study.card.k or usual_ks(len(model.names)))})
    for k in ks:
        estimator, at = model.among_top(rows, k), {"k": k}
        yield estimate(TOP_K, estimator, at=at)
        yield from against_baseline(TOP_K, estimator, commonest_classes(model, rows, shares, k), at=at)
        for name, rival in study.models.rivals.items():
            if rival.scores is not None:
                yield estimate(TOP_K, rival.among_top(rows, k), model=name, at=at)
    yield TopK(k=ks).stored()
