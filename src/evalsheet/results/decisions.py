"""The series of any task whose predicted risks lead to decisions."""

from evalsheet.results.shapes import Column, Shape


class DecisionCurve(Shape):
    """Net benefit against the threshold probability (Vickers and Elkin, 2006)."""

    name = "decision_curve"
    risk: Column
    model: Column
    always: Column
    """The net benefit of flagging everything."""
    operating: float | None = None
    """The risk at the threshold in use."""
