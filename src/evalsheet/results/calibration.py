"""The series behind the smooth calibration curve, and behind calibration in each group, grade and site."""

from evalsheet.results.base import Setting
from evalsheet.results.shapes import Column, Shape

CALIBRATED = "calibration"
"""The slicing that lists the groups whose calibration the card asks to see."""
OVER_SITES: Setting = {"over": "sites"}
AT_A_NEW_SITE: Setting = {"site": "new"}


class SmoothCurve(Shape):
    """The true rate against the predicted one, with a pointwise band."""

    name = "smooth_calibration"
    predicted: Column
    observed: Column
    low: Column
    high: Column


class GroupCurves(SmoothCurve):
    """The curves of those groups that have one, end to end."""

    name = "group_curves"
    group: Column
    """Each point's place in the slicing."""

    def of_group(self, place: int) -> SmoothCurve | None:
        points = [point for point, group in enumerate(self.group) if group == place]
        columns = {key: [getattr(self, key)[point] for point in points] for key in SmoothCurve.model_fields}
        return SmoothCurve.model_validate(columns) if points else None


class GroupEvents(Shape):
    """For each group of the slicing. Only those of a column with an `order` have the one-sided p-values."""

    name = "group_events"
    events: Column
    """How many rows are positive, whatever their weights."""
    jeffreys: Column
    binomial: Column
    adjusted: Column
    """The binomial test's, after Holm's correction."""


class SiteSpread(Shape):
    """For each pooled metric: how far the sites truly differ."""

    name = "site_spread"
    labels: list[str]
    sites: Column
    """How many have a figure to pool."""
    tau: Column
    """On the log scale for a ratio, and on the logit scale for an area."""
    i_squared: Column
    p_value: Column
