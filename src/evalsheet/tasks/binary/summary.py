"""What a binary model does, in plain words."""

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import setting, show
from evalsheet.wording.phrases import frequency, likely, quantity
from evalsheet.wording.summary import summarise


def binary_summary(results: Results) -> Summary:
    base_rate, setup = results.estimate("base_rate"), results.setup
    assert base_rate
    share = {0.0: "None", 1.0: "All"}.get(base_rate.value or 0) or quantity(results, base_rate, bare=True)
    detail = f"{share} are {_positive_cases(results)}, labelled “{setup.positive}” in “{results.card['truth']}”."
    if setup.default_threshold or not results.estimate("tp"):
        return summarise(results, _ranking_opening(results), detail, None)
    return summarise(results, _opening(results), detail, _outcomes(results))


def _positive_cases(results: Results) -> str:
    return f"{results.setup.event or 'positive'} cases"


def _opening(results: Results) -> str:
    recall, positives, cases = results.estimate("recall"), _positive_cases(results), results.setup.cases
    assert recall
    total = sum(results.value(key) or 0 for key in ("tp", "fp", "fn", "tn"))
    false_alarms = (results.value("fp") or 0) / total
    alarms, base = frequency(false_alarms)
    price = f"{alarms} false alarm{'s' * (alarms != '1')} per {base} {cases}" if false_alarms else "no false alarms"
    if recall.value is None:
        return f"There are no {positives} in these rows, so what the model catches is unknown. It raises {price}."
    if not results.value("flag_rate"):
        return f"The model flags nothing, so it catches none of the {positives}."
    caught, link = show(results, recall), "at the price of" if false_alarms else "with"
    return f"The model catches {caught.value} of {positives}{likely(results, recall)}, {link} {price}."


def _ranking_opening(results: Results) -> str:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return "Only one outcome occurs in these rows, so the model’s ranking cannot be judged."
    shown = show(results, auc, as_share=True)
    decisions = "it is judged on that ranking" if results.setup.default_threshold else "it makes no decisions"
    return (
        f"Given one {results.setup.event or 'positive'} case and one other, the model puts them in the right order "
        f"{shown.value} of the time{likely(results, auc, as_share=True)}. No threshold is set, so {decisions}."
    )


def _outcomes(results: Results) -> Breakdown:
    styles: dict[str, Style] = {"tp": "good", "fn": "bad", "fp": "poor", "tn": "fair"}
    parts = {results.measures[key].label.lower(): (results.value(key) or 0, style) for key, style in styles.items()}
    threshold, costs = results.setup.threshold, results.card["threshold"]["costs"]
    scoring = "" if threshold is None else f", with a score of {setting(threshold)} or more"
    note = f"A case is flagged when the model predicts “{results.setup.positive}”{scoring}."
    if (fpr := results.estimate("fpr")) and fpr.value:
        note += f" The false alarms fall on {show(results, fpr).value} of the cases that should be cleared."
    if costs:
        note += f" A miss costs {setting(costs['miss'])}, and a false alarm {setting(costs['false_alarm'])}."
    return out_of_every(results.setup.cases, parts, note, exact="false alarms")
