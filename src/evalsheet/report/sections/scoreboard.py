"""Page one's chart of the model against the baseline. It is set in HTML, so that it can refold on a phone."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from evalsheet.report.blocks import Dot, Gauge, Scoreboard
from evalsheet.results import PREVIOUS, Difference, Estimate, Results
from evalsheet.wording.changes import main_change
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import capital, label_with_unit, lower, plain
from evalsheet.wording.rivals import decisive, sides

MOST_RIVALS = 2


def scoreboard(results: Results, subjects: Mapping[str, str]) -> Scoreboard:
    caption = "Bars show where the true figures probably lie."
    title = "The results"
    if results.estimate(results.setup.headline, model="baseline"):
        title = "The model against the baseline"
        caption += " Both faced the same cases, so one can be better though their bars overlap."
    first, *others = _against_baseline(results, subjects)
    # The later gauges are the first to give way on a full page, and a change matters more than they do.
    return Scoreboard(title, [first, *_since(results, subjects), *others, *_against_rivals(results, subjects)], caption)


def _against_baseline(results: Results, subjects: Mapping[str, str]) -> Iterator[Gauge]:
    for key in results.setup.key_metrics:
        estimates = [estimate for model in ("model", "baseline") if (estimate := results.estimate(key, model=model))]
        rule = f"Baseline: {estimates[-1].rule}." if len(estimates) > 1 else ""
        yield _gauge(results, subjects, estimates, results.difference(key), rule)


def _against_rivals(results: Results, subjects: Mapping[str, str]) -> Iterator[Gauge]:
    for name, key in results.setup.rivals.items() if len(results.setup.rivals) <= MOST_RIVALS else ():
        if (difference := decisive(results, key, name)) and difference.verdict:
            over = f", averaged over the {difference.at['over']}" if difference.at else ""
            gauge = _gauge(results, subjects, list(sides(results, difference)), difference, f"Rival: “{name}”{over}.")
            yield replace(gauge, name=f"Against a rival: {lower(gauge.name)}")


def _since(results: Results, subjects: Mapping[str, str]) -> Iterator[Gauge]:
    if results.previous and (change := main_change(results)) and change.value is not None:
        rule = ", ".join(filter(None, ["Before: the previous report", results.previous.period]))
        gauge = _gauge(results, subjects, list(sides(results, change)), change, f"{rule}, on other cases.")
        yield replace(gauge, name=f"Since last time: {lower(gauge.name)}")


def _gauge(
    results: Results, subjects: Mapping[str, str], estimates: list[Estimate], difference: Difference | None, rule: str
) -> Gauge:
    measure = results.measures[estimates[0].metric]
    extent = [0.0, *(x for e in estimates for x in (e.low, e.value, e.high) if x is not None)]
    # The whole scale up to 1, unless that would squeeze both dots into a corner.
    is_out_of_one = (measure.unit == "share" or measure.better == "higher") and 0.25 < max(extent) <= 1
    left, right = min(extent), measure.full_marks or (1 if is_out_of_one else max(extent))
    return Gauge(
        plain(results, measure.key),
        label_with_unit(results, measure) + (f"; {measure.better} is better." if measure.better else "."),
        rule,
        [_dot(results, subjects, estimate, left, right - left or 1) for estimate in estimates],
        capital(difference.verdict or "") if difference else "",
    )


def _dot(results: Results, subjects: Mapping[str, str], estimate: Estimate, left: float, span: float) -> Dot:
    low, value, high = (None if x is None else (x - left) / span for x in (estimate.low, estimate.value, estimate.high))
    role = estimate.model if estimate.model in ("model", "baseline") else "rival"
    subject = subjects.get(estimate.metric, "Model") if role == "model" else capital(role)
    if results.previous and estimate.model == PREVIOUS:
        subject = "Before"
    text = f"{subject} {show(results, estimate).value or 'undefined'}"
    return Dot(role, text, low, value, high)
