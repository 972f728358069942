"""The group shortcut, and groups that are flagged far more or less often, in sentences."""

from evalsheet.results import Explanation, Gap, Results, Shortcut
from evalsheet.wording.phrases import group_phrase, quantity

FOUR_FIFTHS = 0.8


def is_flagged_unevenly(gap: Gap) -> bool:
    if gap.metric != "flag_rate" or not gap.flagged:
        return False
    rest = gap.rest.value or 0
    lower, higher = sorted((rest, rest + (gap.value or 0)))
    return lower < FOUR_FIFTHS * higher


def flagged_unevenly(results: Results) -> list[Gap]:
    """The largest gap first. Beside a group that is flagged far more, the others' lower rates say nothing new."""
    gaps = [gap for gap in results.gaps if is_flagged_unevenly(gap)]
    with_more = {tuple(gap.slice) for gap in gaps if (gap.value or 0) > 0}
    gaps = [gap for gap in gaps if (gap.value or 0) > 0 or tuple(gap.slice) not in with_more]
    return sorted(gaps, key=lambda gap: (len(gap.slice), -abs(gap.value or 0)))


def how_often_flagged(results: Results, gap: Gap) -> str:
    """Completes "The model …"."""
    own = results.estimate(gap.metric, slice=gap.slice)
    assert own
    rates = f"{quantity(results, own, bare=True)} against {quantity(results, gap.rest, bare=True)}"
    return (
        f"flags {group_phrase(gap.slice)} far {'more' if (gap.value or 0) > 0 else 'less'} often than the rest, {rates}"
    )


def explanation(results: Results, metric: str, cause: Explanation) -> str:
    """Follows "The model looks worse there,"."""
    if cause == "scale":
        size = "smaller" if results.measures[metric].unit == "percent" else "larger"
        return f"but only because the values there are on a {size} scale"
    return f"but only because its {'base rate' if results.estimate('base_rate') else 'mix of classes'} differs"


def shortcut_figures(results: Results, shortcut: Shortcut) -> str:
    pooled = results.estimate(shortcut.alone.metric)
    assert pooled
    model, alone, within = (quantity(results, e, bare=True) for e in (pooled, shortcut.alone, shortcut.within))
    inside = f", and the model reaches {within} within groups" if within else ""
    return f"{results.measures[pooled.metric].label} is {model}, but the group alone gives {alone}{inside}."
