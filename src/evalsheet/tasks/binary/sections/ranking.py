"""How well the scores separate the outcomes, whatever the threshold."""

from evalsheet.report.blocks import Figure, Figures, Section, Text, lead
from evalsheet.report.cells import KEPT
from evalsheet.results import Results
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.findings import has_rare_positives
from evalsheet.tasks.binary.sections.ranking_charts import precision_recall_curve, roc_curve, score_distributions
from evalsheet.tasks.binary.series import RankingCurves, ScoreHistogram, ThresholdTable
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import quantity, stated


def ranking(results: Results[BinaryCard]) -> Section | None:
    auc, base_rate = results.estimate("roc_auc"), results.estimate("base_rate")
    if not auc or not base_rate or not ThresholdTable.find(results):
        return None
    has_curves = RankingCurves.find(results) is not None
    is_drawn = ScoreHistogram.find(results) and (results.settings.report.full or not has_curves)
    distributions = [Figures([score_distributions(results)])] if is_drawn else []
    if not has_curves:
        return Section("ranking", "Ranking", [lead(stated(results, "roc_auc")), *distributions])

    in_order = show(results, auc, as_share=True).value
    ahead = "scores lower than" if results.setup.flags_low_scores else "outscores"
    parts: list[tuple[str, Figure]] = [
        (
            f"{stated(results, 'roc_auc')} That is, a positive case {ahead} a negative one {in_order} of the time, "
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
    if has_rare_positives(results):
        parts.reverse()
        caution = " With positives this rare, a small false alarm rate still swamps them, which the ROC curve hides."
    if ScoreHistogram.find(results) and not is_drawn:
        caution += f" The scores’ histogram is {KEPT}."
    (first, _), (second, _) = parts
    return Section(
        "ranking", "Ranking", [lead(first), Text(second + caution), Figures([f for _, f in parts]), *distributions]
    )
