"""The numbers behind a forecast's charts and sentences."""

from typing import ClassVar

from evalsheet.results import Column, Shape


class BySeries(Shape):
    """Quantiles of the headline over the time series, for the model and the baseline, and counts of those series."""

    name: ClassVar[str] = "by_series"
    share: Column
    ours: Column
    baseline: Column
    furthest: int
    """The longest horizon."""
    series: int
    undefined: int
    """Those with no MASE."""
    ranked: int | None = None
    """Those whose headline is defined. Version 1 lacks it."""
    better: int
    worse: int
    """Than the baseline."""
    labels: list[str] = []
    """The headline's key. Version 1 lacks it."""


class Trace(Shape):
    """The end of one time series' history, and then its forecasts. Step 0 is the origin."""

    step: Column
    day: Column | None = None
    """Each step's date, in days since 1970, if the times are dates."""
    truth: Column
    forecast: Column
    baseline: Column
    low: Column | None = None
    high: Column | None = None
    """The widest prediction interval."""
    labels: list[str]
    """The time series' name."""


class WorstTrace(Trace):
    name: ClassVar[str] = "forecast worst"


class MiddleTrace(Trace):
    name: ClassVar[str] = "forecast middle"


class BestTrace(Trace):
    name: ClassVar[str] = "forecast best"


class UnrankedTrace(Trace):
    """Where the headline is undefined in every time series."""

    name: ClassVar[str] = "forecast only"
