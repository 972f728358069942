"""How well the scores separate the outcomes, whatever the threshold."""

from evalsheet.report.blocks import Figure, Figures, Section, Text, lead
from evalsheet.report.figures.ranking import precision_recall_curve, roc_curve, score_distributions
from evalsheet.results import Results
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import quantity, stated


def ranking(results: Results) -> Section | None:
    auc, base_rate = results.estimate("roc_auc"), results.estimate("base_rate")
    if not auc or not base_rate or "threshold_table" not in results.series:
        return None
    distributions = [Figures([score_distributions(results)])] if "score_histogram" in results.series else []
    if "ranking_curves" not in results.series:
        return Section("ranking", "Ranking", [lead(stated(results, "roc_auc")), *distributions])

    in_order = show(results, auc, as_share=True).value
    parts: list[tuple[str, Figure]] = [
        (
            f"{stated(results, 'roc_auc')} That is, a positive case outscores a negative one {in_order} of the time, "
            "where guessing would manage 50%.",
            roc_curve(results),
        ),
        (
            f"{stated(results, 'average_precision')} Guessing would score the base rate, "
            f"which is {quantity(results, base_rate, bare=True)}.",
            precision_recall_curve(results),
        ),
    ]
    caution = ""
    if any(finding.code == "rare_positives" for finding in results.findings):
        parts.reverse()
        caution = " With positives this rare, a small false alarm rate still swamps them, which the ROC curve hides."
    (first, _), (second, _) = parts
    return Section(
        "ranking", "Ranking", [lead(first), Text(second + caution), Figures([f for _, f in parts]), *distributions]
    )
