"""Stretches of tokens that a model marks in sentences: named entities, slots and chunks."""

from typing import TYPE_CHECKING

from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.spans.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.spans.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.spans.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.spans.guess import GUESSER

    return GUESSER


TASK = Task(SpansCard, "token-classification", _evaluation, _sections, _guesser, additions=_additions)
