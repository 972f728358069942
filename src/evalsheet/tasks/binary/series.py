"""The series that this task's analyses write and its sections read."""

from evalsheet.results import Column, Histogram, Shape


class ThresholdTable(Shape):
    """The thresholds that have estimates. The other fields need the card's costs."""

    name = "threshold_table"
    threshold: Column
    picked: float | None = None
    """The cheapest of all on the scored rows. Its cross-fitted estimates are stored at this threshold."""
    cheapest: float | None = None
    """The cheapest in the table, or on the validation rows."""
    on_validation: bool | None = None
    cheapest_unlisted: float | None = None
    """A threshold outside the card's table that is cheaper than any in it."""
    cheapest_unlisted_cost: float | None = None


class GainsTable(Shape):
    """The top shares that have estimates."""

    name = "gains_table"
    top: Column
    threshold: Column
    """The score at which each is cut."""
    shared: Column
    """How much of a flag each case gets that is tied at the cut, or 0 if the cut divides no tie."""


class ThresholdCurves(Shape):
    name = "threshold_curves"
    threshold: Column
    recall: Column
    precision: Column
    fpr: Column
    cost: Column | None = None
    never: float | None = None
    """The cost of flagging nothing."""
    always: float | None = None
    """The cost of flagging everything."""


class RankingCurves(Shape):
    """The points of the ROC and precision-recall curves, from flagging nothing to flagging everything."""

    name = "ranking_curves"
    fpr: Column
    recall: Column
    precision: Column


class CurveBand(Shape):
    """A pointwise confidence band."""

    x: Column
    low: Column
    high: Column
    approximate: bool


class RocBand(CurveBand):
    """For recall, at each false alarm rate."""

    name = "roc_band"


class PrecisionBand(CurveBand):
    """For precision, at each recall."""

    name = "precision_band"


class ScoreHistogram(Histogram):
    name = "score_histogram"
    negatives: Column
    """The share of the negative cases in each bin."""
    positives: Column


class MajorityRule(Shape):
    """Present when the baseline for accuracy is to give every case the commoner outcome."""

    name = "majority_rule"
    flags: bool
    """Whether that outcome is the positive one."""


class PrevalenceCurve(Shape):
    """Precision, with its interval, at other base rates."""

    name = "prevalence_curve"
    prevalence: Column
    precision: Column
    low: Column
    high: Column
