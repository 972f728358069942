"""What a gap in a measure means for those it falls on, in a reader's words."""

from typing import NamedTuple

from evalsheet.results import Difference, Estimate, Gap, Results
from evalsheet.wording.numbers import fixed, number, percent, show
from evalsheet.wording.phrases import capital, for_whom, likely, plain, quantity, rests_on_default, threshold_phrase


class _Words(NamedTuple):
    harm: str
    """Completes "It …", where the measure is worse."""
    figure: str = ""
    is_reversed: bool = False
    """The figure is of what goes wrong, where the measure is of what goes right."""


_IN_ORDER = _Words(
    "is worse at telling the cases apart", "it picks the wrong one of two cases {} of the time", is_reversed=True
)
_WORDS = {
    "accuracy": _Words("is wrong more often", "it is wrong {} of the time", is_reversed=True),
    "mae": _Words("misses by more", "its average miss is {}"),
    "rmse": _Words("misses by more"),
    "mase": _Words("misses by more"),
    "wer": _Words("makes more errors", "its errors come to {} of the words"),
    "cer": _Words("makes more errors", "its errors come to {} of the characters"),
    "win_rate": _Words("loses more often", "it wins {}, with a tie as half a win"),
    "micro_recall": _Words("misses more", "it finds {} of what it should"),
    "observed_expected": _Words("does worse", "{event} happens {} times as often as it predicts"),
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
UNSTEADY = 3
"""The ratio of the two ends of a rate's interval."""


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
    # A multiple of a handful of false alarms could as well be several times larger or smaller.
    is_steady = all((each.high or 1) <= UNSTEADY * (each.low or 0) for each in (own, gap.rest))
    if gap.metric == "fpr" and ratio >= MUCH_MORE_OFTEN and is_steady:
        times = number(ratio, 2)
        harm = f"raises false alarms {'twice' if times == '2' else f'{times} times'} as often"
    claim = f"{it(results, gap.metric)} {harm} {for_whom(gap.slice)}"
    return with_figures(results, claim, own, gap.rest, " elsewhere", them="them")


def falls_behind(results: Results, difference: Difference, other: str, ours: Estimate, theirs: Estimate) -> str:
    place = f" {for_whom(difference.slice)}" if difference.slice else ""
    return with_figures(results, f"{it(results, difference.metric)} does worse than {other}{place}", ours, theirs)


def with_figures(
    results: Results, claim: str, ours: Estimate, theirs: Estimate, after: str = "", them: str = ""
) -> str:
    """A sentence, from a claim with no full stop."""
    figures = side_by_side(results, ours, theirs, them) + after
    return f"{claim}: {figures}." if has_words(results, ours.metric) else f"{claim}. {capital(figures)}."


def side_by_side(results: Results, ours: Estimate, theirs: Estimate, them: str = "") -> str:
    """Such as "it catches 44% of default cases, against 75%"."""
    words, measure = _words(results, ours.metric), results.measures[ours.metric]
    one, other = (
        show(results, the_rest(each), as_share=True).value if words.is_reversed else quantity(results, each, bare=True)
        for each in (ours, theirs)
    )
    # Far more rows earn the other side a decimal, which tells a reader nothing.
    if measure.unit == "share" and "." in other and "." not in one and not results.suite:
        rounder = percent((the_rest(theirs) if words.is_reversed else theirs).value or 0)
        other = other if rounder == one else rounder
    return f"{_figure(results, ours.metric, words, one, them)}, against {other}"


def as_measured(results: Results, metric: str, figure: str) -> str:
    """One figure on the measure's own scale, in everyday words if there are any."""
    words = _words(results, metric)
    said = _figure(results, metric, _Words("") if words.is_reversed else words, figure)
    baseline = None if results.settings.baseline.column else results.value(metric, model="baseline")
    if results.measures[metric].unit == "index" and baseline is not None:
        return f"{said} (a simple rule gets {fixed(baseline, 2)})"
    return said


def the_rest(share: Estimate) -> Estimate:
    """One minus a share, with its interval."""
    value, low, high = (None if x is None else 1 - x for x in (share.value, share.high, share.low))
    return share.model_copy(update={"value": value, "low": low, "high": high})


def wrong_pairs(results: Results, ranking: Estimate) -> str:
    """Completes "The model picks the wrong one …", for a measure of how often pairs are in the right order."""
    wrong = the_rest(ranking)
    return f"{show(results, wrong, as_share=True).value} of the time{likely(results, wrong, as_share=True)}"


def has_words(results: Results, metric: str) -> bool:
    return bool(_words(results, metric).figure)


def _figure(results: Results, metric: str, words: _Words, figure: str, them: str = "") -> str:
    measure, setup = results.measures[metric], results.setup
    if words.figure:
        event = setup.event or "the event"
        return words.figure.format(figure, them=them or positive_cases(results), cases=setup.cases, event=event)
    # A bare number says nothing without its scale.
    if measure.better == "higher" and (measure.full_marks or measure.unit == "index"):
        figure += f" out of {number(measure.full_marks or 1)}"
    elif measure.better == "lower" and measure.unit in ("index", "number"):
        figure += " (lower is better)"
    return f"{plain(results, metric)}: {figure}"


def _words(results: Results, metric: str) -> _Words:
    known = _WORDS | _OF_FLAGS if results.estimate("fpr") else _WORDS
    return known.get(metric, _Words("does worse"))
