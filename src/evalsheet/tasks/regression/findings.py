"""Findings about the shape of the errors."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.regression.series import MissSizes
from evalsheet.wording.numbers import count, percent


def has_large_misses(results: Results) -> bool:
    mae, rmse = results.value("mae"), results.value("rmse")
    if not (mae and rmse):
        return False
    # Normal errors give the worst 5% of rows 28% of the squared error, and an RMSE of 1.25 times the MAE.
    return MissSizes.of(results).worst_share_of_squares >= 0.5 and rmse >= 1.3 * mae


def large_misses(results: Results) -> Iterator[Finding]:
    if not has_large_misses(results):
        return
    sizes = MissSizes.of(results)
    account = "accounts" if sizes.worst_rows == 1 else "account"
    yield Finding(
        code="large_misses",
        severity="warning",
        message=f"A few large misses drive RMSE, the average that weighs them most: {count(sizes.worst_rows, 'row')} "
        f"({percent(sizes.worst_share_of_rows)}) {account} for {percent(sizes.worst_share_of_squares)} of the "
        "squared error.",
        advice="Check those rows for faulty data. If they are real and costly, judge the model by RMSE.",
        evidence="errors",
        records=cite(sizes, results.estimate("mae"), results.estimate("rmse")),
        brief=f"A few misses ({percent(sizes.worst_share_of_rows)} of them) are far larger than the rest, so the "
        "average hides how bad one can be.",
    )
