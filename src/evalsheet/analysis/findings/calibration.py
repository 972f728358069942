"""Findings about the calibration of grades, and over sites."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.results.calibration import AT_A_NEW_SITE, GroupEvents, SiteSpread
from evalsheet.wording.calibration import at_a_new_site, materially_understated
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import group_phrase

SECTION = "group-calibration"
TOLERABLE_RATIO = 1.25


def understated_grade(results: Results) -> Iterator[Finding]:
    for slice in materially_understated(results):
        true, predicted = (results.estimate(key, slice=slice) for key in ("base_rate", "mean_prediction"))
        assert true
        assert predicted
        yield Finding(
            code="miscalibrated",
            severity="warning",
            slice=slice,
            message=f"For {group_phrase(slice)}, the model understates the risk: it predicts "
            f"{percent(predicted.value or 0)}, where the true rate is {percent(true.value or 0)}.",
            advice="Raise this grade’s probability, or find why its cases are riskier than they were.",
            evidence=SECTION,
            records=cite(true, predicted, GroupEvents.of(results)),
            brief=f"It understates the risk in at least one {next(iter(slice))}.",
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
            brief="Its probabilities may not hold at a new site.",
        )
