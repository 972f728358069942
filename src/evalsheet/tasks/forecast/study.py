"""What a forecast's own analyses are given."""

from collections.abc import Callable
from dataclasses import dataclass

from evalsheet.analysis.numeric import NumericStudy
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.predictions import ForecastPredictions
from evalsheet.tasks.forecast.seasons import Observed


@dataclass(frozen=True, kw_only=True)
class ForecastStudy(NumericStudy[ForecastCard, ForecastPredictions]):
    baseline_forecasts: ForecastPredictions
    """Those of the card's baseline column, or else of the simple rule."""
    history: Observed | None
    dates: list[Observed]
    name_series: Callable[[int], str]
    """From a series' code to its name in the file."""
