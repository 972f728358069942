"""Binary scores that are the chance of the predicted label, as PyCaret and Hugging Face's pipelines save them."""

import numpy as np

from evalsheet.arrays import Bools, Floats
from evalsheet.dataset.columns import Columns
from evalsheet.errors import Problem, quote
from evalsheet.text import fold

FEWEST_ROWS = 20


def chance_of_positive(scores: Floats, labels: Bools) -> Floats:
    # Rounded, so that 1 − 0.7 ties with 0.3.
    return np.where(labels, scores, np.round(1 - scores, 15))


def refuse_chosen_scores(
    columns: Columns, name: str, scores: Floats, labels: Bools | None, truth: Bools, fix: str
) -> None:
    """Ask, where probabilities look like the chance of whichever label was predicted."""
    live = columns.scored & ~columns.dropped & np.isfinite(scores)
    if columns.problems or not live.any():
        return
    if _looks_chosen(name, scores[live], None if labels is None else labels[live], truth[live]):
        cause = "it looks like the chance of the predicted label, and not of the positive one."
        fix = f"{fix} If it is the chance of the positive label, add `score_of: positive`."
        columns.problems.append(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))


def _looks_chosen(name: str, scores: Floats, labels: Bools | None, truth: Bools) -> bool:
    """A model's labels are a cut of its chances, which is a sharp test. Without it, only the truth can tell."""
    if labels is not None and not labels.any():
        return bool(len(scores) >= FEWEST_ROWS and scores.min() >= 0.5 and scores.max() > 0.75)
    if labels is not None and (labels.all() or _is_a_cut(scores, labels)):
        return False
    if labels is not None and _is_a_cut(chance_of_positive(scores, labels), labels):
        return True
    return _is_never_unsure(name, scores, truth)


def _is_a_cut(scores: Floats, labels: Bools) -> bool:
    return bool(scores[~labels].max() <= scores[labels].min())


def _is_never_unsure(name: str, scores: Floats, truth: Bools) -> bool:
    """No score is under a half, and many of the surest rows are negative or the name is PyCaret's."""
    if scores.min() < 0.5 or len(scores) < FEWEST_ROWS or not np.ptp(scores):
        return False
    surest = scores >= max(float(np.quantile(scores, 0.75)), 0.8)
    is_belied = surest.sum() >= FEWEST_ROWS / 4 and truth[surest].mean() < scores[surest].mean() - 0.2
    return bool(is_belied or fold(name) == "prediction_score")
