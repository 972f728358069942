"""Page one's chart of the model, its rivals and the baseline. It is set in HTML, so that it can refold on a phone."""

from collections.abc import Mapping

from evalsheet.report.blocks import Dot, Gauge, Scoreboard
from evalsheet.results import PREVIOUS, Estimate, Results, Setting
from evalsheet.wording.changes import main_change
from evalsheet.wording.phrases import label_with_unit, plain, quantity
from evalsheet.wording.rivals import MOST_NAMED, basis, decisive


def scoreboard(results: Results, subjects: Mapping[str, str]) -> Scoreboard:
    """The measures that the comparisons rest on come first, since the later ones give way on a full page."""
    setup, change = results.setup, main_change(results)
    rivals = sorted(setup.rivals, key=lambda name: _lead_over(results, name))[:MOST_NAMED]
    keys = [*(setup.rivals[name] for name in rivals), *([change.metric] if change else []), *setup.key_metrics]
    gauges = [_gauge(results, subjects, key, rivals) for key in dict.fromkeys(keys)]
    caption = "Bars show where the true figures probably lie."
    if len(gauges[0].dots) > 1:
        caption += " On the same cases, one can be clearly better though the bars overlap."
    if len(rivals) < len(setup.rivals):
        caption += f" The strongest {len(rivals)} of {len(setup.rivals):,} rivals are drawn."
    return Scoreboard("Side by side" if len(gauges[0].dots) > 1 else "The results", gauges, caption)


def _lead_over(results: Results, rival: str) -> float:
    key = results.setup.rivals[rival]
    difference = decisive(results, key, rival)
    return ((difference and difference.value) or 0) * (-1 if results.measures[key].better == "lower" else 1)


def _gauge(results: Results, subjects: Mapping[str, str], key: str, rivals: list[str]) -> Gauge:
    measure, at = results.measures[key], _basis(results, key, rivals)
    names = {"model": subjects.get(key, "This model"), **{name: name for name in rivals}}
    names |= ({PREVIOUS: "Last time"} if results.previous else {}) | {"baseline": "Baseline"}
    found = (results.estimate(key, model=model, at=at) or results.estimate(key, model=model) for model in names)
    estimates = [each for each in found if each and (each.model == "model" or each.value is not None)]
    extent = [0.0, *(x for e in estimates for x in (e.low, e.value, e.high) if x is not None)]
    # The whole scale up to 1, unless that would squeeze the dots into a corner.
    is_out_of_one = (measure.unit == "share" or measure.better == "higher") and 0.25 < max(extent) <= 1
    left, right = min(extent), measure.full_marks or (1 if is_out_of_one else max(extent))
    has_means = any(results.estimate(key, at={"over": kind}) for kind in ("folds", "runs"))
    over = f", averaged over the {at['over']}" if at else ", pooled" if has_means else ""
    return Gauge(
        plain(results, key),
        label_with_unit(results, measure) + over + (f"; {measure.better} is better." if measure.better else "."),
        f"Baseline: {baseline.rule}." if (baseline := results.estimate(key, model="baseline")) else "",
        [_dot(results, names[each.model], each, left, right - left or 1) for each in estimates],
    )


def _basis(results: Results, key: str, rivals: list[str]) -> Setting:
    """Over the folds or runs, if the verdict on a rival is."""
    return next((basis(results, key, name) for name in rivals if results.setup.rivals[name] == key), {})


def _dot(results: Results, name: str, estimate: Estimate, left: float, span: float) -> Dot:
    low, value, high = (None if x is None else (x - left) / span for x in (estimate.low, estimate.value, estimate.high))
    role = estimate.model if estimate.model in ("model", "baseline") else "rival"
    return Dot(role, f"{name}: {quantity(results, estimate, bare=True) or 'undefined'}", low, value, high)
