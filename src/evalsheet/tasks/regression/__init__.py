"""Regression: a predicted number for each case, set against the best constant."""

from typing import TYPE_CHECKING

from evalsheet.tasks.regression.card import RegressionCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.regression.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.regression.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.regression.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.regression.guess import GUESSER

    return GUESSER


TASK = Task(RegressionCard, "tabular-regression", _evaluation, _sections, _guesser, additions=_additions)
