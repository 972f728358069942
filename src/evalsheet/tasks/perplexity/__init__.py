"""How well a language model predicts text."""

from typing import TYPE_CHECKING

from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.perplexity.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.perplexity.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.perplexity.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.perplexity.guess import GUESSER

    return GUESSER


TASK = Task(PerplexityCard, "text-generation", _evaluation, _sections, _guesser, additions=_additions)
