"""Forecasts of one series or many, set against the seasonal naive forecast."""

from typing import TYPE_CHECKING

from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.task import Task

if TYPE_CHECKING:
    from evalsheet.analysis.evaluation import Evaluation
    from evalsheet.guessing.guess import Guesser
    from evalsheet.report.sections import Sections
    from evalsheet.report.sections.additions import Additions


def _evaluation() -> "Evaluation":
    from evalsheet.tasks.forecast.evaluation import EVALUATION

    return EVALUATION


def _sections() -> "Sections":
    from evalsheet.tasks.forecast.sections import SECTIONS

    return SECTIONS


def _additions() -> "Additions":
    from evalsheet.tasks.forecast.sections import ADDITIONS

    return ADDITIONS


def _guesser() -> "Guesser":
    from evalsheet.tasks.forecast.guess import GUESSER

    return GUESSER


TASK = Task(ForecastCard, "time-series-forecasting", _evaluation, _sections, _guesser, additions=_additions)
