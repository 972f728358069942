"""Findings about how well the model does on all the rows."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.wording.baseline import at_its_threshold, comparison, shortfall
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.recalibration import best_recalibration
from evalsheet.wording.rivals import decisive, figures

RARE = 0.05


def inverted_score(results: Results) -> Iterator[Finding]:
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
    ece, base_rate = results.estimate("ece"), results.value("base_rate") or 0
    # With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter.
    if ece and ece.value and (ece.low or 0) > min(0.01, min(base_rate, 1 - base_rate) / 10):
        yield Finding(
            code="miscalibrated",
            severity="warning",
            message="The model’s probabilities cannot be taken at face value. They are off by "
            f"{percent(ece.value).removesuffix('%')} percentage points on average, which is more than chance explains.",
            advice=f"Recalibrate before anyone reads the scores as risks. {best_recalibration(results)}".strip(),
            evidence="calibration",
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
