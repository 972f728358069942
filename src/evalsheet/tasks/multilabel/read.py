"""From a multilabel card's columns to its model and its rivals."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.dataset.class_list import Found, class_names, classes_among, in_class_order, named_by_place, places_in
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import ignore_rows, is_ignored
from evalsheet.dataset.join import find_rival
from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.metrics.decisions import Stakes
from evalsheet.predictions.protocol import Models
from evalsheet.predictions.two_class import EVEN_ODDS, TwoClassPredictions
from evalsheet.reading.labels import YES_OR_NO
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.multilabel.card import LabelThresholds, MultilabelCard, MultilabelRival
from evalsheet.tasks.multilabel.label_lists import LabelLists, find_lists, share_labels
from evalsheet.tasks.multilabel.predictions import MultilabelPredictions

_YES_OR_NO = (
    "Write 1 and 0, true and false, or yes and no. A mark for a label that was not measured goes under `ignore`."
)


class _Source(NamedTuple):
    """Where the model's or a rival's predictions are."""

    columns: Columns
    outputs: MultilabelRival
    lists: LabelLists | None


class _Truth(NamedTuple):
    names: list[str]
    are_listed: bool
    """Whether the names come from the card or from headers, and not from lists in cells."""
    present: Bools
    """By label, and then by row."""
    measured: Bools | None


def read_multilabel(card: MultilabelCard, columns: Columns) -> Models[MultilabelPredictions]:
    true_lists = find_lists(columns, card.truth, card.ignore)
    own = _source(card, columns, MultilabelRival(file="own"), true_lists)
    # Headers name the labels where there are any: the truth's first.
    headed = [None if true_lists else card.truth, card.scores, None if own.lists else card.prediction]
    names = class_names(card.classes or next((list(columns.by_class(named)) for named in headed if named), []))
    if not true_lists:
        truth = _truth_from_columns(card, columns, names)
    rivals = {name: _source(card, find_rival(columns, name), rival, true_lists) for name, rival in card.compare.items()}
    lists = [each for each in (true_lists, own.lists, *(rival.lists for rival in rivals.values())) if each]
    share_labels(lists, names)
    if true_lists:
        truth = _truth_from_lists(card, lists, names)
    return Models(_read(card, own, truth, ""), None, {n: _read(card, r, truth, "compare") for n, r in rivals.items()})


def _source(card: MultilabelCard, columns: Columns, rival: MultilabelRival, truth: LabelLists | None) -> _Source:
    outputs = card.outputs(rival)
    return _Source(columns, outputs, find_lists(columns, outputs.prediction, card.ignore, truth_is_lists=bool(truth)))


def _in_order(
    card: MultilabelCard, columns: Columns, named: Mapping[str, str], names: list[str], key: str
) -> list[str]:
    return in_class_order(columns, named_by_place(columns, named, names if card.classes else []), names, key)


def _truth_from_lists(card: MultilabelCard, lists: list[LabelLists], listed: list[str]) -> _Truth:
    """The truth's lists come first."""
    true_lists, columns = lists[0], lists[0].columns
    ignore_rows(columns, true_lists.unlabelled(), card.ignore)
    names = listed or classes_among([Found(each.columns, each.name, sorted(each.labels)) for each in lists], blanks=())
    if not names:
        place = f"{columns.table.name}, column {quote(true_lists.name)}"
        raise InputError(Problem(place, "no row has a label.", "Check that the card names the right columns."))
    return _Truth(names, bool(listed), true_lists.read(names, are_listed=bool(listed)), None)


