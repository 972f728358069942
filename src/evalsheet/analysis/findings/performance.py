"""Findings about how well the model does on all the rows."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.wording.baseline import at_its_threshold, comparison, shortfall
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import group_name, plain, quantity
from evalsheet.wording.recalibration import best_recalibration
from evalsheet.wording.rivals import decisive, figures

RARE = 0.05


def inverted_score(results: Results) -> Iterator[Finding]:
    key, chance = ("roc_auc", 0.5) if "roc_auc" in results.measures else ("mcc", 0)
    estimate = results.estimate(key)
    if estimate and estimate.high is not None and estimate.high < chance:
        positive = results.setup.positive
        yield Finding(
            code="inverted_score",
            severity="critical",
            message="The predictions point the wrong way: they favour "
            + (f"cases that are not “{positive}”." if positive else "the wrong classes."),
            advice="Check that the card and the prediction columns refer to the same classes. Nothing was flipped.",
            evidence="measures",
        )


def no_better_than_baseline(results: Results) -> Iterator[Finding]:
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


def worse_than_rival(results: Results) -> Iterator[Finding]:
    for rival, metric in results.setup.rivals.items():
        if (difference := decisive(results, metric, rival)) and difference.verdict == "worse":
            yield Finding(
                code="worse_than_rival",
                severity="warning",
                message=f"The model does worse than “{rival}”. {figures(results, difference)}",
                advice="Keep the other model, unless this one has a merit that these measures do not show.",
                evidence="comparison",
            )


def miscalibrated(results: Results) -> Iterator[Finding]:
    ece, base_rate = results.estimate("ece"), results.value("base_rate")
    # With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter.
    if ece and ece.value and (ece.low or 0) > (0.01 if base_rate is None else min(0.1, base_rate, 1 - base_rate) / 10):
        yield Finding(
            code="miscalibrated",
            severity="warning",
            message="The model’s probabilities cannot be taken at face value. They are off by "
            f"{percent(ece.value).removesuffix('%')} percentage points on average, which is more than chance explains.",
            advice=f"Recalibrate before anyone reads the scores as chances. {best_recalibration(results)}".strip(),
            evidence="calibration",
        )


def shift_drop(results: Results) -> Iterator[Finding]:
    """One for each set, the largest fall first."""
    falls = [contrast for contrast in results.contrasts if contrast.flagged and contrast.slice]
    headline_last = sorted(falls, key=lambda contrast: contrast.metric == results.setup.headline)
    for fall in sorted({str(c.slice): c for c in headline_last}.values(), key=lambda c: -abs(c.value or 0)):
        there, here = results.estimate(fall.metric, slice=fall.slice), results.estimate(fall.metric)
        assert there
        assert here
        yield Finding(
            code="shift_drop",
            severity="warning",
            slice=fall.slice,
            message=f"The model does worse on “{group_name(fall.slice)}” than on “{group_name(fall.reference)}”. "
            f"{plain(results, fall.metric)}: {quantity(results, there)}, against {quantity(results, here, bare=True)}.",
            advice="If the model will meet data like this, plan on the worse figure, or train on such data.",
            evidence="shift",
        )


def constant_history(results: Results) -> Iterator[Finding]:
    if (series := results.series.get("by_series")) and (undefined := series.facts["undefined"]):
        yield Finding(
            code="constant_history",
            severity="note",
            message=f"MASE and RMSSE leave out {undefined:,.0f} of the {series.facts['series']:,.0f} series, whose "
            "history is constant or no longer than a season.",
            advice="Use the unscaled measures, which include every series.",
            evidence="forecasts",
        )


def narrow_intervals(results: Results) -> Iterator[Finding]:
    """The worst of the levels."""
    coverages = [e for e in results.estimates if e.metric == "interval_coverage" and not e.slice and e.high is not None]
    gaps = [(float(e.at["level"]) - (e.high or 0), e) for e in coverages]
    gap, worst = max(gaps, key=lambda pair: pair[0], default=(0, None))
    if worst and gap > 0.01:
        yield Finding(
            code="narrow_intervals",
            severity="warning",
            message=f"The model’s own {percent(float(worst.at['level']), 4)} ranges hold the truth only "
            f"{quantity(results, worst)} of the time.",
            advice="Widen them, using the misses on validation rows, before anyone plans on them.",
            evidence="prediction-intervals",
        )


def large_misses(results: Results) -> Iterator[Finding]:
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


def rare_positives(results: Results) -> Iterator[Finding]:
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
