"""Whether an earlier report measured the same thing, and which of its figures did not."""

from collections.abc import Iterator
from typing import Any

from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, quote
from evalsheet.metrics.stability import PSI
from evalsheet.reading.labels import meaning
from evalsheet.results import Measure, Results
from evalsheet.results.provenance import are_same_rows
from evalsheet.text import fold
from evalsheet.wording.periods import written_end
from evalsheet.wording.phrases import threshold_phrase

_OF_DECISIONS = ("recall", "precision", "specificity", "npv", "fpr", "flag_rate", "net_benefit")
_DEFINED_BY = {
    "beta": ("f_beta",),
    "calibration.bins": ("ece", "mce"),
    "calibration.strategy": ("ece", "mce"),
    "threshold.costs": ("cost",),
    "season": ("mase", "rmsse"),
    "values": ("mean_score",),
    "tokenize": ("bleu",),
    "relevant_from": ("precision", "recall", "map", "mrr"),
    "favourable": ("impact_ratio",),
    "horizon": (PSI.key, "roc_auc", "brier", "observed_risk", "predicted_risk", "observed_expected", *_OF_DECISIONS),
    "score_type": (PSI.key,),
    "higher_means": (PSI.key,),
}
"""The keys of any task's card that change what these metrics mean."""
_DEFINING_ALL = ("kind", "normalise", "competing")
_DECIDED_BY = ("threshold.value", "threshold.target", "threshold.top", "threshold.none")
_OVER_THE_CLASSES = ("macro_", "balanced_", "hamming_", "subset_", "quadratic_", "ranked_")


def require_comparable(now: Results, then: Results, source: CardSource) -> None:
    ours, theirs = now.setup.positive or "", then.setup.positive or ""
    if meaning(ours) != meaning(theirs):
        cause = f"the positive class is {quote(ours)} here, and was {quote(theirs)} in the previous report."
        fix = "Make `positive` the same in both. If only its name has changed, use the earlier name in the file."
        raise InputError(source.problem(("previous",), cause, fix))
    if now.provenance.rows["file"] == then.provenance.rows["file"]:
        cause = "the previous report scored these very rows, of this very file, so it shows no change over time."
        fix = "Name the report on the period before. To set two models side by side on one set of rows, use `compare`."
        raise InputError(source.problem(("previous",), cause, fix))


def not_compared(now: Results, then: Results) -> dict[str, str]:
    """Each reason completes "It is not compared, because …"."""
    reasons = {key: next(_reasons(now, then, measure), None) for key, measure in now.measures.items()}
    return {key: reason for key, reason in reasons.items() if reason}


def thresholds_differ(now: Results, then: Results) -> str | None:
    ours, theirs = ((each.setup.threshold, each.setup.logit_threshold) for each in (now, then))
    if _differs(now, then, "higher_means"):
        return "the two scores run in opposite directions"
    if ours != theirs and None not in (ours[0], theirs[0]):
        return f"decisions are made {threshold_phrase(now)}, and were made {threshold_phrase(then)}"
    if ours != theirs or (ours[0] is None and any(_differs(now, then, key) for key in _DECIDED_BY)):
        return "the two reports have different thresholds"
    return None


def _reasons(now: Results, then: Results, measure: Measure) -> Iterator[str]:
    for key, metrics in _DEFINED_BY.items():
        if measure.key in metrics and _differs(now, then, key):
            yield f"the two cards differ in “{key}”"
    yield from (f"the two cards differ in “{key}”" for key in _DEFINING_ALL if _differs(now, then, key))
    for name, (ours, theirs) in _both_name(now, then).items():
        if ours and theirs and fold(ours) != fold(theirs):
            yield f"{name} is “{ours}”, and was “{theirs}”"
    if (earlier := then.measures.get(measure.key)) and earlier.better != measure.better:
        yield "the two reports disagree on whether higher is better"
    if _averaged(now, measure) != _averaged(then, measure):
        yield "the two reports average different benchmarks"
    if earlier and earlier.symbol and measure.symbol and fold(earlier.symbol) != fold(measure.symbol):
        yield f"the unit is “{measure.symbol}”, and was “{earlier.symbol}”"
    units = [fold(each.setup.unit) for each in (now, then) if each.setup.unit]
    is_in_units = measure.unit.startswith("target") or (measure.key == PSI.key and "mae" in now.measures)
    if is_in_units and len(set(units)) > 1:
        yield f"the unit is “{now.setup.unit}”, and was “{then.setup.unit}”"
    if measure.key.startswith(_OVER_THE_CLASSES) and set(now.setup.classes) != set(then.setup.classes):
        yield "the two reports have different classes"


def _averaged(results: Results, measure: Measure) -> set[str]:
    """The benchmarks that a suite's figure is the mean of."""
    is_own = measure.key in results.settings.measures
    return {each.name for each in results.suite if (measure.key in each.measures if is_own else each.is_averaged)}


def _both_name(*reports: Results) -> dict[str, list[str | None]]:
    """What every figure depends on, and a card may leave unsaid."""
    return {
        "the unit of time": [_setting(each, "time_unit") for each in reports],
        "the other side": [(_setting(each, "sides") or [None])[-1] for each in reports],
    }


def _differs(now: Results, then: Results, key: str) -> bool:
    return bool(_setting(now, key) != _setting(then, key))


def _setting(results: Results, key: str) -> Any:
    """None for a key that the task lacks."""
    part: Any = results.settings
    for name in key.split("."):
        part = getattr(part, name, None)
    return part


def cautions(now: Results, then: Results) -> Iterator[str]:
    if are_same_rows(now.provenance.rows, then.provenance.rows):
        yield (
            "The previous report scored the same cases, so any change is in the predictions and not in the world. "
            "Comparing them case by case, as rivals, would give narrower ranges."
        )
    ours, theirs = now.setup.last_date, then.setup.last_date
    if not (ours and theirs):
        ours, theirs = (written_end(each.settings.data.evaluation.period) for each in (now, then))
    if ours and theirs and ours < theirs:
        yield "The previous report’s data are the later of the two, so each change runs backwards in time."
    if bool(now.setup.effective_n) != bool(then.setup.effective_n):
        yield "Only one of the two reports weights its cases, which alone could make a change."
