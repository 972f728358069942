"""A regression's own sections of the report."""

from evalsheet.report.blocks import Figures, Section, Text, lead
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.prediction_intervals import claimed_level, prediction_intervals
from evalsheet.report.sections.quantiles import quantiles
from evalsheet.results import Results
from evalsheet.tasks.regression.charts import (
    error_by_size,
    error_distribution,
    miss_curves,
    predicted_against_actual,
    residuals,
)
from evalsheet.tasks.regression.series import ErrorHistogram, MissSizes
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import stated

_WHICH_AVERAGE = (
    "Choose between the two by what a miss costs. If a miss twice as large costs twice as much, use MAE. If it costs "
    "far more than twice as much, use RMSE."
)


def errors(results: Results) -> Section:
    sizes, mae, rmse = MissSizes.of(results), results.value("mae"), results.value("rmse")
    worst = (
        f"the worst {percent(sizes.worst_share_of_rows)} of cases ({count(sizes.worst_rows, 'row')}) "
        f"account for {percent(sizes.worst_share_of_squares)} of the squared error."
    )
    if not (mae and rmse):
        conclusion = "The model makes no errors on these rows."
    elif any(finding.code == "large_misses" for finding in results.findings):
        conclusion = f"A few large misses drive RMSE: {worst}"
    else:
        is_usual = sizes.worst_share_of_squares < 0.4
        opening = "RMSE is not driven by a few outlying misses" if is_usual else "The largest misses weigh heavily"
        conclusion = f"{opening}: {worst} Bell-shaped errors give 28% for the worst 5%."
    text = f"{stated(results, 'mae')} {stated(results, 'rmse')} {_WHICH_AVERAGE}"
    blocks = [Text(text)]
    if (mape := results.estimate("mape")) and mape.value is None:
        blocks.append(Text(f"MAPE is withheld, because {mape.reason}."))
    spread = (predicted_against_actual, residuals, error_distribution) if ErrorHistogram.find(results) else ()
    figures = [draw(results) for draw in (*spread, error_by_size)]
    return Section("errors", "How the model misses", [lead(conclusion), *blocks, Figures(figures)])


SECTIONS: Sections = {"errors": errors, "quantiles": quantiles, "prediction-intervals": prediction_intervals}
ADDITIONS = Additions(rival_charts=miss_curves, measure_detail=claimed_level)
