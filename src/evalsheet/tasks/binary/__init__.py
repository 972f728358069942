"""Binary classification."""

from typing import TYPE_CHECKING

from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.binary.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.binary.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.binary.sections.additions import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.binary.guess import GUESSER

    return GUESSER


TASK = Task(BinaryCard, "tabular-classification", _evaluation, _sections, _guesser, additions=_additions)
