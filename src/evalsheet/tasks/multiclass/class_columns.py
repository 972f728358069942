"""Columns that hold one class for each row."""

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.card.classes import MOST_CLASSES
from evalsheet.dataset.class_list import NEVER_A_NAME, NOT_CLASSES, Found, classes_among, places_in
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import IGNORE_FIX
from evalsheet.dataset.tags import are_tags
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.labels import spell
from evalsheet.reading.numbers import BLANKS
from evalsheet.text import tidy


def classes_in(sources: list[tuple[Columns, str]]) -> list[str]:
    """Every label in these columns, the truth first, where the card gives no list."""
    found = [Found(*source, _written(*source)[0]) for source in sources]
    # Among numbers, NA and None are blanks. Among words they may be North America, or no fault found.
    numeric = all(spell(label).lstrip("-").isdigit() or label.casefold() in BLANKS for label in found[0].labels)
    return classes_among(found, BLANKS if numeric else NEVER_A_NAME)


def read_classes(columns: Columns, name: str, classes: list[str]) -> Ints:
    """Each row's place among the `classes`."""
    labels, codes = _written(columns, name)
    if name == columns.card.truth_column and are_tags(labels):
        cause = "these tags mark stretches of tokens. Most tokens are O, so any model would seem nearly always right."
        fix = "Use `task: spans`, which scores whole entities, and name the column of sentences under `sentence`."
        raise InputError(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))
    places = np.array(places_in(classes, labels))
    blank = (places < 0) & [label.casefold() in BLANKS for label in labels]
    fix = "Every class needs its place in `scores` or `classes`. A mapping, {class: column}, binds other names."
    if columns.table.lists:
        fix = "Name every class under `classes`, in the order of the scores in each list."
    columns.reject(
        name,
        ((places < 0) & ~blank)[codes],
        f"{{}} is not one of the classes {quote_all(classes, 8)}",
        f"{fix} {IGNORE_FIX}",
    )
    columns.require(name, blank[codes])
    return np.asarray(np.maximum(places, 0)[codes])


def _written(columns: Columns, name: str) -> tuple[list[str], Ints]:
    """The column's distinct labels, and each row's place among them."""
    encoded = columns.encoded(name, NOT_CLASSES, MOST_CLASSES)
    return [tidy(label) for label in encoded.dictionary.to_pylist()], np.asarray(encoded.indices)
