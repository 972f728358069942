"""Classification with any number of labels to a case."""

from typing import TYPE_CHECKING

from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.multilabel.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.multilabel.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.multilabel.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.multilabel.guess import GUESSER

    return GUESSER


TASK = Task(MultilabelCard, "tabular-classification", _evaluation, _sections, _guesser, additions=_additions)
