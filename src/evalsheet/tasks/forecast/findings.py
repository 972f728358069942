"""Findings about forecasts."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.forecast.series import BySeries


def constant_history(results: Results) -> Iterator[Finding]:
    counts = BySeries.of(results)
    if counts.undefined:
        yield Finding(
            code="constant_history",
            severity="note",
            message=f"MASE and RMSSE leave out {counts.undefined:,} of the {counts.series:,} series, whose "
            "history is constant or no longer than a season.",
            advice="Use the unscaled measures, which include every series.",
            evidence="forecasts",
            records=cite(counts),
            brief=f"The main measure leaves out {counts.undefined:,} of the {counts.series:,} series, for a history "
            "that is flat or too short, so it says nothing about those.",
        )
