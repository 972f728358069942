"""Findings about the shape of the errors."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.wording.numbers import count, percent


def large_misses(results: Results) -> Iterator[Finding]:
    sizes, mae, rmse = results.series.get("miss_sizes"), results.value("mae"), results.value("rmse")
    # Bell-shaped errors give the worst 5% of rows 28% of the squared error, and an RMSE of 1.25 times the MAE.
    if sizes and mae and rmse and sizes.facts["worst_share_of_squares"] >= 0.5 and rmse >= 1.3 * mae:
        facts = sizes.facts
        yield Finding(
            code="large_misses",
            severity="warning",
            message=f"A few large misses drive RMSE, the average that weighs them most: "
            f"{count(facts['worst_rows'], 'row')} "
            f"({percent(facts['worst_share_of_rows'])}) account{'s' * (facts['worst_rows'] == 1)} for "
            f"{percent(facts['worst_share_of_squares'])} of the squared error.",
            advice="Check those rows for faulty data. If they are real and costly, judge the model by RMSE.",
            evidence="errors",
        )
