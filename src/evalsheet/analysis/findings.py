"""What needs attention. Each rule reads the records alone, so it serves any task that has them."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import get_args

from evalsheet.results import Finding, Gap, Results, Severity
from evalsheet.wording.baseline import at_its_threshold, comparison, shortfall
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import group_phrase, plain, quantity

RARE = 0.05
_TRADES = {"recall": "misses more", "fpr": "raises more false alarms"}


def find(results: Results) -> list[Finding]:
    """Worst first."""
    findings = [finding for rule in _RULES for finding in rule(results)]
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))


def _inverted_score(results: Results) -> Iterator[Finding]:
    key, chance = ("roc_auc", 0.5) if "roc_auc" in results.measures else ("mcc", 0)
    estimate = results.estimate(key)
    if estimate and estimate.high is not None and estimate.high < chance:
        yield Finding(
            code="inverted_score",
            severity="critical",
            message=f"The predictions point the wrong way: they favour cases that are not “{results.setup.positive}”.",
            advice="Check that `positive` and the prediction column refer to the same class. Nothing was flipped.",
            evidence="measures",
        )


def _no_better_than_baseline(results: Results) -> Iterator[Finding]:
    if not (key := shortfall(results)):
        return
    if key == results.setup.headline:
        subject, advice = "The model", "Score more rows, or improve the model, before relying on it."
    else:
        subject = f"{at_its_threshold(results)}, the model"
        advice = "Choose the threshold on validation rows, from what a miss and a false alarm cost."
    yield Finding(
        code="no_better_than_baseline",
        severity="critical" if key == results.setup.headline else "warning",
        message=comparison(results, key, subject),
        advice=advice,
        evidence="measures",
    )


def _subgroup_gap(results: Results) -> Iterator[Finding]:
    groups = [sorted(gaps, key=_strength, reverse=True) for _, gaps in groupby(results.gaps, lambda gap: gap.slice)]
    weak = [(worse, gaps) for gaps in groups if (worse := [gap for gap in gaps if gap.worse])]
    # An intersection often repeats what one of its columns says, so single columns come first.
    for worse, gaps in sorted(weak, key=lambda pair: (len(pair[0][0].slice), -_strength(pair[0][0]))):
        # More misses with fewer false alarms is a trade, and telling half of it would mislead.
        traded = [
            gap for gap in gaps if {gap.metric, worse[0].metric} == set(_TRADES) and gap.flagged and not gap.worse
        ]
        opening = _TRADES[worse[0].metric] if traded else "does worse"
        figures = " ".join(_against_the_rest(results, gap) for gap in [worse[0], *traded, *worse[1:]][:2])
        yield Finding(
            code="subgroup_gap",
            severity="warning",
            slice=worse[0].slice,
            message=f"The model {opening} for {group_phrase(worse[0].slice)}. {figures}",
            advice="For each gap between groups, look for the cause and decide whether it is acceptable for this use.",
            evidence="subgroups",
        )


def _against_the_rest(results: Results, gap: Gap) -> str:
    own = results.estimate(gap.metric, slice=gap.slice)
    assert own
    rest = quantity(results, gap.rest, bare=True)
    return f"{plain(results, gap.metric)}: {quantity(results, own)}, against {rest} elsewhere."


def _strength(gap: Gap) -> float:
    """The gap in interval widths, which still ranks gaps when their p-values are all too small to tell apart."""
    return abs(gap.value or 0) / ((gap.high or 0) - (gap.low or 0) or 1)


def _miscalibrated(results: Results) -> Iterator[Finding]:
    ece, base_rate = results.estimate("ece"), results.value("base_rate") or 0
    # With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter.
    if ece and ece.value and (ece.low or 0) > min(0.01, min(base_rate, 1 - base_rate) / 10):
        yield Finding(
            code="miscalibrated",
            severity="warning",
            message="The model’s probabilities cannot be taken at face value. They are off by "
            f"{percent(ece.value).removesuffix('%')} percentage points on average, which is more than chance explains.",
            advice="Recalibrate on validation rows before anyone reads the scores as risks. Ranking is not affected.",
            evidence="calibration",
        )


def _tuned_on_test(results: Results) -> Iterator[Finding]:
    if results.card.get("threshold", {}).get("chosen_on") == "test":
        yield Finding(
            code="tuned_on_test",
            severity="warning",
            message="The threshold was chosen on these same rows, so the results at that threshold are too good.",
            advice="Choose it on validation rows, or score fresh ones.",
            evidence="thresholds",
        )


def _large_misses(results: Results) -> Iterator[Finding]:
    sizes, mae, rmse = results.series.get("miss_sizes"), results.value("mae"), results.value("rmse")
    # Bell-shaped errors give the worst 5% of rows 28% of the squared error, and an RMSE of 1.25 times the MAE.
    if sizes and mae and rmse and sizes.facts["worst_share_of_squares"] >= 0.5 and rmse >= 1.3 * mae:
        facts = sizes.facts
        yield Finding(
            code="large_misses",
            severity="warning",
            message=f"A few large misses drive RMSE, the average that weighs them most: "
            f"{count(facts['worst_rows'], 'row')} "
            f"({percent(facts['worst_share_of_rows'])}) account{'s' * (facts['worst_rows'] == 1)} for "
            f"{percent(facts['worst_share_of_squares'])} of the squared error.",
            advice="Check those rows for faulty data. If they are real and costly, judge the model by RMSE.",
            evidence="errors",
        )


def _rows_dropped(results: Results) -> Iterator[Finding]:
    if dropped := results.setup.dropped:
        yield Finding(
            code="rows_dropped",
            severity="warning",
            message=f"{count(dropped, 'row')} of {dropped + results.setup.n:,} had a blank and "
            f"{'was' if dropped == 1 else 'were'} left out.",
            advice="Find out why. If the hard cases are the blank ones, the results are too good.",
            evidence="methods",
        )


def _rare_positives(results: Results) -> Iterator[Finding]:
    base_rate = results.value("base_rate")
    if base_rate and base_rate < RARE:
        yield Finding(
            code="rare_positives",
            severity="note",
            message=f"Only {percent(base_rate)} of {results.setup.cases} are positive, so never flagging anything "
            f"would be right {percent(1 - base_rate, 3)} of the time.",
            advice="Judge the model by precision and recall. Accuracy and ROC AUC flatter it here.",
            evidence="measures",
        )


_RULES: tuple[Callable[[Results], Iterator[Finding]], ...] = (
    _inverted_score,
    _no_better_than_baseline,
    _tuned_on_test,
    _rows_dropped,
    _miscalibrated,
    _large_misses,
    _subgroup_gap,
    _rare_positives,
)
