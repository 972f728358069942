"""What the file cannot settle, or shows to be a slip. Each stops the run, since the figures would mislead."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from evalsheet.arrays import Floats, Ints, renumber
from evalsheet.card.source import CardSource
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.groups import group_of_row
from evalsheet.errors import InputError, Problem, quote
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.ranking import distinct_scores
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.estimators import Concordance, observed
from evalsheet.tasks.survival.metrics import C_INDEX, OBSERVED_RISK
from evalsheet.tasks.survival.outcomes import FollowUp
from evalsheet.tasks.survival.predictions import SurvivalPredictions
from evalsheet.tasks.survival.read import MOST_STRATA, Named, fifths, named_outputs
from evalsheet.tasks.survival.status import EVENT
from evalsheet.wording.calibration import material_error
from evalsheet.wording.numbers import percent, setting

ROWS_LOOKED_AT = 20_000
FEWEST_IN_A_STRATUM = 50
P_VALUE = 0.001
NAMED_FOR_SURVIVAL = re.compile(r"surv|alive|free|^s[_(]?\d", re.IGNORECASE)


def ask(
    card: SurvivalCard, source: CardSource, dataset: Dataset, rows: Rows, models: Models[SurvivalPredictions]
) -> None:
    """In turn, because each kind of question makes sense only once the one before is answered."""
    by_name = {"model": models.model, "baseline": models.baseline, **models.rivals}
    directions = (
        problem
        for name, named in named_outputs(card).items()
        if (model := by_name[name])
        for problem in _directions(source, named, model, rows)
    )
    for found in (
        _follow_up(card, source, models.model, rows),
        directions,
        _units(card, source, models.model, rows),
        _uneven_censoring(card, source, dataset, models.model, rows),
    ):
        if problems := list(found):
            raise InputError(*problems)


def _follow_up(card: SurvivalCard, source: CardSource, model: SurvivalPredictions, rows: Rows) -> Iterator[Problem]:
    if not (rows.of(model.outcomes.endings) == EVENT).any():
        cause = f"no scored row of {quote(card.status)} has the event, so there is nothing to judge the model by."
        yield source.problem(("status",), cause, "Check the column, and `positive`.")
    longest = float(rows.of(model.outcomes.durations).max())
    for horizon in card.horizons:
        if horizon > longest or (horizon == longest and not model.follow_up(rows, horizon).table.reaches.all()):
            cause = f"the horizon {setting(horizon)} is past the end of follow-up, which is {setting(longest)}."
            fix = f"Write it in the unit of {quote(card.duration)}, or use the risks for an earlier time."
            yield source.problem(("horizons",), cause, fix)


def _directions(source: CardSource, named: Named, model: SurvivalPredictions, rows: Rows) -> Iterator[Problem]:
    outputs, place = named
    some = rows.other(rows.index[:: 1 + len(rows.index) // ROWS_LOOKED_AT])

    def runs_backwards(values: Floats, *, is_suspect: bool = False) -> bool:
        """Clearly so or, for a column that is suspect, not clearly the right way."""
        looked_at = some if (some.of(model.outcomes.endings) == EVENT).sum() >= 1000 else rows
        interval = Concordance(looked_at, model.outcomes, distinct_scores(values)[1]).interval(C_INDEX)
        return not interval.low > 0.5 if is_suspect else interval.high < 0.5

    if model.score is not None and not outputs.higher_means and runs_backwards(model.score):
        cause = f"higher values of {quote(outputs.score)} go with later events, as a predicted time's would."
        fix = "If that is meant, add `higher_means: later`. If not, `higher_means: sooner` reports it as a fault."
        yield source.problem(place or ("score",), cause, fix)
    for time, name in outputs.risks.items() if not outputs.chance_of else ():
        if runs_backwards(model.risks[time], is_suspect=bool(NAMED_FOR_SURVIVAL.search(name))):
            cause = f"{quote(name)} looks like the chance of going without the event, and a risk is wanted."
            fix = "If it is, add `chance_of: survival`. If it is the chance of the event, add `chance_of: event`."
            yield source.problem(place or ("horizons",), cause, fix)
            return
    for (time, name), (later, other) in pairwise(outputs.risks.items()):
        if np.mean(rows.of(model.risks[later]) < rows.of(model.risks[time])) > 0.5:
            cause = f"most risks in {quote(other)} are under those in {quote(name)}, but a risk only grows with time."
            fix = "Check which column is for which horizon, and `chance_of`. Each risk must count from time 0."
            yield source.problem(place or ("horizons",), cause, fix)


def _units(card: SurvivalCard, source: CardSource, model: SurvivalPredictions, rows: Rows) -> Iterator[Problem]:
    """A horizon in years, beside durations in days, comes before almost anything has happened."""
    durations, is_event = rows.of(model.outcomes.durations), rows.of(model.outcomes.endings) == EVENT
    for horizon, risks in model.risks.items() if not card.time_unit else ():
        is_early = np.mean(durations > 4 * horizon) > 0.5
        expected, seen = rows.of(risks).sum(), np.count_nonzero(is_event & (durations <= horizon))
        if is_early and expected > 5 * (seen + 1):
            cause = (
                f"by {setting(horizon)} the model expects {expected:,.0f} events, and there are {seen:,}, so the "
                f"horizon seems to be in another unit than {quote(card.duration)}."
            )
            fix = "Write it in that column's unit: five years is 1826 days. If it is, name the unit under `time_unit`."
            yield source.problem(("horizons",), cause, fix)


def _uneven_censoring(
    card: SurvivalCard, source: CardSource, dataset: Dataset, model: SurvivalPredictions, rows: Rows
) -> Iterator[Problem]:
    """One estimate of censoring is biased where those who leave sooner also have another risk."""
    if card.censoring_by or not card.horizon:
        return
    pooled = observed(model.follow_up(rows, card.horizon))
    risk = pooled.follow_up.table.risk
    for column, strata in _candidates(card, dataset, model):
        apart = observed(FollowUp(replace(model.outcomes, strata=strata), rows, card.horizon))
        allowing = apart.follow_up.table.risk
        if abs(allowing - risk) > material_error(risk) and _is_clear(apart.difference(OBSERVED_RISK, pooled).p_value):
            cause = (
                f"how long cases are followed depends on {quote(column)}, and so does their risk. Allowing for that "
                f"moves the observed risk from {percent(risk, 3)} to {percent(allowing, 3)}."
            )
            fix = f"Add `censoring_by: {column}` to allow for it, or `censoring_by: none` for one pooled estimate."
            yield source.problem(("status",), cause, fix)
            return


def _is_clear(p_value: float | None) -> bool:
    return p_value is not None and p_value < P_VALUE


def _candidates(card: SurvivalCard, dataset: Dataset, model: SurvivalPredictions) -> Iterator[tuple[str, Ints]]:
    """Each column of groups, with its small groups together, and then fifths of the model's own ranking."""
    for columns, groups in dataset.groupings.items():
        if len(columns) == 1 and 1 < len(groups) <= MOST_STRATA:
            codes = group_of_row(groups, dataset.scored).astype(int)
            sizes = np.bincount(codes)
            yield columns[0], renumber(((sizes >= FEWEST_IN_A_STRATUM) * np.arange(1, len(sizes) + 1))[codes])
    if dataset.scored >= 5 * FEWEST_IN_A_STRATUM:
        yield card.score or card.outputs.risks[card.horizon or 0], fifths(model.ranking[: dataset.scored])
