"""Each label's threshold, and one for all."""

from evalsheet.report.blocks import Block, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.figures.canvas import chart, ends, finish
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.report.sections.cutoffs import PICKED
from evalsheet.results import Results
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import aim

_OF_LABELS = ("micro_recall", "micro_precision", "micro_f1", "macro_f1", "hamming_loss", "accuracy")


def label_thresholds(results: Results) -> Section | None:
    if not (table := results.series.get("common_thresholds")) or not (cuts := table.numbers("threshold")):
        return None
    found = {key: [results.estimate(key, at={"threshold": t}) for t in cuts] for key in _OF_LABELS}
    in_use = {cut for cut in results.series["label_thresholds"].columns["threshold"] if cut is not None}
    conclusion = "Each label has a threshold of its own." if in_use else "No threshold is in use."
    if len(in_use) == 1:
        conclusion = f"A label is given when its score is {setting(in_use.pop())} or more."
    if results.setup.default_threshold:
        conclusion += " That is only the default: the card chooses no threshold."
    if tuning := results.setup.tuning:
        which = "Those that the card does not set" if results.card["threshold"]["per_label"] else "They"
        conclusion += f" {which} were chosen on the validation rows, for {aim(tuning)}."
    axes = chart("One threshold for every label", "Micro average", wide=True, height=2.1)
    with_band(axes, cuts, found["micro_f1"], "F1")
    other_lines(
        axes, cuts, {name: [ends(e)[1] for e in found[f"micro_{name.lower()}"]] for name in ("Recall", "Precision")}
    )
    axes.set_ylim(0, 1)
    caption = "A higher threshold gives fewer labels. More of them are right, and more true ones are missed."
    best = max(zip(found["micro_f1"], cuts, strict=True), key=lambda pair: (pair[0] and pair[0].value) or 0)[1]
    alt = f"F1, recall and precision at each common threshold. F1 is highest at {setting(best)}."
    head: Head = ["Threshold", *(measure_cell(results, key) for key in _OF_LABELS)]
    rows = ([setting(cut), *line] for cut, *line in zip(cuts, *found.values(), strict=True))
    blocks: list[Block] = [
        lead(conclusion),
        Text("The table shows what one threshold for every label would do."),
        table_of(results, "What each common threshold would do", head, rows, PICKED),
        Figures([Figure("Rates against the threshold", finish(axes), caption, alt, wide=True)]),
    ]
    return Section("thresholds", "Thresholds", blocks)
