"""What this task adds to the shared sections."""

from collections.abc import Iterator

from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results, Setting
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.sections.ranking_charts import overlaid_curves
from evalsheet.wording.classes import average_precision_method
from evalsheet.wording.numbers import setting


def _outcome(results: Results[BinaryCard]) -> Iterator[tuple[str, str]]:
    card = results.settings
    score = (
        f" The score is a {card.score_type}, and higher means more likely {card.higher_means}." if card.score else ""
    )
    if card.higher_means == "negative" and card.score_type != "ranking":
        score += " Calibration and net benefit use the chance of a positive case that it implies."
    yield "Positive class", f"“{results.setup.positive}”.{score if card.score else ''}"


def _methods(results: Results[BinaryCard]) -> Iterator[tuple[str, str]]:
    yield from average_precision_method(results)
    if _decides(results):
        yield "Random flags", "To beat them, the model must also pass Fisher’s exact test."
    if results.setup.top:
        yield (
            "Capacity",
            "Each model flags its own top share of each test set and run, and cases tied at the cut share the flags "
            "that are left. Intervals and paired tests allow for the cut moving with the rows. Groups, folds and "
            "periods take the cut as it is.",
        )


def _glossary(results: Results[BinaryCard]) -> Iterator[tuple[str, str]]:
    yield "Flag", "To predict that a case is positive."
    yield "Positive case", f"One whose true outcome is “{results.setup.positive}”. All others are negative."


def _group_notes(results: Results[BinaryCard]) -> Iterator[str]:
    if "flag_rate" in results.setup.group_metrics:
        yield (
            "When groups have different base rates, no imperfect model can give them all the same recall, false alarm "
            "rate and precision. Which gap matters most is a question about the use, which the data cannot settle."
        )


def _measure_detail(results: Results[BinaryCard], metric: str, at: Setting) -> str:
    beta = results.settings.beta
    return f"beta {setting(beta)}" if beta and metric == "f_beta" else ""


def _decides(results: Results[BinaryCard]) -> bool:
    return results.estimate("tp") is not None


ADDITIONS = Additions(
    outcome=_outcome,
    methods=_methods,
    glossary=_glossary,
    rival_charts=overlaid_curves,
    group_notes=_group_notes,
    measure_detail=_measure_detail,
    names_threshold=_decides,
    settings_apart={"prevalence": "At other base rates", "top": "In the gains table"},
)
