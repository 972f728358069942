"""What flagging each share of the cases would catch."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import KEPT, cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.figures.canvas import BASELINE, DOTTED, MODEL, OTHER_LINES, chart, finish, key_label, ticks
from evalsheet.report.sections.comparison import MOST_IN_DETAIL, tagged
from evalsheet.results import Results, Setting
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.sections.ranking_charts import mark_operating_point
from evalsheet.tasks.binary.series import GainsTable, RankingCurves
from evalsheet.wording.numbers import percent, setting
from evalsheet.wording.phrases import likely, quantity, stated, top_share

_COUNTS = ("tp", "fn", "fp")
_COLUMNS = (*_COUNTS, "recall", "precision", "lift", "cost")
_USUAL_SHARES = 11


def gains(results: Results[BinaryCard]) -> Section | None:
    table = GainsTable.find(results)
    if not table or not results.value("base_rate"):
        return None
    conclusion, rivals = _conclusion(results, table), _rivals(results, table)
    text = f"{stated(results, 'gini')} {stated(results, 'ks')} Guessing would score 0 on both."
    blocks: list[Block] = [lead(conclusion), Text(text), _table(results, table)]
    if RankingCurves.find(results):
        blocks.append(Figures([gains_chart(results, rivals, conclusion)]))
    if rivals:
        blocks.append(_against_rivals(results, table, rivals))
    return Section("gains", "Gains", blocks)


def _conclusion(results: Results[BinaryCard], table: GainsTable) -> str:
    share = results.setup.top or min(table.top, key=lambda each: abs(each - 0.1))
    recall, lift = (results.estimate(key, at={"top": share}) for key in ("recall", "lift"))
    assert recall
    assert lift
    times = f", which is {quantity(results, lift, bare=True)} times as many as at random" if lift.value else ""
    return (
        f"Flagging {top_share(results, share)} of {results.setup.cases} catches {quantity(results, recall, bare=True)} "
        f"of {results.setup.event or 'positive'} cases{likely(results, recall)}{times}."
    )


def _table(results: Results[BinaryCard], table: GainsTable) -> Table:
    keys = [key for key in _COLUMNS if key in results.measures]
    # With a cost too, there is no room for an interval beside every figure.
    bare = (*_COUNTS, "precision", "lift") if "cost" in keys else _COUNTS
    rows, records = [], []
    for share, threshold, shared in zip(table.top, table.threshold, table.shared, strict=True):
        found = {key: results.estimate(key, at={"top": share}) for key in keys}
        in_use = share == results.setup.top
        cells = [
            Cell(percent(share, 10), tag="in use" if in_use else ""),
            Cell(setting(threshold), tag="tied" if shared else ""),
            *(cell(results, estimate, bare=key in bare) for key, estimate in found.items()),
        ]
        rows.append(Row(cells, "marked" if in_use else ""))
        records += [estimate for key, estimate in found.items() if key not in bare]
    head = [Cell("Flagged"), Cell("Threshold"), *(measure_cell(results, key) for key in keys)]
    notes = [" ".join(_notes(results, table)), *mark_notes(results, records)]
    if "lift" in bare:
        notes.append(f"The intervals of precision and lift are {KEPT}.")
    return Table("What flagging each share would do", head, rows, notes, "inline")


def _notes(results: Results[BinaryCard], table: GainsTable) -> Iterator[str]:
    yield intervals_note(results)
    if any(table.shared):
        yield "Cases tied at a threshold share the flags that are left."
    rates = (results.value("flag_rate", at={"top": share}) or 0 for share in table.top)
    if any(rate < 0.98 * share for rate, share in zip(rates, table.top, strict=True)):
        yield "Where only a few cases tie, none of them is flagged, so a share can fall a little short."
    if len(table.top) < _USUAL_SHARES:
        yield f"A share is left out where it would single out fewer than {results.settings.min_group:,} rows."


def _rivals(results: Results[BinaryCard], table: GainsTable) -> list[str]:
    return [
        name
        for name in results.setup.rivals
        if any(results.estimate("recall", model=name, at={"top": share}) for share in table.top)
    ][:MOST_IN_DETAIL]


def _against_rivals(results: Results[BinaryCard], table: GainsTable, rivals: list[str]) -> Table:
    rows, gaps = [], []
    for share in table.top:
        at: Setting = {"top": share}
        cells = [Cell(percent(share, 10)), cell(results, results.estimate("recall", at=at), bare=True)]
        for name in rivals:
            gaps.append(results.difference("recall", against=name, at=at))
            cells += [
                cell(results, results.estimate("recall", model=name, at=at), bare=True),
                tagged(results, gaps[-1]),
            ]
        rows.append(Row(cells, "marked" if share == results.setup.top else ""))
    head = [Cell("Flagged"), Cell("Model"), *(Cell(text) for name in rivals for text in (name, "Gap"))]
    note = f"Each model flags its own top share. A word marks a clear gap. {intervals_note(results)}"
    if not all(gaps):
        note += " A rival is left out where it and the model differ on too few rows to show."
    style = "inline" if len(rivals) == 1 else "dense"
    return Table("Recall at equal capacity, by model", head, rows, [note, *mark_notes(results, gaps)], style)


def gains_chart(results: Results[BinaryCard], rivals: list[str], alt: str) -> Figure:
    base_rate = results.value("base_rate") or 0
    axes = chart("Share of cases flagged", "Recall", wide=True, height=1.7)
    lines = [
        ("model", "Model", MODEL),
        *zip(rivals, (key_label(name, rivals) for name in rivals), OTHER_LINES, strict=False),
    ]
    for name, label, style in lines:
        if curves := RankingCurves.find(results, name):
            flagged = base_rate * np.array(curves.recall) + (1 - base_rate) * np.array(curves.fpr)
            axes.plot(flagged, curves.recall, label=label, clip_on=False, **style)
    axes.plot([0, 1], [0, 1], label="At random", **BASELINE)
    axes.plot([0, base_rate, 1], [0, 1, 1], label="Perfect", clip_on=False, **DOTTED)
    mark_operating_point(axes, results, "flag_rate", "recall")
    axes.set(xlim=(0, 1), ylim=(0, 1))
    ticks(axes.xaxis, percent=True, most=10)
    ticks(axes.yaxis, percent=True)
    caption = "Find the share of cases that you can act on, and read off the share of positive cases that are caught."
    return Figure("Gains curve", finish(axes), caption, alt, wide=True)
