"""Gaps between groups, their causes and the group shortcut, in sentences."""

from evalsheet.results import Explanation, Finding, Gap, Results, Shortcut, cite
from evalsheet.wording.phrases import quantity, rests_on_default, the_model

_ADVICE = "For each gap between groups, look for the cause and decide whether it is acceptable for this use."


def about_a_gap(results: Results, predicate: str, brief: str, gap: Gap, *others: Gap) -> Finding:
    return Finding(
        code="subgroup_gap",
        severity="note" if gap.explained_by or rests_on_default(results, gap.metric) else "warning",
        slice=gap.slice,
        message=f"{the_model(results, gap.metric)} {predicate}",
        advice=_ADVICE,
        evidence="subgroups",
        records=cite(gap, *others, *(results.estimate(each.metric, slice=each.slice) for each in (gap, *others))),
        brief=brief,
    )


def explanation(results: Results, metric: str, cause: Explanation) -> str:
    """Follows "The model looks worse there,"."""
    if cause == "case mix":
        return "but only because the cases there are more alike in risk, and so harder to put in order"
    if cause == "scale":
        size = "smaller" if results.measures[metric].unit == "percent" else "larger"
        return f"but only because the values there are on a {size} scale"
    has_one_event = results.estimate("base_rate") or results.estimate("observed_risk")
    return f"but only because its {'base rate' if has_one_event else 'mix of classes'} differs"


def shortcut_figures(results: Results, shortcut: Shortcut) -> str:
    pooled = results.estimate(shortcut.alone.metric)
    assert pooled
    model, alone, within = (quantity(results, e, bare=True) for e in (pooled, shortcut.alone, shortcut.within))
    inside = f", and the model reaches {within} within groups" if within else ""
    return f"{results.measures[pooled.metric].label} is {model}, but the group alone gives {alone}{inside}."
