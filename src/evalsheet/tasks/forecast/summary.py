"""What a forecast does, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.misses import average_miss
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise


def is_squared(results: Results) -> bool:
    return results.setup.headline in ("rmsse", "rmse", "mse")


def forecast_summary(results: Results) -> Summary:
    facts = results.series["by_series"].facts
    count, breakdown = int(facts["series"]), None
    if count > 1:
        measure = results.measures[results.setup.headline]
        parts: dict[str, tuple[float, Style]] = {
            "beat the baseline": (facts["better"], "good"),
            "match it": (count - facts["better"] - facts["worse"], "fair"),
            "fall behind it": (facts["worse"], "bad"),
        }
        breakdown = out_of_every(
            "series",
            {label: part for label, part in parts.items() if part[0]},
            f"Each series is judged by its {'average miss' if measure.key in ('mase', 'mae') else measure.label}.",
        )
    ahead = int(facts["furthest"])
    detail = f"They are of “{results.card['truth']}” in {f'{count:,} series' if count > 1 else 'one series'}, "
    return summarise(
        results,
        _opening(results, count),
        detail + (f"up to {ahead:,} steps ahead." if ahead > 1 else "one step ahead."),
        breakdown,
    )


def _opening(results: Results, series: int) -> str:
    rmse, mape = results.estimate("rmse"), results.estimate("mape")
    if is_squared(results) and rmse and rmse.value:
        miss = quantity(results, rmse, named=True)
        return f"The model misses by {miss}, on an average in which large misses weigh more."
    if series > 1 and mape and mape.value:
        # Series differ in size and unit, so their mean miss would say little.
        share = quantity(results, mape, bare=True)
        return f"The model misses by {share} of the true value on average{likely(results, mape)}."
    return average_miss(results)
