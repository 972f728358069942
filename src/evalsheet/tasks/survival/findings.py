"""Findings about the predicted risks, and about how far the follow-up reaches."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Finding, Results, Slice, cite
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.series import Allowances, Endings
from evalsheet.tasks.survival.words import span, the_event, within
from evalsheet.wording.calibration import RECALIBRATE_APART
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import for_whom, group_phrase, listing, quantity

FAIR_SLOPES = (0.9, 1.1)
FEWEST_FOLLOWED = 20
LARGE_GROUP = 0.05


def miscalibrated(results: Results[SurvivalCard]) -> Iterator[Finding]:
    """One at most, for the main horizon before the others."""
    card = results.settings
    if "model" in results.setup.inverted:
        return
    for time in sorted(card.outputs.risks, key=lambda each: each != card.horizon):
        ratio, slope = (results.estimate(key, at={"time": time}) for key in ("observed_expected", "calibration_slope"))
        assert ratio
        assert slope
        low, high = _corrected(results, slope)
        if lean := _lean(results, ratio):
            fault, detail, record = f"too {lean}", _both_risks(results, time, {}), ratio
        elif high < FAIR_SLOPES[0] or low > FAIR_SLOPES[1]:
            fault, record = "too extreme" if high < 1 else "too timid", slope
            detail = (
                f"Its high risks are too {'high' if high < 1 else 'low'} beside its low ones: the calibration slope "
                f"is {quantity(results, slope)}, where 1 is right."
            )
        else:
            continue
        yield Finding(
            code="miscalibrated",
            severity="warning",
            message=f"The model’s risks of {the_event(results)} {within(results, time)} are {fault}. {detail}",
            advice="Recalibrate before anyone reads the risks as chances.",
            evidence="calibration",
            records=cite(record),
            brief=f"Its risks are {fault} to be taken at face value.",
        )
        return


def miscalibrated_groups(results: Results[SurvivalCard]) -> Iterator[Finding]:
    """Those that say more than the lean that all the rows share, or than one of their own columns does."""
    ratios = [e for e in results.estimates if e.metric == "observed_expected" and e.slice_kind == "group" and e.at]
    named: list[Slice] = []
    for ratio in sorted(ratios, key=lambda each: (len(each.slice), each.at["time"] != results.settings.horizon)):
        low, high = _corrected(results, ratio)
        is_shared = low <= (results.value("observed_expected", at=ratio.at) or 1) <= high
        is_said = any(other.items() <= ratio.slice.items() for other in named) or "model" in results.setup.inverted
        if not is_shared and not is_said and (lean := _lean(results, ratio)):
            named.append(ratio.slice)
            time = float(ratio.at["time"])
            yield Finding(
                code="miscalibrated",
                severity="warning",
                slice=ratio.slice,
                message=f"For {group_phrase(ratio.slice)}, the model’s risks of {the_event(results)} "
                f"{within(results, time)} are too {lean}. {_both_risks(results, time, ratio.slice)}",
                advice=RECALIBRATE_APART,
                evidence="risks-by-group",
                records=cite(ratio),
                brief=f"The risks that it gives {for_whom(ratio.slice)} are too {lean}. "
                + _both_risks(results, time, ratio.slice),
            )


def _corrected(results: Results[SurvivalCard], record: Estimate) -> tuple[float, float]:
    """The interval, widened by Bonferroni's correction."""
    if record.value is None or record.low is None or record.high is None:
        return -float("inf"), float("inf")
    allowances, value = Allowances.of(results), record.value
    stretch = allowances.in_groups if record.slice else allowances.overall
    return value - (value - record.low) * stretch, value + (record.high - value) * stretch


def _lean(results: Results[SurvivalCard], ratio: Estimate) -> str:
    """Whether the risks are too "low" or "high", by more than chance explains and by enough to matter."""
    allowances, (low, high) = Allowances.of(results), _corrected(results, ratio)
    room = allowances.ratio[allowances.time.index(float(ratio.at["time"]))]
    return "low" if low > 1 + room else "high" if high < 1 - room else ""


def _both_risks(results: Results[SurvivalCard], time: float, slice: Slice) -> str:
    predicted, seen = (results.estimate(k, slice=slice, at={"time": time}) for k in ("predicted_risk", "observed_risk"))
    assert predicted
    assert seen
    return f"They average {quantity(results, predicted, bare=True)}, where the true risk is {quantity(results, seen)}."


def short_follow_up(results: Results[SurvivalCard]) -> Iterator[Finding]:
    endings, advice = Endings.of(results), "Judge the model at an earlier horizon, or wait for more follow-up."
    for time, followed, censored in zip(endings.time, endings.followed, endings.censored, strict=True):
        unseen = [
            e
            for e in results.estimates
            if (e.metric, e.slice_kind, e.at, e.value) == ("observed_risk", "group", {"time": time}, None)
            and len(e.slice) == 1
            and e.n >= max(FEWEST_FOLLOWED, LARGE_GROUP * results.setup.n)
        ]
        if followed < FEWEST_FOLLOWED and censored > 2 * followed:
            message = (
                f"The figures for {span(results, time)} rest on the {count(followed, 'case')} followed for that long, "
                f"in place of {censored:,.0f} that were not."
            )
        elif unseen:
            message = (
                f"No case of {listing(group_phrase(each.slice) for each in unseen[:3])} was followed to "
                f"{span(results, time)}, so the figures for that time assume that they go on to fare as the others do."
            )
        else:
            continue
        records = cite(endings, *unseen)
        yield Finding(
            code="short_follow_up",
            severity="warning",
            message=message,
            advice=advice,
            evidence="horizons",
            records=records,
            brief=f"{message} So they could be well off.",
        )
        return
