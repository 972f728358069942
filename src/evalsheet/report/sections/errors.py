"""How a model of numbers misses."""

from evalsheet.report.blocks import Cell, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes
from evalsheet.report.figures.errors import error_by_size, error_distribution, predicted_against_actual, residuals
from evalsheet.results import Results
from evalsheet.wording.numbers import count, number, percent, setting
from evalsheet.wording.phrases import listing, stated

_WHICH_AVERAGE = (
    "Choose between the two by what a miss costs. If a miss twice as large costs twice as much, use MAE. If it costs "
    "far more than twice as much, use RMSE."
)


def errors(results: Results) -> Section | None:
    sizes, mae, rmse = results.series.get("miss_sizes"), results.value("mae"), results.value("rmse")
    if not sizes:
        return None
    worst = (
        f"the worst {percent(sizes.facts['worst_share_of_rows'])} of cases ({count(sizes.facts['worst_rows'], 'row')}) "
        f"account for {percent(sizes.facts['worst_share_of_squares'])} of the squared error."
    )
    if not (mae and rmse):
        conclusion = "The model makes no errors on these rows."
    elif any(finding.code == "large_misses" for finding in results.findings):
        conclusion = f"A few large misses drive RMSE: {worst}"
    else:
        is_usual = sizes.facts["worst_share_of_squares"] < 0.4
        opening = "RMSE is not driven by a few outlying misses" if is_usual else "The largest misses weigh heavily"
        conclusion = f"{opening}: {worst} Bell-shaped errors give 28% for the worst 5%."
    text = f"{stated(results, 'mae')} {stated(results, 'rmse')} {_WHICH_AVERAGE}"
    blocks = [Text(text)]
    if (mape := results.estimate("mape")) and mape.value is None:
        blocks.append(Text(f"MAPE is withheld, because {mape.reason}."))
    spread = (predicted_against_actual, residuals, error_distribution) if "error_histogram" in results.series else ()
    figures = [draw(results) for draw in (*spread, error_by_size)]
    return Section("errors", "How the model misses", [lead(conclusion), *blocks, Figures(figures)])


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
