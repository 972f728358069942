"""Lists of results, one for each query: search, retrieval and recommendation."""

from typing import TYPE_CHECKING

from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.ranking.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.ranking.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.ranking.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.ranking.guess import GUESSER

    return GUESSER


TASK = Task(RankingCard, "text-ranking", _evaluation, _sections, _guesser, additions=_additions)
