"""Binary classification."""

from typing import TYPE_CHECKING

from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.binary.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.binary.sections import SECTIONS

    return SECTIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.binary.guess import guess

    return guess


TASK = Task(BinaryCard, "tabular-classification", _evaluation, _sections, _guesser)
