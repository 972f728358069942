"""The one list of classes that every column and every slice shares. Columns are bound to it by name."""

import re
from collections import Counter

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.card.classes import MOST_CLASSES
from evalsheet.data.columns import Columns
from evalsheet.data.labels import natural_order, spell
from evalsheet.data.numbers import BLANKS
from evalsheet.errors import InputError, Problem, quote, quote_all

_NOT_CLASSES = "A column of classes holds names. For a numeric truth, use `task: regression`."
_NEVER_A_NAME = ("", "nan", "null", "<na>", "#n/a")
_FRACTION = re.compile(r"-?\d*[.,]\d{3,}|-?\d\.\d+e-\d+")


def _spellings(columns: Columns, name: str) -> tuple[list[str], Ints]:
    encoded = columns.encoded(name, _NOT_CLASSES, MOST_CLASSES)
    return [spell(label) for label in encoded.dictionary.to_pylist()], np.asarray(encoded.indices)


def classes_in(sources: list[tuple[Columns, str]]) -> list[str]:
    """Every label in these columns, the truth first, where the card gives no list."""
    found = [_spellings(*source)[0] for source in sources]
    # Among numbers, NA and None are blanks. Among words they may be North America, or no fault found.
    numeric = all(label.lstrip("-").isdigit() or label.casefold() in BLANKS for label in found[0])
    blanks = BLANKS if numeric else _NEVER_A_NAME
    truths, *others = ({label for label in labels if label.casefold() not in blanks} for labels in found)
    for (columns, name), labels in zip(sources, (truths, *others), strict=True):
        place = f"{columns.table.name}, column {quote(name)}"
        if len(fractions := [label for label in labels if _FRACTION.fullmatch(label)]) > 10:
            raise InputError(Problem(place, f"it holds numbers such as {quote(min(fractions))}.", _NOT_CLASSES))
        if len(labels) > 1 and truths and not {label.casefold() for label in labels} & {t.casefold() for t in truths}:
            cause = (
                f"none of its labels, {quote_all(sorted(labels), 4)}, is a true class, {quote_all(sorted(truths), 4)}."
            )
            raise InputError(Problem(place, cause, "Write the classes alike in both columns."))
    classes = sorted(truths.union(*others), key=lambda label: natural_order(label.casefold()))
    twins = Counter(label.casefold() for label in classes)
    if alike := sorted(label for label in classes if twins[label.casefold()] > 1):
        cause = f"the labels {quote_all(alike, 6)} differ only by letter case, so they may or may not be one class."
        fix = "List the classes under `classes`: once each to merge them, or in both spellings to keep them apart."
        raise InputError(sources[0][0].source.problem(("truth",), cause, fix))
    return classes


def places_in(classes: list[str], labels: list[str]) -> list[int]:
    """Each label's class, or -1. An exact spelling wins; otherwise letter case is ignored."""
    exact = {name: code for code, name in enumerate(classes)}
    counts = Counter(name.casefold() for name in classes)
    loose = {name.casefold(): code for name, code in exact.items() if counts[name.casefold()] == 1}
    return [exact.get(spell(label), loose.get(spell(label).casefold(), -1)) for label in labels]


def read_classes(columns: Columns, name: str, classes: list[str]) -> Ints:
    labels, codes = _spellings(columns, name)
    places = np.array(places_in(classes, labels))
    blank = (places < 0) & [label.casefold() in BLANKS for label in labels]
    fix = "Every class needs its place in `scores` or `classes`. A mapping, {class: column}, binds other names."
    if columns.table.lists:
        fix = "Name every class under `classes`, in the order of the scores in each list."
    columns.reject(name, ((places < 0) & ~blank)[codes], f"{{}} is not one of the classes {quote_all(classes, 8)}", fix)
    columns.require(name, blank[codes])
    return np.asarray(np.maximum(places, 0)[codes])


def in_class_order(columns: Columns, by_class: dict[str, str], classes: list[str], key: str) -> list[str]:
    """These columns, one for each class."""
    places = places_in(classes, list(by_class))
    if sorted(places) != list(range(len(classes))):
        missing = [name for code, name in enumerate(classes) if code not in set(places)]
        extra = [name for name, place in zip(by_class, places, strict=True) if place < 0] or list(by_class)
        cause = (
            f"it has no column for {quote_all(missing, 8)}"
            if missing
            else f"there is no class of its own for {quote_all(extra, 8)}"
        )
        fix = "Give one column for each class, named alike throughout, or bind them as {class: column}."
        raise InputError(*columns.problems, columns.source.problem((key,), f"`{key}` does not fit: {cause}.", fix))
    return [column for _, column in sorted(zip(places, by_class.values(), strict=True))]
