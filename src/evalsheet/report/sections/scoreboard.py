"""Page one's chart of the model against the baseline. It is set in HTML, so that it can refold on a phone."""

from evalsheet.report.blocks import Dot, Gauge, Scoreboard
from evalsheet.results import Estimate, Results
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import capital, label_with_unit, plain


def scoreboard(results: Results, keys: list[str]) -> Scoreboard:
    caption = "Dots are the results here, and bars are their likely ranges."
    title = "The results"
    if results.estimate(results.setup.headline, model="baseline"):
        title = "The model against the baseline"
        caption += " A verdict comes from the gap on the same rows, so its two bars may overlap."
    return Scoreboard(title, [_gauge(results, key) for key in keys], caption)


def _gauge(results: Results, key: str) -> Gauge:
    measure, difference = results.measures[key], results.difference(key)
    estimates = [estimate for model in ("model", "baseline") if (estimate := results.estimate(key, model=model))]
    extent = [0.0, *(x for e in estimates for x in (e.low, e.value, e.high) if x is not None)]
    # The whole scale up to 1, unless that would squeeze both dots into a corner.
    is_out_of_one = (measure.unit == "share" or measure.better == "higher") and 0.25 < max(extent) <= 1
    left, right = min(extent), 1 if is_out_of_one else max(extent)
    return Gauge(
        plain(results, key),
        f"{label_with_unit(results, measure)}; {measure.better} is better.",
        f"Baseline: {estimates[-1].rule}." if len(estimates) > 1 else "",
        [_dot(results, estimate, left, right - left or 1) for estimate in estimates],
        capital((difference and difference.verdict) or ""),
    )


def _dot(results: Results, estimate: Estimate, left: float, span: float) -> Dot:
    low, value, high = (None if x is None else (x - left) / span for x in (estimate.low, estimate.value, estimate.high))
    return Dot(estimate.model, show(results, estimate).value or "undefined", low, value, high)
