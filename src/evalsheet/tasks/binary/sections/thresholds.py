"""The decisions at the operating threshold, and the threshold table."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import abridged, cell, intervals_note, mark_notes, measure_cell
from evalsheet.results import CROSS_FITTED, Estimate, Results, Setting, Tuning
from evalsheet.results.decisions import DecisionCurve
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.sections.ranking_charts import threshold_in_use
from evalsheet.tasks.binary.sections.threshold_charts import (
    confusion_matrix,
    cost_by_threshold,
    decision_curve,
    rates_by_threshold,
)
from evalsheet.tasks.binary.series import ThresholdCurves, ThresholdTable
from evalsheet.tasks.binary.summary import or_beyond, so_many_false_alarms
from evalsheet.wording.baseline import at_its_threshold
from evalsheet.wording.numbers import number, setting
from evalsheet.wording.phrases import aim, joined, lower, quantity, with_unit

_COUNTS = ("fn", "fp")
_COLUMNS = (*_COUNTS, "recall", "precision", "fpr", "accuracy", "flag_rate", "cost")
_CHOSEN_ON = {
    "training": "was chosen on the training rows, the card says",
    "validation": "was chosen on validation rows, the card says",
    "test": "was chosen on these same rows, which flatters it",
    "policy": "was set by policy, and not from data",
    "default": "is the default, a probability of 0.5",
    "unknown": "comes from the card, which does not say how it was chosen",
}


def thresholds(results: Results[BinaryCard]) -> Section | None:
    table = ThresholdTable.find(results)
    if not table and not results.estimate("tp"):
        return None
    blocks: list[Block] = [lead(_outcome(results))]
    if table and not table.threshold:
        blocks = [lead("The rows are too few to show what any threshold would do.")]
    elif table:
        blocks += [Text(joined(_choice(results, table))), _table(results, table)]
    if figures := list(_figures(results)):
        blocks.append(Figures(figures))
    return Section("thresholds", "Decisions and thresholds" if table else "Decisions", blocks)


def _outcome(results: Results[BinaryCard]) -> str:
    counts = {key: quantity(results, e, bare=True) for key in ("tp", "fn", "fp") if (e := results.estimate(key))}
    if not counts:
        return "No threshold is in use, so the table shows what several would do."
    alarms = so_many_false_alarms(counts["fp"])
    by_weight = ", counting each row at its weight" if results.setup.effective_n else ""
    return (
        f"{at_its_threshold(results)}, the model catches {counts['tp']} of the positive cases, misses {counts['fn']} "
        f"and raises {alarms}{by_weight}."
    )


def _choice(results: Results[BinaryCard], table: ThresholdTable) -> Iterator[str]:
    card, in_use, tuning = results.settings.threshold, results.setup.threshold, results.setup.tuning
    if in_use is not None:
        yield f"A case is flagged when its score is {or_beyond(results, in_use)}."
        source = card.chosen_on or ("default" if card.value is None else "unknown")
        yield from _tuning(results, tuning) if tuning else [f"That threshold {_CHOSEN_ON[source]}."]
    else:
        if results.setup.top and (cut := threshold_in_use(results)) is not None:
            yield f"On these rows, that is a score of {or_beyond(results, cut)}."
        beyond = "that low or lower" if results.setup.flags_low_scores else "at least that high"
        yield f"At each threshold below, a case is flagged when its score is {beyond}."
    if not card.costs:
        yield "Which threshold is best depends on what a miss and a false alarm cost, and the card does not say."
        return
    cheapest = table.cheapest
    assert cheapest is not None
    unit = card.costs.unit
    miss, false_alarm = (with_unit(setting(cost), unit) for cost in (card.costs.miss, card.costs.false_alarm))
    prices = f"A miss costs {miss} and a false alarm {false_alarm}"
    which = f"{setting(cheapest)}, the one in use" if cheapest == in_use else setting(cheapest)
    if tuning and tuning.metric == "cost":
        yield f"{prices}."
        return
    if table.on_validation:
        yield f"{prices}, so on the validation rows the cheapest threshold is {which}."
        if cheapest != in_use:
            yield _no_saving(results, results.estimate("cost", at={"threshold": cheapest}))
        return
    yield f"{prices}, so the cheapest threshold in the table is {which}."
    if table.cheapest_unlisted is not None and table.cheapest_unlisted_cost is not None:
        least = with_unit(number(table.cheapest_unlisted_cost), unit)
        yield f"Of all thresholds, {setting(table.cheapest_unlisted)} is the cheapest, at {least} per 1,000."
    if cheapest == in_use and table.cheapest_unlisted is None:
        return
    at: Setting | None = None if table.picked is None else {"threshold": table.picked}
    held_out = results.estimate("cost", model=CROSS_FITTED, at=at) if at else None
    yield _no_saving(results, held_out) or (
        "The cheapest was picked on these rows, so it will save less than it seems to. Try it on others first."
    )
    if at:
        yield from _cross_fitted(results, "cost", at)


def _no_saving(results: Results[BinaryCard], fair: Estimate | None) -> str:
    """Empty unless the cheapest threshold, on rows that did not pick it, costs as much as the decisions in use."""
    now = results.estimate("cost")
    if not (fair and now) or fair.value is None or now.value is None or fair.value < now.value:
        return ""
    cost = quantity(results, now, bare=True)
    return f"That is no reason to change: on rows that did not pick it, it does not beat today’s {cost} per 1,000."


def _tuning(results: Results[BinaryCard], tuning: Tuning) -> Iterator[str]:
    yield (
        f"That threshold was chosen on {'the validation' if tuning.on == 'validation' else 'these same'} rows, for "
        f"{aim(tuning)}."
    )
    if tuning.on == "test":
        yield "That flatters it."
        yield from _cross_fitted(results, tuning.metric, {})
    if results.setup.rivals:
        yield "A rival with no threshold of its own got one by the same rule, or the model’s if it has no scores there."


def _cross_fitted(results: Results[BinaryCard], metric: str, at: Setting) -> Iterator[str]:
    if (held_out := results.estimate(metric, model=CROSS_FITTED, at=at)) and held_out.value is not None:
        figure = f"{lower(results.measures[metric].label)} is {quantity(results, held_out, bare=True)}"
        yield f"With each row judged by a threshold chosen on other rows, {figure}."
        picked = results.estimate(metric, at=at)
        if picked and picked.low is not None:
            yield f"On these rows it is {quantity(results, picked)}, a range that allows for the choice."


def _table(results: Results[BinaryCard], table: ThresholdTable) -> Table:
    keys = [key for key in _COLUMNS if key in results.measures]
    rows, records = [], []
    for threshold in table.threshold:
        estimates = {key: results.estimate(key, at={"threshold": threshold}) for key in keys}
        in_use = threshold == results.setup.threshold
        marks = [
            mark for mark, at in (("in use", results.setup.threshold), ("cheapest", table.cheapest)) if at == threshold
        ]
        cells = [cell(results, estimate, bare=key in _COUNTS) for key, estimate in estimates.items()]
        rows.append(Row([Cell(setting(threshold), tag=", ".join(marks)), *cells], "marked" if in_use else ""))
        records += [estimate for key, estimate in estimates.items() if key not in _COUNTS]
    head = [Cell("Threshold"), *(measure_cell(results, key) for key in keys)]
    notes = [intervals_note(results), *mark_notes(results, records)]
    return abridged(results, Table("What each threshold would do", head, rows, notes))


def _figures(results: Results[BinaryCard]) -> Iterator[Figure]:
    if results.estimate("tp"):
        yield confusion_matrix(results)
    if ThresholdCurves.find(results):
        yield rates_by_threshold(results)
        if costs := cost_by_threshold(results):
            yield costs
    if DecisionCurve.find(results):
        yield decision_curve(results)
