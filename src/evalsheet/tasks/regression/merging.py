"""What must be kept of rows that are too many to hold."""

from collections.abc import Iterator

from evalsheet.analysis.order_statistics import Cut, at_median_distance, at_shares, measured_slices
from evalsheet.dataset.merged import Merging, Number, by_model
from evalsheet.metrics.numbers import MEDIAN_AE
from evalsheet.tasks.regression.card import RegressionCard
from evalsheet.tasks.regression.study import RegressionStudy


def merging(card: RegressionCard) -> Merging:
    """Each error is tallied by itself, since a good model's would be lost in the cells of its truths."""
    rivals, scores = card.compare.values(), by_model(card, card.prediction)
    names = dict.fromkeys(scores.values())
    own, *others = (Number(_error_of(name), [0], error_of=(name, card.truth)) for name in names)
    numbers = [own, Number(card.truth, [0]), *others, *(Number(name, is_incidental=True) for name in names)]
    unfit = [key for key in ("quantiles", "prediction_intervals") if any(getattr(of, key) for of in (card, *rivals))]
    return Merging(numbers, scores, None, unfit)


def cuts(study: RegressionStudy, merging: Merging) -> Iterator[Cut]:
    yield at_shares(study.card.truth, study.training or study.rows, [0.5])
    centres = {"baseline": (study.card.truth, study.constants[MEDIAN_AE].value)}
    centres |= {model: (_error_of(column), 0) for model, column in merging.scores.items()}
    for model, (column, centre) in centres.items():
        yield from (at_median_distance(column, rows, centre) for rows in measured_slices(study, MEDIAN_AE, model))


def _error_of(column: str) -> str:
    return f" error of {column}"
