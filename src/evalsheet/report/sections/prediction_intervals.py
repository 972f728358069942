"""How a model of numbers misses."""

from evalsheet.report.blocks import Cell, Row, Section, Table, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes
from evalsheet.results import Results
from evalsheet.wording.numbers import number, setting
from evalsheet.wording.phrases import listing


def prediction_intervals(results: Results) -> Section | None:
    if not (ranges := results.series.get("prediction_intervals")):
        return None
    rows, records, too_narrow = [], [], []
    for level, width in zip(ranges.numbers("level"), ranges.numbers("width"), strict=True):
        coverage, name = results.estimate("interval_coverage", at={"level": level}), setting(100 * level) + "%"
        assert coverage
        word = (
            "Too narrow"
            if (coverage.high or 0) < level
            else "Too wide"
            if (coverage.low or 0) > level
            else "Not shown to be off"
        )
        too_narrow += [name] * (word == "Too narrow")
        rows.append(
            Row([Cell(name), cell(results, coverage), Cell(number(width, whole=False)), Cell(word, style="word")])
        )
        records.append(coverage)
    conclusion = (
        f"The model’s own {listing(too_narrow)} ranges hold the truth less often than they claim."
        if too_narrow
        else "These rows give no sign that the model’s own ranges are too narrow."
    )
    head = [Cell("Claimed coverage"), Cell("Actual coverage"), Cell("Mean width"), Cell("The range is", style="word")]
    notes = [intervals_note(results), *mark_notes(results, records)]
    table = Table("How often the truth fell inside the predicted range", head, rows, notes, "inline")
    return Section("prediction-intervals", "Prediction intervals", [lead(conclusion), table])
