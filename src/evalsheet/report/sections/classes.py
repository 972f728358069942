"""Class by class, or label by label."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of, verdict_cell
from evalsheet.report.figures.canvas import ACCENT
from evalsheet.report.figures.grids import grid
from evalsheet.report.figures.groups import Line, dots
from evalsheet.report.theme import ALERT
from evalsheet.results import Results, Series, Setting
from evalsheet.tasks.multiclass.summary import commonest_mistake
from evalsheet.wording.classes import FEWEST_ROWS, weakest_class, weakest_first, weakness_metric
from evalsheet.wording.numbers import number, percent, setting
from evalsheet.wording.phrases import capital, lower, quantity

MOST_CLASSES = 20
MOST_CONFUSIONS = 10
_COLUMNS = ("recall", "precision", "f1", "roc_auc", "average_precision")


def classes(results: Results) -> Section | None:
    if not (sizes := results.series.get("class_sizes")):
        return None
    confusions, names = results.series.get("confusions"), results.setup.classes
    kind, kinds = ("class", "classes") if confusions else ("label", "labels")
    rows = dict(zip(names, map(int, sizes.numbers("rows")), strict=True))
    shown, ranked = names, weakest_first(results)
    blocks: list[Block] = [
        lead(
            weakest_class(results, kind) or f"No {kind} stands out as the weakest.",
            commonest_mistake(results) if confusions else "",
        )
    ]
    if len(names) > MOST_CLASSES:
        shown = sorted(names, key=lambda name: _weakness(results, name, rows[name]))[:MOST_CLASSES]
        middle = (
            f" For the middle {kind}, {lower(results.measures[ranked[0].metric].label)} is "
            f"{quantity(results, ranked[len(ranked) // 2], bare=True)}."
            if ranked
            else ""
        )
        blocks.append(
            Text(
                f"These are the {len(shown)} weakest of {len(names):,} {kinds}. Picked as the worst, they are partly "
                f"just unlucky.{middle} All are in results.json."
            )
        )
    keys = [key for key in _COLUMNS if results.estimate(key, at={"class": shown[0]})]
    if keys:
        drawn = keys[3:] if results.setup.default_threshold and keys[3:] else keys[:3]
        averages = [results.value(f"macro_{key}") if key in _COLUMNS[:3] else results.value(key) for key in drawn]
        chart = dots(results, _lines(results, shown, rows, drawn), drawn, averages)
        caption = f"Bars are likely ranges, and the dashed line is the mean over all the {kinds}."
        alt = weakest_class(results, kind) or f"The results for each {kind}."
        blocks.append(Figures([Figure(f"Results by {kind}", chart, caption, alt, wide=True)]))
    blocks.append(_each(results, kind, keys, _lines(results, shown, rows, keys)))
    if confusions:
        blocks += _confusions(results, confusions)
    return Section("classes", f"{capital(kind)} by {kind}", [*blocks, *_top_k(results)])


def _lines(results: Results, names: list[str], rows: dict[str, int], keys: list[str]) -> list[Line]:
    return [Line(name, rows[name], [results.estimate(key, at={"class": name}) for key in keys]) for name in names]


def _weakness(results: Results, name: str, rows: int) -> tuple[bool, float]:
    at: Setting = {"class": name}
    values = (results.value(key, at=at) for key in (weakness_metric(results), "recall"))
    return rows < FEWEST_ROWS, next((value for value in values if value is not None), 2)


def _each(results: Results, kind: str, keys: list[str], lines: list[Line]) -> Table:
    names, extra = results.setup.classes, dict[str, list[str]]()
    if measured := results.series.get("measured_rows"):
        extra["Measured"] = [f"{rows:,.0f}" for rows in measured.numbers("rows")]
    if (cuts := results.series.get("label_thresholds")) and any(c is not None for c in cuts.columns["threshold"]):
        extra["Threshold"] = ["–" if cut is None else setting(cut) for cut in cuts.columns["threshold"]]
    head: Head = [capital(kind), "Rows", *extra, *(measure_cell(results, key) for key in keys)]
    rows = (
        [line.name, f"{line.n:,}", *(cells[names.index(line.name)] for cells in extra.values()), *line.estimates]
        for line in lines
    )
    note = f"Each {kind} is scored against all the rest. Rows are those that truly have it."
    if results.setup.default_threshold:
        note += " The threshold is only the default."
    return table_of(results, f"Each {kind}", head, rows, note, style="inline" if len(keys) <= 3 else "")


def _confusions(results: Results, pairs: Series) -> Iterator[Block]:
    names = results.setup.classes
    true, said = (np.array(pairs.numbers(side), int) for side in ("truth", "predicted"))
    counts, shares = pairs.numbers("count"), pairs.numbers("share")
    if len(names) <= MOST_CLASSES:
        shades, texts = np.zeros((len(names),) * 2), [[""] * len(names) for _ in names]
        shades[true, said] = np.sqrt(shares) * 0.9
        for row, column, size in zip(true, said, counts, strict=True):
            texts[row][column] = number(size, 2, whole=size < 1e4) if size < 1e4 else f"{size / 1000:,.0f}k"
        svg = grid(names, names, shades, texts, np.where(np.eye(len(names)), ACCENT, ALERT), ("Truth", "Prediction"))
        caption = "The diagonal holds the right answers. The darker a box, the larger its share of that row’s cases."
        yield Figures(
            [
                Figure(
                    "Confusion matrix",
                    svg,
                    caption,
                    commonest_mistake(results) or "No case is in a wrong class.",
                    wide=True,
                )
            ]
        )
    elif mistakes := np.flatnonzero(true != said)[:MOST_CONFUSIONS].tolist():
        rows = [
            Row(
                [
                    Cell(names[true[i]]),
                    Cell(names[said[i]], style="word wrap"),
                    Cell(number(counts[i])),
                    Cell(percent(shares[i])),
                ]
            )
            for i in mistakes
        ]
        head = [Cell("True class"), Cell("Taken for", style="word"), Cell("Cases"), Cell("Share of the true class")]
        yield Table(
            "The commonest confusions",
            head,
            rows,
            [f"With over {MOST_CLASSES} classes, the whole matrix is not drawn."],
        )


def _top_k(results: Results) -> Iterator[Block]:
    if not (series := results.series.get("top_k")):
        return
    key, rivals = (
        "top_k_accuracy",
        [name for name in results.setup.rivals if results.estimate("top_k_accuracy", model=name, at={"k": 1})][:3],
    )
    rows = (
        [
            setting(k),
            *(results.estimate(key, model=model, at={"k": k}) for model in ("model", *rivals, "baseline")),
            verdict_cell(results.difference(key, at={"k": k})),
        ]
        for k in series.numbers("k")
    )
    head: Head = ["First k classes", "Model", *rivals, "Baseline", Cell("Against the baseline", style="word")]
    yield Heading("When the first choice is wrong")
    yield table_of(
        results,
        "How often the true class is among the first k",
        head,
        rows,
        "The baseline lists the commonest classes.",
    )
