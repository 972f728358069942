"""Whether a model's own prediction intervals hold the truth as often as they claim."""

from evalsheet.report.blocks import Cell, Row, Section, Table, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes
from evalsheet.report.sections.quantiles import scores_by_level
from evalsheet.results import Estimate, Results, Setting
from evalsheet.results.prediction_intervals import PredictionIntervals, QuantileLevels
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import listing
from evalsheet.wording.quantiles import claim

_REMEDIES: dict[tuple[float | None, ...], str] = {
    (0, -1): "Only the upper end of the {} range is shown to be off: it needs raising.",
    (1, 0): "Only the lower end of the {} range is shown to be off: it needs lowering.",
    (-1, -1): "Both ends of the {} range are too low, so move it up before widening it.",
    (1, 1): "Both ends of the {} range are too high, so move it down before widening it.",
}
"""By how the lower and the upper end lean."""


def prediction_intervals(results: Results) -> Section | None:
    if not (ranges := PredictionIntervals.find(results)):
        return None
    rows, records, too_narrow = [], [], []
    for level, width in zip(ranges.level, ranges.width, strict=True):
        coverage, name = results.estimate("interval_coverage", at={"level": level}), claim(level)
        assert coverage
        if _is_too_narrow(coverage, level):
            too_narrow.append(name)
        word = Cell(_verdict(coverage, level), style="word")
        rows.append(Row([Cell(name), cell(results, coverage), Cell(number(width, whole=False)), word]))
        records.append(coverage)
    conclusion = (
        f"The model’s own {listing(too_narrow)} ranges hold the truth less often than they claim."
        if too_narrow
        else "These rows give no sign that the model’s own ranges are too narrow."
    )
    head = [Cell("Claimed coverage"), Cell("Actual coverage"), Cell("Mean width"), Cell("The range is", style="word")]
    notes = [intervals_note(results), *mark_notes(results, records)]
    table = Table("How often the truth fell inside the predicted range", head, rows, notes, "inline")
    scores = scores_by_level(results, "interval_score", ranges.level)
    return Section(
        "prediction-intervals",
        "Prediction intervals",
        [lead(conclusion, _end_at_fault(results, ranges)), table, *scores],
    )


def claimed_level(_results: Results, metric: str, at: Setting) -> str:
    """Small print beside a measure that has a level, in the tables of every measure."""
    opening = "claimed" if metric.endswith("_coverage") else "at"
    return f"{opening} {claim(float(at['level']))}" if "level" in at else ""


def _end_at_fault(results: Results, ranges: PredictionIntervals) -> str:
    """Of the widest range that is too narrow, if its ends are quantiles. Widening both would then be wasteful."""
    quantiles = QuantileLevels.find(results)
    leans = dict(zip(quantiles.level, quantiles.lean, strict=True)) if quantiles else {}
    for level in sorted(ranges.level, reverse=True):
        coverage = results.estimate("interval_coverage", at={"level": level})
        ends = tuple(leans.get(round(0.5 + side * level / 2, 10)) for side in (-1, 1))
        if coverage and _is_too_narrow(coverage, level) and ends in _REMEDIES:
            return _REMEDIES[ends].format(claim(level))
    return ""


def _is_too_narrow(coverage: Estimate, level: float) -> bool:
    return coverage.high is not None and coverage.high < level


def _verdict(coverage: Estimate, level: float) -> str:
    if _is_too_narrow(coverage, level):
        return "Too narrow"
    return "Too wide" if coverage.low is not None and coverage.low > level else "Not shown to be off"
