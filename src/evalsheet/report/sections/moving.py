"""Additions that are on their way to their tasks' packages."""

from collections.abc import Iterator
from typing import Any

from evalsheet.errors import quote_all
from evalsheet.report.blocks import Figure
from evalsheet.report.figures.comparison import miss_curves
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results, Setting
from evalsheet.wording.numbers import setting


def outcome(results: Results[Any]) -> Iterator[tuple[str, str]]:
    setup, card = results.setup, results.settings
    if setup.classes and "macro_f1" in setup.metrics:
        absent = [name for name in setup.classes if results.value("f1", at={"class": name}) is None]
        skipped = f" Left out, as neither true nor predicted: {quote_all(absent)}." if absent else ""
        size = len(setup.classes)
        covered = f"They cover {size - len(absent):,} of the {size:,} classes." if size > 1 else ""
        yield "Macro means", f"{covered}{skipped} A class that is only true, or only predicted, scores 0."
    if setup.positive:
        score = f" The score is a {card.score_type}, and higher means more likely positive." if card.score else ""
        yield "Positive class", f"“{setup.positive}”.{score}"


def methods(results: Results) -> Iterator[tuple[str, str]]:
    if "average_precision" in results.setup.metrics:
        yield "Average precision", "The step sum. The low end of its interval is lowered to allow for its upward bias."
    if results.estimate("tp"):
        yield "Random flags", "To beat them, the model must also pass Fisher’s exact test."


def glossary(results: Results) -> Iterator[tuple[str, str]]:
    if positive := results.setup.positive:
        yield "Flag", "To predict that a case is positive."
        yield "Positive case", f"One whose true outcome is “{positive}”. All others are negative."


def rival_notes(results: Results, rivals: list[str]) -> Iterator[str]:
    if "by_document" in results.series and any(not results.estimate("perplexity", model=name) for name in rivals):
        yield "A rival with another tokenizer is compared by bits per byte only, as its perplexity is for other tokens."


def rival_charts(results: Results, rivals: list[str]) -> list[Figure]:
    if "ranking_curves" in results.series:
        from evalsheet.report.figures.ranking import overlaid_curves

        return overlaid_curves(results, rivals)
    return miss_curves(results, rivals)


def group_notes(results: Results) -> Iterator[str]:
    if "flag_rate" in results.setup.group_metrics:
        yield (
            "When groups have different base rates, no imperfect model can give them all the same recall, false alarm "
            "rate and precision. Which gap matters most is a question about the use, which the data cannot settle."
        )


def measure_detail(results: Results[Any], metric: str, at: Setting) -> str:
    if "level" in at:
        return f"claimed {setting(100 * float(at['level']))}%"
    return f"beta {setting(results.settings.beta)}" if metric == "f_beta" else ""


def names_threshold(results: Results) -> bool:
    return bool(results.estimate("tp")) or results.setup.default_threshold


MOVING = Additions(
    outcome=outcome,
    methods=methods,
    glossary=glossary,
    rival_notes=rival_notes,
    rival_charts=rival_charts,
    group_notes=group_notes,
    measure_detail=measure_detail,
    names_threshold=names_threshold,
    settings_apart={"prevalence": "At other base rates"},
    subjects=dict.fromkeys(
        (
            "human_agreement",
            "kappa",
            "position_consistency",
            "first_position_rate",
            "longer_wins_rate",
            "verbosity_bias",
        ),
        "Judge",
    ),
)
