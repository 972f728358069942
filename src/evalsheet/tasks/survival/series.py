"""The series that this task's analyses write and its sections read."""

from evalsheet.results import Column, Shape
from evalsheet.results.classifiers import ReliabilityBand


def at_horizon(horizon: float, model: str = "model") -> str:
    """What a series for one horizon is stored under."""
    return f"{model} at {horizon:.15g}"


class Endings(Shape):
    """How many rows ended in each way: by each horizon, and then in all."""

    name = "endings"
    time: Column
    events: Column
    competing: Column
    censored: Column
    followed: Column
    """Those that reach the horizon with no event."""
    all_events: float
    all_competing: float


class Allowances(Shape):
    """How far off the risks must be for a finding."""

    name = "calibration_allowances"
    time: Column
    ratio: Column
    """The least distance of observed over expected from 1 that matters, at each horizon."""
    overall: float
    """How many times further an interval must reach to hold at every horizon at once."""
    in_groups: float
    """And in every group too."""


class RiskBins(ReliabilityBand):
    """The observed risk at one horizon, in bins of the predicted risk."""

    name = "risk_bins"


class RiskThresholds(Shape):
    """Those that have estimates at one horizon."""

    name = "risk_thresholds"
    threshold: Column


class RiskCurves(Shape):
    """The observed risk through time, with a point for each risk group and time."""

    name = "risk_curves"
    group: Column
    """From 0, the lowest."""
    time: Column
    risk: Column
    low: Column
    high: Column
    rows: Column
    """In the point's group."""
    predicted: Column
    """The group's mean predicted risk, at a time that is a horizon."""
