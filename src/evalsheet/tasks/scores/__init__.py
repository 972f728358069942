"""One grade for each item, as from a benchmark or a rubric."""

from typing import TYPE_CHECKING

from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.scores.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.scores.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.scores.suite.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.scores.guess import GUESSER

    return GUESSER


TASK = Task(ScoresCard, "text-generation", _evaluation, _sections, _guesser, additions=_additions)
