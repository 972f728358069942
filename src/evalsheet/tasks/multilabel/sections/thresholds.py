"""Each label's threshold, and one for all."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from evalsheet.report.blocks import Block, Figure, Figures, Section, Table, Text, lead
from evalsheet.report.cells import Head, abridged, measure_cell, table_of
from evalsheet.report.figures.canvas import chart, ends, finish
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.results import Column, Results, Setting
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.series import EVEN_ODDS_FOR_ALL, CommonThresholds, ThresholdsInUse
from evalsheet.wording.classes import PICKED_FROM_A_TABLE
from evalsheet.wording.names import named
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import aim, in_words, joined, quantity

_OF_LABELS = ("micro_recall", "micro_precision", "micro_f1", "macro_f1", "hamming_loss", "accuracy")
_PLAIN_ONE = {"worse": "does better", "better": "does worse", "cannot tell": "may do just as well"}
"""By the verdict on the thresholds in use."""


def label_thresholds(results: Results[MultilabelCard]) -> Section | None:
    table = CommonThresholds.find(results)
    if not table or not table.threshold:
        return None
    conclusion, *more = [*_against_even_odds(results), *_in_use(results)]
    blocks: list[Block] = [
        lead(conclusion),
        Text(joined(more) or "The table shows what others would do."),
        _table(results, table.threshold),
        Figures([rates_by_threshold(results)]),
    ]
    return Section("thresholds", "Thresholds", blocks)


def _table(results: Results[MultilabelCard], cuts: Column) -> Table:
    head: Head = ["Threshold", *(measure_cell(results, key) for key in _OF_LABELS)]
    settings: list[tuple[str, Setting]] = [(setting(cut), {"threshold": cut}) for cut in cuts]
    if is_own := len(_distinct(results)) > 1 and bool(results.estimate("micro_f1")):
        settings.insert(0, ("Those in use", {}))
    rows = ([name, *(results.estimate(key, at=at) for key in _OF_LABELS)] for name, at in settings)
    title = "What each common threshold would do"
    table = table_of(results, title, head, rows, PICKED_FROM_A_TABLE, style="inline")
    if is_own:
        table = replace(table, rows=[replace(table.rows[0], style="marked"), *table.rows[1:]])
    return abridged(results, table)


def _distinct(results: Results[MultilabelCard]) -> set[float]:
    return {cut for cut in ThresholdsInUse.of(results).threshold if not isnan(cut)}


def _against_even_odds(results: Results[MultilabelCard]) -> Iterator[str]:
    for gap in results.differences:
        if gap.against != EVEN_ODDS_FOR_ALL or not gap.verdict:
            continue
        ours, theirs = results.estimate(gap.metric), results.estimate(gap.metric, at=gap.at)
        assert ours
        assert theirs
        plain = f"A plain {setting(float(gap.at['threshold']))} for every label {_PLAIN_ONE[gap.verdict]}"
        figures = f"{quantity(results, theirs, bare=True)}, against {quantity(results, ours, bare=True)} as it is set"
        yield f"{plain}: micro F1 is {figures}."


def _in_use(results: Results[MultilabelCard]) -> Iterator[str]:
    tuning, given = results.setup.tuning, list(results.settings.threshold.per_label)
    if len(in_use := _distinct(results)) == 1:
        yield f"A label is given when its score is {setting(in_use.pop())} or more."
    elif not (tuning and given):
        yield "Each label has a threshold of its own." if in_use else "No threshold is in use."
    if results.setup.default_threshold:
        yield "That is only the default: the card chooses no threshold."
    if tuning:
        if given:
            which = f"“{named(given[0])}”" if len(given) == 1 else f"{in_words(len(given))} labels"
            yield f"The card fixes the threshold for {which}."
        yield f"{'The rest' if given else 'They'} were chosen on the validation rows, for {aim(tuning)}."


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
