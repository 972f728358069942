"""The threshold tables of models with several classes or labels."""

from evalsheet.report.blocks import Block, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.figures.canvas import BASELINE, MODEL, chart, column, ends, finish, ticks
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.results import Results
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import aim, quantity

_OF_LABELS = ("micro_recall", "micro_precision", "micro_f1", "macro_f1", "hamming_loss", "accuracy")
_PICKED = "A threshold picked from this table would look better here than it is. Check it on other rows."


def abstention(results: Results) -> Section | None:
    table, overall = results.series.get("cutoff_table"), results.estimate("accuracy")
    if not table or not overall:
        return None
    pairs = {
        t: [results.estimate(key, at={"threshold": t}) for key in ("answered_rate", "accuracy")]
        for t in table.numbers("threshold")
    }
    cutoff = min(pairs, key=lambda t: abs(ends(pairs[t][0])[1] - 0.75))
    answered, accuracy = pairs[cutoff]
    assert answered
    assert accuracy
    conclusion = "The confidence hardly varies, so no cut-off on it would help."
    if cutoff and accuracy.value is not None and answered.value != 1:
        share, right, always = (quantity(results, e, bare=True) for e in (answered, accuracy, overall))
        conclusion = (
            f"Answering only at a confidence of {setting(cutoff)} or more, the model covers {share} of cases and is "
            f"right on {right} of those, against {always} when it answers them all."
        )
    curve = results.series["cutoff_curve"]
    axes = chart("Share of cases answered, the surest first", "Accuracy on those", wide=True, height=2.1)
    axes.plot(column(curve, "answered"), column(curve, "accuracy"), label="Model", clip_on=False, **MODEL)
    axes.axhline(overall.value or 0, label="Answering as many at random", **BASELINE)
    axes.set(xlim=(0, 1), ylim=(None, min(1, axes.get_ylim()[1])))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    caption = "The further the line rises to the left, the better the model knows when it is right."
    head: Head = ["Least confidence", measure_cell(results, "answered_rate"), "Accuracy on those"]
    blocks: list[Block] = [
        lead(conclusion),
        table_of(
            results,
            "What each cut-off would do",
            head,
            ([setting(t), *pair] for t, pair in pairs.items()),
            _PICKED,
            style="inline",
        ),
        Figures([Figure("Accuracy against the share answered", finish(axes), caption, conclusion, wide=True)]),
    ]
    return Section("thresholds", "Answering only when sure", blocks)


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
        table_of(results, "What each common threshold would do", head, rows, _PICKED),
        Figures([Figure("Rates against the threshold", finish(axes), caption, alt, wide=True)]),
    ]
    return Section("thresholds", "Thresholds", blocks)
