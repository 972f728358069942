"""What a forecast does, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.regression import average_miss
from evalsheet.wording.summary import summarise


def forecast_summary(results: Results) -> Summary:
    facts, mape = results.series["by_series"].facts, results.estimate("mape")
    count, opening, breakdown = int(facts["series"]), average_miss(results), None
    if count > 1 and mape and mape.value:
        # Series differ in size and unit, so their mean miss would say little.
        share = quantity(results, mape, bare=True)
        opening = f"The model misses by {share} of the true value on average{likely(results, mape)}."
    if count > 1:
        parts: dict[str, tuple[float, Style]] = {
            "beat the baseline": (facts["better"], "good"),
            "match it": (count - facts["better"] - facts["worse"], "fair"),
            "fall behind it": (facts["worse"], "bad"),
        }
        breakdown = out_of_every(
            "series",
            {label: part for label, part in parts.items() if part[0]},
            "Each series is judged by its average miss.",
        )
    ahead = int(facts["furthest"])
    detail = f"They are of “{results.card['truth']}” in {f'{count:,} series' if count > 1 else 'one series'}, "
    return summarise(
        results, opening, detail + (f"up to {ahead:,} steps ahead." if ahead > 1 else "one step ahead."), breakdown
    )
