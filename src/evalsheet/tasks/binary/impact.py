"""Who gets the favourable decision, and who is flagged far more often: the four-fifths rule of thumb."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Finding, Gap, Point, Results, Slice, cite
from evalsheet.results.ratios import RatioCorrection
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.wording.groups import about_a_gap
from evalsheet.wording.harms import it, positive_cases
from evalsheet.wording.phrases import for_whom, group_name, group_phrase, likely, quantity, rests_on_default, the_model
from evalsheet.wording.ratios import by_reference

FOUR_FIFTHS = 0.8
ONLY_A_SCREEN = "The four-fifths rule is a screening rule, and no legal finding."
IMPACT = "impact_ratio"


def adversely_affected(results: Results[BinaryCard]) -> list[tuple[Slice, Estimate]]:
    """With their references, the lowest first. Each is under four fifths after Bonferroni's correction for them all."""
    found = [(each.reference, ratio) for each in by_reference(results, IMPACT) for ratio in each.ratios]
    if not found or "model" in results.setup.inverted:
        return []
    stretch = RatioCorrection.of(results).stretch
    clear = [
        (reference, ratio)
        for reference, ratio in found
        if ratio.value is not None
        and ratio.high is not None
        and ratio.value + stretch * (ratio.high - ratio.value) < FOUR_FIFTHS
    ]
    return sorted(clear, key=lambda pair: (len(pair[0]), pair[1].value))


def adverse_impact(results: Results[BinaryCard]) -> Iterator[Finding]:
    named: list[Slice] = []
    for reference, ratio in adversely_affected(results):
        # An intersection would only repeat what one of its columns has said.
        if any(other.items() <= ratio.slice.items() for other in named):
            continue
        rates = favourable_rates(results, ratio.slice, reference)
        ours, theirs = (quantity(results, rate, bare=True) for rate in rates)
        verb = "flags" if results.settings.favourable == "flagged" else "clears"
        claim = f"{verb} {ours} of {group_phrase(ratio.slice)}, against {theirs} of “{group_name(reference)}”"
        yield Finding(
            code="adverse_impact",
            severity="note" if rests_on_default(results, ratio.metric) else "warning",
            slice=ratio.slice,
            message=f"{the_model(results, ratio.metric)} {claim}. That is {quantity(results, ratio, bare=True)} "
            f"times as often{likely(results, ratio)}, clearly under four fifths. {ONLY_A_SCREEN}",
            advice="Have it reviewed: whether the use justifies the gap, and whether another model or threshold would "
            "serve as well with less of one.",
            evidence="impact",
            records=cite(ratio, *rates),
            brief=f"{it(results, ratio.metric)} decides favourably far less often {for_whom(ratio.slice)}: {ours} of "
            f"the time, against {theirs} {for_whom(reference)}. A gap this large is a common sign of unfair treatment.",
        )
        named.append(ratio.slice)


def favourable_rates(results: Results[BinaryCard], *slices: Slice) -> list[Estimate]:
    key = "flag_rate" if results.settings.favourable == "flagged" else "clear_rate"
    return [rate for slice in slices if (rate := results.estimate(key, slice=slice))]


def is_flagged_unevenly(gap: Gap) -> bool:
    if gap.metric != "flag_rate" or not gap.flagged:
        return False
    rest = gap.rest.value or 0
    lower, higher = sorted((rest, rest + (gap.value or 0)))
    return lower < FOUR_FIFTHS * higher


def flagged_unevenly(results: Results[BinaryCard]) -> Iterator[Finding]:
    for gap in _uneven_gaps(results):
        cause = " The difference in base rates explains that." if gap.explained_by else ""
        claim = f"flags {group_phrase(gap.slice)} far {_more_or_less(gap)} often than the rest, {_rates(results, gap)}"
        yield about_a_gap(results, f"{claim}.{cause}", _brief(results, gap), gap)


def about_flags(results: Results[BinaryCard]) -> Iterator[Point]:
    """For page one, whatever else is found for that group, and whatever the cause."""
    for gap in _uneven_gaps(results)[:1]:
        yield Point(text=_brief(results, gap), evidence="subgroups", slice=gap.slice)


def _uneven_gaps(results: Results[BinaryCard]) -> list[Gap]:
    """The largest first. Beside a group that is flagged far more, the others' lower rates say nothing new.

    Nor does any gap in a column that has an adverse impact, unless that is a mere note.
    """
    said = {tuple(each.slice) for each in adverse_impact(results) if each.severity != "note"}
    gaps = [gap for gap in results.gaps if is_flagged_unevenly(gap) and tuple(gap.slice) not in said]
    with_more = {tuple(gap.slice) for gap in gaps if (gap.value or 0) > 0}
    gaps = [gap for gap in gaps if (gap.value or 0) > 0 or tuple(gap.slice) not in with_more]
    return sorted(gaps, key=lambda gap: (len(gap.slice), -abs(gap.value or 0)))


def _brief(results: Results[BinaryCard], gap: Gap) -> str:
    how = _more_or_less(gap)
    cause = f" That is because {positive_cases(results)} are {how} common there." if gap.explained_by else ""
    claim = f"flags cases far {how} often {for_whom(gap.slice)}"
    return f"{it(results, gap.metric)} {claim}: {_rates(results, gap)} elsewhere.{cause}"


def _more_or_less(gap: Gap) -> str:
    return "more" if (gap.value or 0) > 0 else "less"


def _rates(results: Results[BinaryCard], gap: Gap) -> str:
    own = results.estimate(gap.metric, slice=gap.slice)
    assert own
    return f"{quantity(results, own, bare=True)} against {quantity(results, gap.rest, bare=True)}"
