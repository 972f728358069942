"""What this task adds to the shared sections."""

from collections.abc import Iterator

from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results, Setting
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.series import Endings
from evalsheet.tasks.survival.words import span
from evalsheet.wording.phrases import listing


def _outcome(results: Results[SurvivalCard]) -> Iterator[tuple[str, str]]:
    card = results.settings
    sentences = [f"“{results.setup.positive}” in “{card.status}”."]
    if Endings.of(results).all_competing:
        statuses = listing(f"“{each}”" for each in card.competing or ["competing"])
        sentences.append(f"It can no longer happen after {statuses}.")
    sentences.append("Any other status is censored.")
    if card.chance_of == "survival":
        sentences.append("Each risk is one minus the file’s chance of survival.")
    if card.score:
        sentences.append(f"A higher score means {card.higher_means or 'sooner'}.")
    yield "The event", " ".join(sentences)


def _methods(results: Results[SurvivalCard]) -> Iterator[tuple[str, str]]:
    card = results.settings
    competing = " A case with a competing event never has this one." if Endings.of(results).all_competing else ""
    yield (
        "C-index",
        "Harrell’s, over all the follow-up. Tied scores count half, and two events at one time are not compared. It "
        f"depends on how long cases were followed, so it does not carry over to another study exactly.{competing}",
    )
    if card.horizon:
        where = f"within each stratum of “{card.strata_column}”" if card.strata_column else "with no strata"
        yield (
            "Censoring",
            "At a horizon, each case whose outcome is known is weighted by one over its chance of being followed that "
            f"long. That chance is estimated by Kaplan-Meier on the rows being measured, {where}. The jackknife is "
            "of each row’s influence, which allows for that estimate.",
        )


def _glossary(results: Results[SurvivalCard]) -> Iterator[tuple[str, str]]:
    yield "Censored", "Last seen without the event, so that whether and when it came is unknown."
    if results.settings.horizon:
        yield "Horizon", "The time by which a risk says that the event may happen."
    if results.settings.outputs.risks:
        yield "Positive case", "One that has the event by the horizon. All others are negative."


def _group_notes(results: Results[SurvivalCard]) -> Iterator[str]:
    yield "The C-index is lower in a group whose members’ risks are more alike, even for a model that has them right."


def _measure_detail(results: Results[SurvivalCard], metric: str, at: Setting) -> str:
    time = at.get("time", results.settings.horizon)
    needs_horizon = results.measures[metric].family in ("Ranking", "Probabilities", "Decisions") and metric != "c_index"
    return f"at {span(results, float(time))}" if time and needs_horizon else ""


ADDITIONS = Additions(
    outcome=_outcome,
    methods=_methods,
    glossary=_glossary,
    group_notes=_group_notes,
    measure_detail=_measure_detail,
    names_threshold=lambda results: results.setup.threshold is not None,
)
