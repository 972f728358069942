"""The one list of classes that every column and every slice shares. Columns are bound to it by name."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import likely_mark, looks_like_a_mark
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.labels import natural_order, spell, spell_apart, twin_codes
from evalsheet.text import tidy

FOR_NUMBERS = "For a numeric truth, use `task: regression`."
NOT_CLASSES = f"A column of classes holds names. {FOR_NUMBERS}"
NEVER_A_NAME = ("", "nan", "null", "<na>", "#n/a")
_FRACTION = re.compile(r"-?\d*[.,]\d{3,}|-?\d\.\d+e-\d+")
_MERGE_OR_NOT = "List the classes under `classes`: once each to merge them, or in both spellings to keep them apart."


class Found(NamedTuple):
    """The distinct labels in one column, as they are written."""

    columns: Columns
    name: str
    labels: list[str]

    def problem(self, cause: str, fix: str) -> InputError:
        return InputError(Problem(f"{self.columns.table.name}, column {quote(self.name)}", cause, fix))


def class_names(listed: list[str]) -> list[str]:
    """From the card's list, or from the names of columns."""
    return list(dict.fromkeys(spell_apart(listed)))


def classes_among(found: list[Found], blanks: tuple[str, ...]) -> list[str]:
    """The truth comes first. Whatever could be read in two ways stops the run."""
    truths, *others = ({spell(label) for label in each.labels if label.casefold() not in blanks} for each in found)
    for each, labels in zip(found, (truths, *others), strict=True):
        fractions = [label for label in labels if _FRACTION.fullmatch(label)]
        if len(fractions) > 10:
            raise each.problem(f"it holds numbers such as {quote(min(fractions))}.", NOT_CLASSES)
        if len(labels) > 1 and truths and not {label.casefold() for label in labels} & {t.casefold() for t in truths}:
            cause = (
                f"none of its labels, {quote_all(sorted(labels), 4)}, is a true class, {quote_all(sorted(truths), 4)}."
            )
            raise each.problem(cause, "Write the classes alike in both columns.")
        if codes := twin_codes(each.labels):
            cause = f"{quote_all(codes, 6)} differ only by trailing zeros, so they may or may not be one class."
            raise each.problem(cause, _MERGE_OR_NOT)
    if mark := likely_mark(truths, chain(*others)):
        cause, fix = looks_like_a_mark(mark)
        raise found[0].problem(cause, f"{fix} If it is a class, list the classes under `classes`.")
    classes = sorted(truths.union(*others), key=lambda label: natural_order(label.casefold()))
    twins = Counter(label.casefold() for label in classes)
    if alike := sorted(label for label in classes if twins[label.casefold()] > 1):
        cause = f"the labels {quote_all(alike, 6)} differ only by letter case, so they may or may not be one class."
        raise InputError(found[0].columns.source.problem(("truth",), cause, _MERGE_OR_NOT))
    return classes


def places_in(classes: list[str], labels: list[str]) -> list[int]:
    """Each label's class, or -1. An exact spelling wins; otherwise trailing zeros and letter case are ignored."""
    exact = {name: code for code, name in enumerate(classes)}
    counts = Counter(spell(name).casefold() for name in classes)
    loose = {spell(name).casefold(): code for name, code in exact.items() if counts[spell(name).casefold()] == 1}
    return [exact.get(tidy(label), loose.get(spell(label).casefold(), -1)) for label in labels]


def named_by_place(columns: Columns, named: Mapping[str, str], listed: list[str]) -> dict[str, str]:
    """Each class's column. Places in a list, or columns not named for the `listed` classes, are in their order."""
    by_class = columns.by_class(named)
    is_list = all(name == column for name, column in named.items())
    is_in_order = is_list and max(places_in(listed, list(by_class)), default=0) < 0
    if listed and named.get("*") in columns.table.lists:
        is_in_order = True
        if len(by_class) != len(listed):
            cause = f"there are {len(listed):,} classes, and each list holds {len(by_class):,} values."
            raise InputError(columns.source.problem(("classes",), cause, "Name every class, in the lists' order."))
    is_whole = is_in_order and len(by_class) == len(listed)
    return dict(zip(listed, by_class.values(), strict=True)) if is_whole else by_class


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