def _truth_from_columns(card: MultilabelCard, columns: Columns, names: list[str]) -> _Truth:
    ordered = _in_order(card, columns, card.truth, names, "truth")
    present, measured, marked = np.stack([_answers(card, columns, name) for name in ordered], axis=1)
    nothing = ~measured.any(0)
    ignore_rows(columns, nothing & marked.any(0), card.ignore)
    if not columns.problems:
        columns.require(ordered[0], nothing)
    # Those rows are now left out, or are a part that has no truth.
    measured[:, nothing] = True
    if measured.all():
        return _Truth(names, True, present, None)
    if gaps := np.count_nonzero(~measured & columns.scored):
        columns.notes.append(f"Each label is scored on the rows that have its truth. Truths not measured: {gaps:,}.")
    return _Truth(names, True, present, measured)


def _answers(card: MultilabelCard, columns: Columns, name: str) -> list[Bools]:
    """For one label: the rows that have it, those where it was measured, and those marked to be ignored."""
    labels = columns.labels(name, _YES_OR_NO)
    marked = labels.where([is_ignored(label, card.ignore) for label in labels.names])
    blank = labels.where([label.casefold() in BLANKS for label in labels.names]) & ~marked
    measured = labels.where([label.casefold() in YES_OR_NO for label in labels.names]) & ~marked
    columns.reject(name, ~(measured | blank | marked), "{} is not a yes or a no", _YES_OR_NO)
    if card.missing != "drop":
        fix = "Fill it in, or add `missing: drop` to the card to score each label on the rows that have it."
        columns.reject(name, blank & columns.scored, "the value is blank", fix)
    present = labels.where([YES_OR_NO.get(label.casefold(), False) for label in labels.names]) & measured
    return [present, measured, marked]


def _read(card: MultilabelCard, source: _Source, truth: _Truth, key: str) -> MultilabelPredictions:
    (columns, outputs, lists), names = source, truth.names
    scored, said = (
        _in_order(card, columns, named, names, key or own_key) if named else []
        for named, own_key in ((outputs.scores, "scores"), (None if lists else outputs.prediction, "prediction"))
    )
    listed = lists.read(names, are_listed=truth.are_listed) if lists else None
    columns.settle_decimal(scored)
    score_type = outputs.score_type or card.score_type
    labels = []
    for code, threshold in enumerate(_thresholds(card, source, names, key)):
        # A label needs no prediction where it has no truth.
        unmeasured = None if truth.measured is None else ~truth.measured[code]
        cells = columns if unmeasured is None else columns.ignoring(unmeasured)
        flags = listed[code] if listed is not None else cells.flags(said[code]) if said else None
        label = TwoClassPredictions(truth.present[code], None, score_type, None, flags, Stakes(), card.calibration)
        if scored:
            scores = cells.scores(scored[code], score_type)
            scores = scores if unmeasured is None else np.where(unmeasured & ~np.isfinite(scores), 0, scores)
            label = replace(label, scores=scores)
        labels.append(label if threshold is None or not scored else label.at(threshold))
    return MultilabelPredictions(names, labels, truth.measured)


def _thresholds(card: MultilabelCard, source: _Source, names: list[str], key: str) -> list[float | None]:
    columns, outputs, _ = source
    score_type = outputs.score_type or card.score_type
    shares_scale = not key or (score_type == card.score_type and score_type != "ranking")
    setting = outputs.threshold or (card.threshold if shares_scale else LabelThresholds())
    own = dict(zip(places_in(names, list(setting.per_label)), setting.per_label.items(), strict=True))
    if -1 in own:
        cause = f"there is no label {quote(own[-1][0])}."
        raise InputError(columns.source.problem((key or "threshold",), cause, suggest(own[-1][0], names)))
    default = setting.value if setting.value is not None or outputs.prediction else EVEN_ODDS.get(score_type)
    thresholds = [own[code][1] if code in own else default for code in range(len(names))]
    if score_type == "probability" and not all(0 <= (threshold or 0) <= 1 for threshold in thresholds):
        cause, fix = "a threshold on probabilities lies outside 0 to 1.", "Write 30% as 0.3, or set `score_type`."
        raise InputError(columns.source.problem((key or "threshold",), cause, fix))
    return thresholds
