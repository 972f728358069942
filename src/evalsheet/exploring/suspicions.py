"""One way in which a model could be at fault, as numbers that add up over the rows of any slice."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by
from evalsheet.predictions.losses import Grades
from evalsheet.results import Fault

LEAST_EFFECT = 0.2
"""In standard deviations, log odds or log rates. With a million rows, far less is beyond chance."""


class Diagnosis(NamedTuple):
    fault: Fault
    saved: Floats
    """The loss that each row of the slice would be spared."""
    against: str | None = None
    observed: float | None = None
    expected: float | None = None


class Suspicion(NamedTuple):
    """Each array has a value for every row, before its sampling weight."""

    signs: list[Floats]
    """A fault makes all their sums positive. The first leaves out whatever fault all the rows share."""
    spread: Floats
    """The standard deviation of a sign where there is no fault. It is negative where an error counts against one."""
    margin: Floats
    """What each sign must add up to for the fault to matter."""
    diagnose: Callable[[Bools], Diagnosis]


class Charges(NamedTuple):
    """All that a model is suspected of, on some rows."""

    suspicions: list[Suspicion]
    loss: Floats
    """What a cost is a share of."""
    loss_name: str


def of_grades(grades: Grades, weights: Floats, rivals: dict[str, Floats]) -> Charges:
    suspicions = [behind(grades, weights, name, [grades.loss - loss]) for name, loss in rivals.items()]
    for name, bar in grades.bars.items():
        gap, sides = grades.loss - bar, [] if grades.sides is None else [grades.sides, ~grades.sides]
        suspicions.append(behind(grades, weights, name, [gap, *(2 * gap * side for side in sides)]))
    return Charges(suspicions, grades.size * (grades.loss - min(grades.loss.min(), 0)), "loss")


def behind(grades: Grades, weights: Floats, name: str, gaps: list[Floats]) -> Suspicion:
    """A loss above another's by every one of these `gaps`, and by more than in the other rows."""
    shared = np.maximum(_stratum_means(grades, gaps[0], weights), 0)
    return of_gaps(
        grades,
        weights,
        [gaps[0] - shared, *gaps],
        lambda inside: Diagnosis("behind", (grades.size * gaps[0])[inside], name),
    )


def high_loss(grades: Grades, weights: Floats) -> Suspicion:
    def diagnose(inside: Bools) -> Diagnosis:
        elsewhere = _stratum_means(grades, grades.loss, weights * ~inside)
        return Diagnosis("high loss", np.nan_to_num(grades.size * (grades.loss - elsewhere))[inside])

    return of_gaps(grades, weights, [grades.loss - _stratum_means(grades, grades.loss, weights)], diagnose)


def of_gaps(grades: Grades, weights: Floats, gaps: list[Floats], diagnose: Callable[[Bools], Diagnosis]) -> Suspicion:
    """The gaps are in the units of the loss."""
    size = np.broadcast_to(grades.size, len(weights))

    def deviation(values: Floats) -> Floats:
        centred = values - _stratum_means(grades, values, weights)
        return np.asarray(size * np.sqrt(np.average(np.square(centred), weights=weights * np.square(size))))

    return Suspicion([size * gap for gap in gaps], deviation(gaps[0]), LEAST_EFFECT * deviation(grades.loss), diagnose)


def _stratum_means(grades: Grades, values: Floats, weights: Floats) -> Floats:
    strata: Ints = np.zeros(len(values), int) if grades.strata is None else grades.strata
    weights = weights * grades.size
    return ratio(sum_by(strata, weights * values, 0), sum_by(strata, weights, 0))[strata]
