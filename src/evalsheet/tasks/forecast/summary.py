"""What a forecast does, in plain words."""

from evalsheet.results import Breakdown, Portion, Results, Summary
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.series import BySeries
from evalsheet.wording.breakdown import Style
from evalsheet.wording.misses import average_miss, opening_sentences
from evalsheet.wording.names import named
from evalsheet.wording.phrases import likely, lower, quantity
from evalsheet.wording.summary import summarise


def is_squared(results: Results) -> bool:
    return results.task_headline in ("rmsse", "rmse", "mse")


def forecast_summary(results: Results[ForecastCard]) -> Summary:
    card, counts = results.settings, BySeries.of(results)
    series = f"{counts.series:,} series" if counts.series > 1 else "one series"
    ahead = f"up to {counts.furthest:,} steps" if counts.furthest > 1 else "one step"
    opening, *then = opening_sentences(results, _opening(results, counts.series))
    if (
        results.task_headline != "wape"
        and card.predicts_the_middle
        and (wape := results.estimate("wape"))
        and wape.value
    ):
        then.insert(0, f"Its misses add up to {quantity(results, wape, bare=True)} of the true total.")
    return summarise(
        results,
        opening,
        f"They are of “{named(card.truth)}” in {series}, {ahead} ahead.",
        _against_the_baseline(results, counts) if counts.series > 1 else None,
        then=then,
        held_out=_held_out(card),
        dependence_is_said=True,
    )


def _against_the_baseline(results: Results, counts: BySeries) -> Breakdown | None:
    measure, baseline = results.measures[results.task_headline], results.estimate("mae", model="baseline")
    rule = baseline.rule if baseline else "the baseline"
    parts: dict[str, tuple[float, Style]] = {
        "are forecast better than by a simple rule": (counts.better, "good"),
        "equally well": (counts.series - counts.better - counts.worse, "fair"),
        "worse": (counts.worse, "bad"),
    }
    miss = "average miss" if measure.key in ("mase", "mae") else lower(measure.label)
    judged = sum(size for size, _ in parts.values())
    return Breakdown(
        title=f"Of the {judged:,.0f} series",
        parts=[
            Portion(number=f"{size:,.0f}", label=label, share=size / judged, style=style)
            for label, (size, style) in parts.items()
            if size
        ],
        note=f"Each series is judged by its {miss}, and the rule is {rule}.",
    )


def _held_out(card: ForecastCard) -> str:
    if card.history and card.time_column:
        return "They come after the training history."
    return "The training history is in a file of its own." if card.history else ""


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
