"""The task's own sections."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Section, Table, Text, lead
from evalsheet.report.cells import abridged, measure_cell, table_of, verdict_cell
from evalsheet.report.groups import MOST_GROUPS, groupings
from evalsheet.report.sections import Sections
from evalsheet.report.sections.calibration import off_in_groups
from evalsheet.results import Measured, Results
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.charts import calibration_plot, curves_by_risk_group, decision_curve
from evalsheet.tasks.survival.series import Endings, RiskCurves, RiskThresholds, at_horizon
from evalsheet.tasks.survival.summary import risks_sentence
from evalsheet.tasks.survival.words import span, the_event, within
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import capital, group_phrase, quantity, stated

MOST_RIVALS = 4
_OF_RISKS = ("predicted_risk", "observed_risk", "observed_expected")
_OF_DECISIONS = ("flag_rate", "recall", "precision", "fpr", "net_benefit")
Line = list[str | Cell | Measured | None]


def horizons(results: Results[SurvivalCard]) -> Section | None:
    card, curves = results.settings, RiskCurves.find(results)
    if not card.horizon and not curves:
        return None
    blocks: list[Block] = [lead(_separation(results, curves) or stated(results, "c_index"))]
    if curves:
        blocks.append(Figures([curves_by_risk_group(results, curves)]))
    if card.horizon:
        blocks.append(_follow_up(results))
    if len(card.horizons) > 1:
        blocks += _by_horizon(results)
    return Section("horizons", "Risk through time", blocks)


def _separation(results: Results[SurvivalCard], curves: RiskCurves | None) -> str:
    """The outer groups, at the main horizon or else at the last time that both have."""
    if not curves:
        return ""
    points = list(zip(curves.group, curves.time, curves.risk, strict=True))
    low, high = ({t: risk for own, t, risk in points if own == group} for group in (curves.group[0], curves.group[-1]))
    if not (shared := low.keys() & high.keys()):
        return ""
    time = results.settings.horizon if results.settings.horizon in shared else max(shared)
    assert time
    return (
        f"{capital(within(results, time))}, the risk of {the_event(results)} is {percent(high[time])} in the group "
        f"that the model ranks highest, and {percent(low[time])} in the one that it ranks lowest."
    )


def _follow_up(results: Results[SurvivalCard]) -> Table:
    endings = Endings.of(results)
    columns = {"Had the event": endings.events, "Had a competing one": endings.competing}
    columns |= {"Followed to then without it": endings.followed, "Censored before then": endings.censored}
    if not endings.all_competing:
        del columns["Had a competing one"]
    lines = [
        [capital(span(results, time)), *(f"{counts[place]:,.0f}" for counts in columns.values())]
        for place, time in enumerate(endings.time)
    ]
    table = table_of(results, "What is known at each horizon", ["Horizon", *columns], lines)
    note = "These are counts of rows. A censored one is not dropped: it counts for as long as it was followed."
    return Table(table.title, table.head, table.rows, [note])


def _by_horizon(results: Results[SurvivalCard]) -> Iterator[Table]:
    others = ["baseline", *list(results.setup.rivals)[:MOST_RIVALS]]
    head: list[str | Cell] = ["Horizon", Cell("Against", style="word"), "Model", "Other", "Model minus other"]
    for key in ("roc_auc", "brier"):
        lines: list[Line] = []
        for time in sorted(results.settings.horizons):
            for name in others:
                if gap := results.difference(key, against=name, at={"time": time}):
                    sides = (results.estimate(key, model=model, at=gap.at) for model in ("model", name))
                    other = Cell("Baseline" if name == "baseline" else name, style="word wrap")
                    lines.append([capital(span(results, time)), other, *sides, gap, verdict_cell(gap)])
        if lines:
            title = f"{results.measures[key].label} at each horizon"
            yield table_of(results, title, [*head, Cell("Model is", style="word")], lines, style="inline")


def calibration(results: Results[SurvivalCard]) -> Section | None:
    card = results.settings
    if not (times := list(card.outputs.risks)):
        return None
    main = card.horizon if card.horizon in times else times[-1]
    assert main
    fault = next((each.brief for each in results.findings if each.code == "miscalibrated" and not each.slice), "")
    keys = (*_OF_RISKS, "calibration_slope")
    lines: list[Line] = [
        [capital(span(results, time)), *(results.estimate(key, at={"time": time}) for key in keys)] for time in times
    ]
    head: list[str | Cell] = ["Horizon", *(measure_cell(results, key) for key in keys)]
    note = "The last two are 1 where the risks are right. A slope under 1 means that they are too extreme."
    overall = "Taken together, its risks are not shown to be off by enough to matter."
    blocks: list[Block] = [
        lead(risks_sentence(results, main), fault or overall, off_in_groups(results)),
        table_of(results, "Predicted and observed risk", head, lines, note, style="inline"),
    ]
    if plots := [plot for time in times if (plot := calibration_plot(results, time))]:
        blocks.append(Figures(plots))
    return Section("calibration", "Calibration", [*blocks, *_in_groups(results, main)])


def _in_groups(results: Results[SurvivalCard], main: float) -> Iterator[Block]:
    """Those with a finding first, and then the largest."""
    groups = [group for grouping in groupings(results) for group in grouping.groups]
    if not groups:
        return
    off = [finding.slice for finding in results.findings if finding.code == "miscalibrated"]
    shown = sorted(groups, key=lambda group: (group.slice not in off, -group.n))[:MOST_GROUPS]
    lines: list[Line] = [
        [
            Cell(capital(group_phrase(group.slice)), tag="off" if group.slice in off else ""),
            *(results.estimate(key, slice=group.slice, at={"time": main}) for key in _OF_RISKS),
        ]
        for group in groups
        if group in shown
    ]
    left_out = [f"Another {len(groups) - len(shown):,} groups are in results.json."] if len(shown) < len(groups) else []
    head: list[str | Cell] = ["Group", *(measure_cell(results, key) for key in _OF_RISKS)]
    yield Heading("In each group", "risks-by-group")
    yield table_of(results, f"Risk {within(results, main)}, by group", head, lines, *left_out, style="inline")


def thresholds(results: Results[SurvivalCard]) -> Section | None:
    times = list(results.settings.outputs.risks)
    tables = [table for time in times if (table := _threshold_table(results, time))]
    curves = [curve for time in times if (curve := decision_curve(results, time))]
    if not tables and not curves:
        return None
    how = (
        "A case is flagged when its predicted risk is at least the threshold, and is positive if it has "
        f"{the_event(results)} by the horizon. The share of positive cases is estimated among the flagged and among "
        "the cleared, allowing for those who were censored."
    )
    blocks: list[Block] = [lead(_decisions(results)), Text(how), *tables]
    return Section("thresholds", "Decisions and thresholds", [*blocks, Figures(curves)] if curves else blocks)


def _decisions(results: Results[SurvivalCard]) -> str:
    recall, flagged, card = results.estimate("recall"), results.estimate("flag_rate"), results.settings
    if not (recall and flagged and card.threshold.value and card.horizon):
        return "No threshold is in use, so the table shows what several would do."
    if recall.value is None:
        return f"What the model catches is unknown, because {recall.reason}."
    return (
        f"From a risk of {percent(card.threshold.value, 6)}, the model flags {quantity(results, flagged, bare=True)} "
        f"of {results.setup.cases}, and catches {quantity(results, recall)} of those who have {the_event(results)} "
        f"{within(results, card.horizon)}."
    )


def _threshold_table(results: Results[SurvivalCard], time: float) -> Table | None:
    card, listed = results.settings, RiskThresholds.of(results, at_horizon(time)).threshold
    lines: list[Line] = [
        [
            Cell(percent(each, 6), tag="in use" if (each, time) == (card.threshold.value, card.horizon) else ""),
            *(results.estimate(key, at={"time": time, "threshold": each}) for key in _OF_DECISIONS),
        ]
        for each in listed
    ]
    if not lines:
        return None
    head: list[str | Cell] = ["Threshold", *(measure_cell(results, key) for key in _OF_DECISIONS)]
    return abridged(results, table_of(results, f"What each threshold would do, for {span(results, time)}", head, lines))


SECTIONS: Sections = {"horizons": horizons, "calibration": calibration, "thresholds": thresholds}
