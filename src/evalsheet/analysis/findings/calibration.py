"""Findings about the calibration of grades, and over sites."""

from collections.abc import Iterator
from itertools import chain, groupby

from evalsheet.results import Finding, Results, cite
from evalsheet.results.calibration import AT_A_NEW_SITE, GroupEvents, SiteSpread
from evalsheet.wording.calibration import at_a_new_site, materially_understated
from evalsheet.wording.names import named
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import group_name, in_words, listing

SECTION = "group-calibration"
MOST_NAMED = 4
TOLERABLE_RATIO = 1.25


def understated_grades(results: Results) -> Iterator[Finding]:
    """One for each column of grades, with the figures of the grade that is furthest off."""
    for column, members in groupby(materially_understated(results), lambda slice: next(iter(slice))):
        grades = list(members)
        rates = [[results.estimate(key, slice=slice) for key in ("mean_prediction", "base_rate")] for slice in grades]
        figures = [[each.value or 0 for each in pair if each] for pair in rates]
        worst, (predicted, true) = min(zip(grades, figures, strict=True), key=lambda each: each[1][0] / each[1][1])
        names = [f"“{group_name(slice)}”" for slice in grades]
        if len(names) > MOST_NAMED:
            names[MOST_NAMED - 1 :] = [f"{in_words(len(names) - MOST_NAMED + 1)} others"]
        claim = f"understates the risk for {named(column)} {listing(names)}"
        subject = f"For “{group_name(worst)}” it" if len(grades) > 1 else "It"
        yield Finding(
            code="miscalibrated",
            severity="warning",
            slice=worst,
            message=f"The model {claim}. {subject} predicts {percent(predicted)}, where the true rate is "
            f"{percent(true)}.",
            advice="Raise the probabilities there, or find why those cases are riskier than they were.",
            evidence=SECTION,
            records=cite(*chain.from_iterable(rates), GroupEvents.of(results)),
            brief=f"It {claim}. {subject} predicts {percent(predicted)}, where the true rate is {percent(true)}.",
        )


def sites_differ(results: Results) -> Iterator[Finding]:
    spread, expected = SiteSpread.find(results), results.estimate("observed_expected", at=AT_A_NEW_SITE)
    if not (spread and expected and expected.low is not None and expected.high is not None):
        return
    differ = spread.p_value[spread.labels.index(expected.metric)] <= 1 - results.settings.intervals.level
    if differ and expected.high > TOLERABLE_RATIO**2 * expected.low:
        yield Finding(
            code="sites_differ",
            severity="warning",
            message=f"How far the probabilities can be trusted differs from site to site. {at_a_new_site(results)}",
            advice="Check the probabilities at each new site, and recalibrate there, before anyone relies on them.",
            evidence=SECTION,
            records=cite(expected, spread),
            brief="The chances that it gives are more accurate at some sites than others, so they may not hold at a "
            "new one.",
        )
