"""Class by class: each one's results, what it is mistaken for, and top-k accuracy."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Heading, Row, Section, Table
from evalsheet.report.cells import Head, table_of, verdict_cell
from evalsheet.report.figures.canvas import ACCENT
from evalsheet.report.figures.grids import grid
from evalsheet.report.sections.classes import MOST_CLASSES, class_by_class
from evalsheet.report.theme import ALERT
from evalsheet.results import Results
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.series import Confusions, TopK
from evalsheet.tasks.multiclass.summary import CLASS, commonest_mistake
from evalsheet.wording.numbers import number, percent, setting

MOST_CONFUSIONS = 10
MOST_RIVALS = 3


def classes(results: Results[MulticlassCard]) -> Section:
    blocks = class_by_class(results, CLASS, remark=commonest_mistake(results))
    if len(results.setup.classes) <= MOST_CLASSES:
        blocks.append(Figures([confusion_matrix(results)]))
    else:
        blocks += _commonest_confusions(results)
    return Section("classes", "Class by class", [*blocks, *_top_k(results)])


def confusion_matrix(results: Results[MulticlassCard]) -> Figure:
    names, pairs = results.setup.classes, Confusions.of(results)
    true, said = np.array(pairs.truth, int), np.array(pairs.predicted, int)
    shades, texts = np.zeros((len(names), len(names))), [[""] * len(names) for _ in names]
    shades[true, said] = np.sqrt(pairs.share) * 0.9
    for row, column, size in zip(true, said, pairs.count, strict=True):
        texts[row][column] = number(size, 2, whole=True) if size < 1e4 else f"{size / 1000:,.0f}k"
    svg = grid(names, names, shades, texts, np.where(np.eye(len(names)), ACCENT, ALERT), ("Truth", "Prediction"))
    caption = "The diagonal holds the right answers. The darker a box, the larger its share of that row’s cases."
    alt = commonest_mistake(results) or "No case is in a wrong class."
    return Figure("Confusion matrix", svg, caption, alt, wide=True)


def _commonest_confusions(results: Results[MulticlassCard]) -> Iterator[Table]:
    names, pairs = results.setup.classes, Confusions.of(results)
    rows = [
        Row(
            [
                Cell(names[int(true)]),
                Cell(names[int(said)], style="word wrap"),
                Cell(number(size)),
                Cell(percent(share)),
            ]
        )
        for true, said, size, share in zip(pairs.truth, pairs.predicted, pairs.count, pairs.share, strict=True)
        if true != said
    ]
    if rows:
        head = [Cell("True class"), Cell("Taken for", style="word"), Cell("Cases"), Cell("Share of the true class")]
        note = f"With over {MOST_CLASSES} classes, the whole matrix is not drawn."
        yield Table("The commonest confusions", head, rows[:MOST_CONFUSIONS], [note])


def _top_k(results: Results[MulticlassCard]) -> Iterator[Block]:
    if not (top := TopK.find(results)):
        return
    key = "top_k_accuracy"
    rivals = [name for name in results.setup.rivals if results.estimate(key, model=name, at={"k": 1})][:MOST_RIVALS]
    rows = (
        [
            setting(k),
            *(results.estimate(key, model=model, at={"k": k}) for model in ("model", *rivals, "baseline")),
            verdict_cell(results.difference(key, at={"k": k})),
        ]
        for k in top.k
    )
    head: Head = ["First k classes", "Model", *rivals, "Baseline", Cell("Against the baseline", style="word")]
    note = "The baseline lists the commonest classes."
    yield Heading("When the first choice is wrong")
    yield table_of(results, "How often the true class is among the first k", head, rows, note)
