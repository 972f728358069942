"""Classification into one of several classes."""

from typing import TYPE_CHECKING

from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.multiclass.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.multiclass.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.multiclass.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.multiclass.guess import GUESSER

    return GUESSER


TASK = Task(MulticlassCard, "tabular-classification", _evaluation, _sections, _guesser, additions=_additions)
