"""Findings about forecasts."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results


def constant_history(results: Results) -> Iterator[Finding]:
    if (series := results.series.get("by_series")) and (undefined := series.facts["undefined"]):
        yield Finding(
            code="constant_history",
            severity="note",
            message=f"MASE and RMSSE leave out {undefined:,.0f} of the {series.facts['series']:,.0f} series, whose "
            "history is constant or no longer than a season.",
            advice="Use the unscaled measures, which include every series.",
            evidence="forecasts",
        )
