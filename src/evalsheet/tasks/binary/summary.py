"""What a binary model does, in plain words."""

from collections.abc import Iterator
from math import isclose

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.impact import about_flags
from evalsheet.tasks.binary.series import MajorityRule
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import percent, setting, show
from evalsheet.wording.phrases import capital, frequency, likely, quantity, top_share
from evalsheet.wording.summary import summarise


def binary_summary(results: Results[BinaryCard]) -> Summary:
    base_rate, setup = results.estimate("base_rate"), results.setup
    assert base_rate
    share = {0.0: "None", 1.0: "All"}.get(base_rate.value or 0) or quantity(results, base_rate, bare=True)
    detail = f"{share} are {_positive_cases(results)}, labelled “{setup.positive}” in “{results.settings.truth}”."
    if setup.default_threshold or not results.estimate("tp"):
        opening, *then = _ranking_opening(results)
        return summarise(results, opening, detail, None, then=then, about_groups=about_flags(results))
    opening, *then = _opening(results)
    return summarise(
        results,
        opening,
        detail,
        _outcomes(results),
        then=then,
        about_baseline=_majority_rule(results),
        about_groups=about_flags(results),
    )


def so_many_false_alarms(number: str) -> str:
    return "1 false alarm" if number == "1" else f"{number} false alarms"


def or_beyond(results: Results[BinaryCard], threshold: float) -> str:
    """The scores that a threshold flags."""
    return f"{setting(threshold)} or {'less' if results.setup.flags_low_scores else 'more'}"


def _positive_cases(results: Results[BinaryCard]) -> str:
    return f"{results.setup.event or 'positive'} cases"


def _opening(results: Results[BinaryCard]) -> list[str]:
    recall, positives, cases = results.estimate("recall"), _positive_cases(results), results.setup.cases
    assert recall
    total = sum(results.value(key) or 0 for key in ("tp", "fp", "fn", "tn"))
    false_alarms = (results.value("fp") or 0) / total
    alarms, base = frequency(false_alarms)
    price = f"{so_many_false_alarms(alarms)} per {base} {cases}" if false_alarms else "no false alarms"
    if recall.value is None:
        return [f"There are no {positives} in these rows, so what the model catches is unknown.", f"It raises {price}."]
    if not results.value("flag_rate"):
        return [f"The model flags nothing, so it catches none of the {positives}."]
    if top := results.setup.top:
        return [
            f"Flagging {top_share(results, top)} of {cases}, the model catches {show(results, recall).value} of "
            f"{positives}{likely(results, recall)}.",
            _at_equal_capacity(results),
        ]
    caught, link = show(results, recall), "at the price of" if false_alarms else "with"
    return [f"The model catches {caught.value} of {positives}{likely(results, recall)}, {link} {price}."]


def _at_equal_capacity(results: Results[BinaryCard]) -> str:
    """The strongest rival that flags as many. The verdict on it may rest on another measure, so this has its own."""
    share = results.value("flag_rate") or 0
    at_random = f"Picking as many at random would catch {percent(share)}"
    alike = [name for name in results.setup.rivals if isclose(results.value("flag_rate", model=name) or 0, share)]
    if not alike:
        return f"{at_random}."
    name = max(alike, key=lambda each: results.value("recall", model=each) or 0)
    theirs, gap = results.estimate("recall", model=name), results.difference("recall", against=name)
    assert theirs
    doubt = ", a gap that could be chance" if gap and gap.value and gap.verdict == "cannot tell" else ""
    return f"{at_random}. With as many flags “{name}” catches {quantity(results, theirs, bare=True)}{doubt}."


def _ranking_opening(results: Results[BinaryCard]) -> list[str]:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return ["Only one outcome occurs in these rows, so the model’s ranking cannot be judged."]
    shown = show(results, auc, as_share=True)
    decisions = "it is judged on that ranking" if results.setup.default_threshold else "it makes no decisions"
    return [
        f"Given one {results.setup.event or 'positive'} case and one other, the model puts them in the right order "
        f"{shown.value} of the time{likely(results, auc, as_share=True)}.",
        f"No threshold is set, so {decisions}.",
    ]


def _majority_rule(results: Results[BinaryCard]) -> Iterator[str]:
    """A constant rule's accuracy misleads unless what it catches is said with it."""
    if not (rule := MajorityRule.find(results)):
        return
    model, baseline = results.estimate("accuracy"), results.estimate("accuracy", model="baseline")
    assert model
    assert baseline
    price = "clears nothing" if rule.flags else "catches nothing"
    theirs, ours = (quantity(results, estimate, bare=True) for estimate in (baseline, model))
    yield f"{capital(baseline.rule or '')} {price}, but is right {theirs} of the time, to the model’s {ours}."
    cost = results.difference("cost")
    if (baseline.value or 0) > (model.value or 0) and cost and cost.verdict == "better":
        yield "Even so, the model’s mistakes cost less."


def _outcomes(results: Results[BinaryCard]) -> Breakdown:
    styles: dict[str, Style] = {"tp": "good", "fn": "bad", "fp": "poor", "tn": "fair"}
    parts = {results.measures[key].label.lower(): (results.value(key) or 0, style) for key, style in styles.items()}
    threshold, costs = results.setup.threshold, results.settings.threshold.costs
    scoring = "" if threshold is None else f", with a score of {or_beyond(results, threshold)}"
    note = f"A case is flagged when the model predicts “{results.setup.positive}”{scoring}."
    if top := results.setup.top:
        note = f"A case is flagged when it is among {top_share(results, top)}."
    if (fpr := results.estimate("fpr")) and fpr.value:
        note += f" The false alarms fall on {show(results, fpr).value} of the cases that should be cleared."
    if costs:
        note += f" A miss costs {setting(costs.miss)}, and a false alarm {setting(costs.false_alarm)}."
    return out_of_every(results.setup.cases, parts, note, exact="false alarms")
