"""A suite of behavioural tests."""

from typing import TYPE_CHECKING

from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.behaviour.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.behaviour.sections import SECTIONS

    return SECTIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.behaviour.guess import GUESSER

    return GUESSER


TASK = Task(BehaviourCard, "text-classification", _evaluation, _sections, _guesser, sections_follow="shift")
