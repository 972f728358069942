"""From a suite's columns to each case's verdict, as given or as worked out from the predictions."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Ints
from evalsheet.card.suite import Outputs
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.predictions.protocol import Models
from evalsheet.reading.keys import NONE, read_keys
from evalsheet.reading.labels import YES_OR_NO, Labels, as_text, parse_labels
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.behaviour.predictions import BehaviourPredictions

MINIMUM, INVARIANCE, DIRECTIONAL = range(3)
NOT_A_TYPE, BLANK = -1, -2
TYPES = ["Minimum functionality", "Invariance", "Directional"]
_TYPE_STARTS = {"mft": MINIMUM, "min": MINIMUM, "inv": INVARIANCE, "dir": DIRECTIONAL}
_UP, _DOWN = ("up", "increase", "higher", "+", "1", "+1"), ("down", "decrease", "lower", "-", "-1")
_DIRECTIONS = dict.fromkeys(_UP, 1) | dict.fromkeys(_DOWN, -1)
_NAMES = "This column holds a short list of names."


def read_behaviour(card: BehaviourCard, columns: Columns) -> Models[BehaviourPredictions]:
    capability, test = (_required(columns, name) for name in (card.capability, card.test))
    kinds = _types(card, columns)
    model = BehaviourPredictions(
        _failures(card, columns, columns, card, kinds),
        capability.codes,
        test.codes,
        kinds.codes if kinds else np.zeros(len(test.codes), int),
        (capability.names, test.names, kinds.names if kinds else []),
        _expected(card, columns, kinds),
        not card.passed and all(columns.distinct(name) == 1 for name in (card.prediction, card.score) if name),
    )
    read = {"model": model}
    for name, rival in card.compare.items():
        read[name] = replace(
            model, failed=_failures(card, columns, find_rival(columns, name), card.outputs(rival), kinds)
        )
    if card.baseline.column:
        read["baseline"] = replace(model, failed=~columns.flags(card.baseline.column))
    return Models.named(read)


def _types(card: BehaviourCard, columns: Columns) -> Labels | None:
    if card.type:
        return _required(columns, card.type)
    return None if card.passed else _types_by_what_is_filled(card, columns)


def _expected(card: BehaviourCard, columns: Columns, kinds: Labels | None) -> Ints:
    if not (card.expected and kinds):
        return np.full(len(columns.table), NONE)
    labels = pa.chunked_array([_texts(columns, card.expected, _blank_labels(card, columns))], pa.string())
    return np.where(_kind_codes(kinds) == MINIMUM, read_keys(labels, blanks=("",))[0], NONE)


def _kind_codes(kinds: Labels) -> Ints:
    codes = [_TYPE_STARTS.get(name.casefold()[:3], NOT_A_TYPE) if name else BLANK for name in kinds.names]
    return np.array(codes)[kinds.codes]


def _required(columns: Columns, name: str) -> Labels:
    labels = columns.labels(name, _NAMES)
    columns.require(name, labels.where([not label for label in labels.names]))
    return labels


def _texts(columns: Columns, name: str | None, blanks: Collection[str] = BLANKS) -> NDArray[Any]:
    """Labels as they are compared, with "" for a blank."""
    if not name:
        return np.full(len(columns.table), "")
    labels = parse_labels(as_text(columns.table.columns[name]).combine_chunks().dictionary_encode())
    folded = (label.casefold() for label in labels.names)
    texts = [str(YES_OR_NO.get(label, "" if label in blanks else label)) for label in folded]
    return np.array(texts, object)[labels.codes]


def _blank_labels(card: BehaviourCard, suite: Columns) -> set[str]:
    """“None” is a label if the model gives it where a label is tested."""
    said = _texts(suite, card.prediction, ())[_texts(suite, card.direction) == ""]
    return set(BLANKS) - ({"none"} & set(said))


def _types_by_what_is_filled(card: BehaviourCard, columns: Columns) -> Labels:
    expected = _texts(columns, card.expected, _blank_labels(card, columns)) != ""
    direction = _texts(columns, card.direction) != ""
    fix = "Leave one of them blank, or name a `type` column."
    columns.reject(
        card.direction or "", expected & direction, "this row has both a direction and an expected label", fix
    )
    return Labels(np.select([direction, expected], [DIRECTIONAL, MINIMUM], _type_of_the_rest(card)), TYPES)


def _type_of_the_rest(card: BehaviourCard) -> int:
    """Of a case with neither a direction nor an expected label."""
    if card.original:
        return INVARIANCE
    return MINIMUM if card.expected else DIRECTIONAL


def _failures(card: BehaviourCard, suite: Columns, columns: Columns, outputs: Outputs, kinds: Labels | None) -> Bools:
    """`suite` holds the tests, and `columns` one model's outputs."""
    if outputs.passed or not kinds:
        return ~columns.flags(outputs.passed or "")
    kind, place = _kind_codes(kinds), card.type or card.test
    suite.reject(place, kind == NOT_A_TYPE, "{} is not a type of test", "Write MFT, INV or DIR, or their full names.")

    def needs(source: Columns, name: str | None, key: str, rows: Bools, blank: Bools) -> None:
        if name:
            source.require(name, rows & blank)
        else:
            suite.reject(place, rows, f"this test needs a column under `{key}`", f"Add `{key}` to the card.")

    blanks = _blank_labels(card, suite)
    said, failed = _texts(columns, outputs.prediction, blanks), np.zeros(len(kind), bool)
    for code, source, name, key in (
        (MINIMUM, suite, card.expected, "expected"),
        (INVARIANCE, columns, outputs.original, "original"),
    ):
        wanted = _texts(source, name, blanks)
        needs(source, name, key, kind == code, wanted == "")
        needs(columns, outputs.prediction, "prediction", kind == code, said == "")
        failed |= (kind == code) & (said != wanted)

    directional, words = kind == DIRECTIONAL, _texts(suite, card.direction)
    needs(suite, card.direction, "direction", directional, words == "")
    if outputs.score and outputs.original_score and card.direction:
        signs = np.array([_DIRECTIONS.get("1" if word == "True" else word, 0) for word in words])
        suite.reject(
            card.direction, directional & (signs == 0) & (words != ""), "{} is not a direction", "Write up or down."
        )
        columns.settle_decimal([outputs.score, outputs.original_score])
        after, before = (columns.numbers(name, required=False) for name in (outputs.score, outputs.original_score))
        for name, values in ((outputs.score, after), (outputs.original_score, before)):
            columns.require(name, directional & np.isnan(values))
        failed |= directional & (signs * (before - after) > card.tolerance + 1e-12 * np.abs(before))
    return failed
