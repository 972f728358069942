"""A judge's verdicts between the model's answers and another side's."""

from typing import TYPE_CHECKING

from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.pairwise.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.pairwise.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.pairwise.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.pairwise.guess import GUESSER

    return GUESSER


TASK = Task(PairwiseCard, "text-generation", _evaluation, _sections, _guesser, additions=_additions)
