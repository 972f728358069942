"""What a binary model does, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.impact import about_flags
from evalsheet.tasks.binary.series import MajorityRule
from evalsheet.wording.breakdown import Style, base_of, how_often_wrong, out_of_every, two_kinds
from evalsheet.wording.harms import positive_cases, wrong_pairs
from evalsheet.wording.names import named
from evalsheet.wording.numbers import percent, setting, show
from evalsheet.wording.phrases import capital, likely, quantity, top_share, with_unit
from evalsheet.wording.summary import summarise


def binary_summary(results: Results[BinaryCard]) -> Summary:
    base_rate, setup = results.estimate("base_rate"), results.setup
    assert base_rate
    share = {0.0: "None", 1.0: "All"}.get(base_rate.value or 0) or quantity(results, base_rate, bare=True)
    detail = f"{share} are {positive_cases(results)}, labelled “{setup.positive}” in “{results.settings.truth}”."
    if setup.default_threshold or not results.estimate("tp"):
        opening, *then = _ranking_opening(results)
        return summarise(results, opening, detail, None, then=then, about_groups=about_flags(results))
    outcomes = _outcomes(results)
    opening, *then = _opening(results, outcomes)
    return summarise(
        results,
        opening,
        detail,
        outcomes,
        then=then,
        about_baseline=_majority_rule(results, outcomes),
        about_groups=about_flags(results),
    )


def so_many_false_alarms(number: str) -> str:
    return "1 false alarm" if number == "1" else f"{number} false alarms"


def or_beyond(results: Results[BinaryCard], threshold: float) -> str:
    """The scores that a threshold flags."""
    return f"{setting(threshold)} or {'less' if results.setup.flags_low_scores else 'more'}"


def _opening(results: Results[BinaryCard], outcomes: Breakdown) -> list[str]:
    recall, positives, cases = results.estimate("recall"), positive_cases(results), results.setup.cases
    assert recall
    wrong = f"wrong on {how_often_wrong(results, outcomes, cases, results.estimate('accuracy'))}"
    if recall.value is None:
        return [f"There are no {positives} in this test, so what the model catches is unknown.", f"It is {wrong}."]
    if not results.value("flag_rate"):
        return [f"The model flags nothing, so it catches none of the {positives}."]
    opening = f"The model is {wrong}{two_kinds(outcomes)}."
    catches = f"catches {show(results, recall).value} of {positives}{likely(results, recall)}"
    if top := results.setup.top:
        at_random = f"Picking as many at random would catch {percent(results.value('flag_rate') or 0)}."
        return [opening, f"Flagging {top_share(results, top)} of {cases}, it {catches}.", at_random]
    return [opening, f"It {catches}."]


def _ranking_opening(results: Results[BinaryCard]) -> list[str]:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return ["Only one outcome occurs in this test, so the model’s ranking cannot be judged."]
    uncounted = "misses and false alarms cannot be counted"
    decisions = "it is judged on that ranking" if results.setup.default_threshold else uncounted
    return [
        f"Asked which of two {results.setup.cases} is the {results.setup.event or 'positive'} case, the model picks "
        f"the wrong one {wrong_pairs(results, auc)}.",
        f"A coin toss would be wrong 50% of the time. Nobody has set a score at which to act, so {decisions}.",
    ]


def _majority_rule(results: Results[BinaryCard], outcomes: Breakdown) -> Iterator[str]:
    """A constant rule's accuracy misleads unless what it catches is said with it."""
    if not (rule := MajorityRule.find(results)):
        return
    model, baseline = results.estimate("accuracy"), results.estimate("accuracy", model="baseline")
    assert model
    assert baseline
    price = "clears nothing" if rule.flags else "catches nothing"
    base = base_of(outcomes)
    wrong = f"{round(base * (1 - (baseline.value or 0))):,} of every {base:,}"
    yield f"{capital(baseline.rule or '')} {price}, and is wrong on {wrong}."
    cost = results.difference("cost")
    if (baseline.value or 0) > (model.value or 0) and cost and cost.verdict == "better":
        yield "That is fewer mistakes, but the model’s mistakes cost less in all."


def _outcomes(results: Results[BinaryCard]) -> Breakdown:
    styles: dict[str, Style] = {"tp": "good", "fn": "bad", "fp": "poor", "tn": "fair"}
    parts = {results.measures[key].label.lower(): (results.value(key) or 0, style) for key, style in styles.items()}
    threshold, costs = results.setup.threshold, results.settings.threshold.costs
    positive = named(results.setup.positive or "")
    note = f"A case is flagged when the model predicts {results.setup.event or f'“{positive}”'}."
    if threshold is not None:
        note = f"A case is flagged when its score is {or_beyond(results, threshold)}."
    if top := results.setup.top:
        note = f"A case is flagged when it is among {top_share(results, top)}."
    if costs:
        miss, false_alarm = (with_unit(setting(cost), costs.unit) for cost in (costs.miss, costs.false_alarm))
        note += f" A miss costs {miss}, and a false alarm {false_alarm}."
    return out_of_every(results.setup.cases, parts, note)
