"""What a gap in a measure means for those it falls on, in a reader's words."""

from typing import NamedTuple

from evalsheet.results import Difference, Estimate, Gap, Results
from evalsheet.wording.numbers import number, percent, show
from evalsheet.wording.phrases import capital, plain, quantity, rests_on_default, threshold_phrase, where


class _Words(NamedTuple):
    harm: str
    """Completes "It …", where the measure is worse."""
    figure: str = ""


_IN_ORDER = _Words("is worse at telling the cases apart", "it puts {} of pairs in the right order")
_WORDS = {
    "accuracy": _Words("is wrong more often", "it is right {} of the time"),
    "mae": _Words("misses by more", "its average miss is {}"),
    "rmse": _Words("misses by more"),
    "mase": _Words("misses by more"),
    "wer": _Words("makes more errors", "it gets {} of words wrong"),
    "cer": _Words("makes more errors", "it gets {} of characters wrong"),
    "micro_recall": _Words("misses more"),
    "roc_auc": _IN_ORDER,
    "c_index": _IN_ORDER,
    "brier": _Words("gives less accurate chances"),
    "log_loss": _Words("gives less accurate chances"),
}
_OF_FLAGS = {
    "recall": _Words("misses more {positives}", "it catches {} of {them}"),
    "fpr": _Words("raises more false alarms", "it wrongly flags {} of the cases that should be cleared"),
    "precision": _Words("is wrong more often when it raises a flag", "{} of its flags are right"),
    "cost": _Words("makes costlier mistakes", "its mistakes cost {} per 1,000 {cases}"),
}
"""For a model that flags one kind of event. Other tasks use these keys for other things."""
MUCH_MORE_OFTEN = 1.5


def it(results: Results, metric: str) -> str:
    """The subject of a sentence about a metric, with the threshold if nobody chose it."""
    return f"{capital(threshold_phrase(results))}, it" if rests_on_default(results, metric) else "It"


def positive_cases(results: Results) -> str:
    return f"{results.setup.event or 'positive'} cases"


def served_worse(results: Results, gap: Gap) -> str:
    """The harm, whom it falls on, and both figures."""
    own = results.estimate(gap.metric, slice=gap.slice)
    assert own
    harm = _words(results, gap.metric).harm.format(positives=positive_cases(results))
    ratio = (own.value or 0) / gap.rest.value if gap.rest.value else 0
    if gap.metric == "fpr" and ratio >= MUCH_MORE_OFTEN:
        times = number(ratio, 2)
        harm = f"raises false alarms {'twice' if times == '2' else f'{times} times'} as often"
    claim = f"{it(results, gap.metric)} {harm} {where(gap.slice)}"
    return with_figures(results, claim, own, gap.rest, " elsewhere", them="them")


def falls_behind(results: Results, difference: Difference, other: str, ours: Estimate, theirs: Estimate) -> str:
    place = f" {where(difference.slice)}" if difference.slice else ""
    return with_figures(results, f"{it(results, difference.metric)} does worse than {other}{place}", ours, theirs)


def with_figures(
    results: Results, claim: str, ours: Estimate, theirs: Estimate, after: str = "", them: str = ""
) -> str:
    """A sentence, from a claim with no full stop."""
    figures = side_by_side(results, ours, theirs, them) + after
    return f"{claim}: {figures}." if _words(results, ours.metric).figure else f"{claim}. {capital(figures)}."


def side_by_side(results: Results, ours: Estimate, theirs: Estimate, them: str = "") -> str:
    """Such as "it catches 44% of default cases, against 75%"."""
    words = _words(results, ours.metric)
    if words is _IN_ORDER:
        one, other = (show(results, each, as_share=True).value for each in (ours, theirs))
    else:
        one, other = (quantity(results, each, bare=True) for each in (ours, theirs))
    is_share = results.measures[ours.metric].unit == "share" and not results.suite
    # Far more rows earn the other side a decimal, which tells a reader nothing.
    if is_share and theirs.value and "." in other and "." not in one and percent(theirs.value) != one:
        other = percent(theirs.value)
    figure = words.figure.format(one, them=them or positive_cases(results), cases=results.setup.cases)
    return f"{figure or f'{plain(results, ours.metric)}: {one}'}, against {other}"


def _words(results: Results, metric: str) -> _Words:
    known = _WORDS | _OF_FLAGS if results.estimate("fpr") else _WORDS
    return known.get(metric, _Words("does worse"))
