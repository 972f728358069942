"""Text that a model wrote, against a reference: transcripts, translations and short answers."""

from typing import TYPE_CHECKING

from evalsheet.tasks.task import Task
from evalsheet.tasks.text.card import TextCard

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.text.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.text.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.text.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.text.guess import GUESSER

    return GUESSER


TASK = Task(TextCard, "text-generation", _evaluation, _sections, _guesser, additions=_additions)
