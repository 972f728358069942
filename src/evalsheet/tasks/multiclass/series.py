"""The series that this task's analyses write and its sections read."""

from evalsheet.results import Column, Shape


class Confusions(Shape):
    """Cells of the confusion matrix: the mistakes from the commonest down, and then the diagonal."""

    name = "confusions"
    truth: Column
    """A place in `setup.classes`."""
    predicted: Column
    count: Column
    share: Column
    """Of the true class."""


class TopK(Shape):
    """The values of k at which top-k accuracy has estimates."""

    name = "top_k"
    k: Column


class CutoffTable(Shape):
    """The cut-offs on confidence that have estimates."""

    name = "cutoff_table"
    threshold: Column


class CutoffCurve(Shape):
    """The accuracy-coverage curve of selective classification."""

    name = "cutoff_curve"
    answered: Column
    accuracy: Column
