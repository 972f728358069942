"""Time to an event, where some cases were not followed for long enough to see it."""

from typing import TYPE_CHECKING

from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.survival.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.survival.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.survival.additions import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.survival.guess import GUESSER

    return GUESSER


TASK = Task(SurvivalCard, "other", _evaluation, _sections, _guesser, additions=_additions)
