"""Each label's threshold, and one for all."""

from math import isnan

from evalsheet.report.blocks import Block, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, abridged, measure_cell, table_of
from evalsheet.report.figures.canvas import chart, ends, finish
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.results import Results
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.series import CommonThresholds, ThresholdsInUse
from evalsheet.wording.classes import PICKED_FROM_A_TABLE
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import aim

_OF_LABELS = ("micro_recall", "micro_precision", "micro_f1", "macro_f1", "hamming_loss", "accuracy")


def label_thresholds(results: Results[MultilabelCard]) -> Section | None:
    table = CommonThresholds.find(results)
    if not table or not table.threshold:
        return None
    head: Head = ["Threshold", *(measure_cell(results, key) for key in _OF_LABELS)]
    rows = (
        [setting(cut), *(results.estimate(key, at={"threshold": cut}) for key in _OF_LABELS)] for cut in table.threshold
    )
    blocks: list[Block] = [
        lead(_in_use(results)),
        Text("The table shows what one threshold for every label would do."),
        abridged(results, table_of(results, "What each common threshold would do", head, rows, PICKED_FROM_A_TABLE)),
        Figures([rates_by_threshold(results)]),
    ]
    return Section("thresholds", "Thresholds", blocks)


def _in_use(results: Results[MultilabelCard]) -> str:
    in_use = {cut for cut in ThresholdsInUse.of(results).threshold if not isnan(cut)}
    text = "Each label has a threshold of its own." if in_use else "No threshold is in use."
    if len(in_use) == 1:
        text = f"A label is given when its score is {setting(in_use.pop())} or more."
    if results.setup.default_threshold:
        text += " That is only the default: the card chooses no threshold."
    if tuning := results.setup.tuning:
        which = "Those that the card does not set" if results.settings.threshold.per_label else "They"
        text += f" {which} were chosen on the validation rows, for {aim(tuning)}."
    return text


def rates_by_threshold(results: Results[MultilabelCard]) -> Figure:
    cuts = CommonThresholds.of(results).threshold
    f1, recall, precision = (
        [results.estimate(key, at={"threshold": cut}) for cut in cuts]
        for key in ("micro_f1", "micro_recall", "micro_precision")
    )
    axes = chart("One threshold for every label", "Micro average", wide=True, height=2.1)
    with_band(axes, cuts, f1, "F1")
    other_lines(axes, cuts, {"Recall": [ends(e)[1] for e in recall], "Precision": [ends(e)[1] for e in precision]})
    axes.set_ylim(0, 1)
    caption = "A higher threshold gives fewer labels. More of them are right, and more true ones are missed."
    best = max(cuts, key=lambda cut: results.value("micro_f1", at={"threshold": cut}) or 0)
    alt = f"F1, recall and precision at each common threshold. F1 is highest at {setting(best)}."
    return Figure("Rates against the threshold", finish(axes), caption, alt, wide=True)
