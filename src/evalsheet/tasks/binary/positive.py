"""Decide, once and by name, which of two labels is the positive one."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.dataset.class_list import FOR_NUMBERS
from evalsheet.dataset.columns import MOST_LEVELS, Columns
from evalsheet.dataset.ignored import IGNORE_FIX, likely_mark, looks_like_a_mark
from evalsheet.errors import InputError, quote, quote_all, suggest
from evalsheet.reading.labels import NO, YES, Labels, meaning, twin_codes
from evalsheet.reading.numbers import BLANKS

NOT_LABELS = f"A column of labels has two values. Scores go under `score`. {FOR_NUMBERS}"


@dataclass(frozen=True)
class Classes:
    positive: str
    negative: str | None
    """None when the negative label appears nowhere."""

    def could_label(self, labels: Labels) -> bool:
        """Whether a column is meant as labels: it holds no number but the classes themselves."""
        return not any(self._is_stray(name) and _is_numeric(name) for name in labels.names)

    def read(self, columns: Columns, name: str, labels: Labels) -> Bools:
        """Which rows of a column hold the positive label."""
        cause = f"{{}} is a third label, beside {quote_all(filter(None, [self.positive, self.negative]))}"
        fix = f"{NOT_LABELS} {IGNORE_FIX}" if name == columns.card.truth_column else NOT_LABELS
        columns.reject(name, labels.where([self._is_stray(label) for label in labels.names]), cause, fix)
        blank = [not self._is_class(label) and not self._is_stray(label) for label in labels.names]
        columns.require(name, labels.where(blank))
        return self.is_positive(labels)

    def is_positive(self, labels: Labels) -> Bools:
        return labels.where([meaning(label) == meaning(self.positive) for label in labels.names])

    def _is_class(self, label: str) -> bool:
        return meaning(label) in [meaning(known) for known in (self.positive, self.negative) if known]

    def _is_stray(self, label: str) -> bool:
        return not self._is_class(label) and meaning(label) not in BLANKS


def find_classes(columns: Columns, positive: str | None, *label_columns: Labels) -> Classes:
    """The two commonest labels are the classes, the truth's first. Any other is then reported where it stands."""
    found = _commonest_first(label_columns, meaning(positive) if positive else None)
    keys = list(found)
    _refuse_unclear_truths(columns, label_columns[0], positive)
    is_yes_no = set(keys[:2]) <= {YES, NO} or (keys[0] in (YES, NO) and {YES, NO} <= set(keys))
    if is_yes_no:
        found = {key: found.get(key, key) for key in (YES, NO)}
    names = list(found.values())
    if positive is None:
        if is_yes_no:
            return Classes(*names)
        cause = f"the labels are {quote_all(names, 5)}, and the card does not say which is positive."
        choices = " or ".join(f"`positive: {name}`" for name in names[:2])
        fix = f"Name the label that the model looks for: {choices}."
        raise InputError(columns.source.problem(("truth",), cause, fix if len(names) <= 3 else NOT_LABELS))
    wanted = meaning(positive)
    # Where only one label occurs, the positive one may truly be absent, unless it looks like a slip for that one.
    if wanted not in found and (len(found) > 1 or any(_is_slip(wanted, key) for key in keys)):
        cause = f"`positive` is {quote(positive)}, but the labels are {quote_all(names, 5)}."
        raise InputError(columns.source.problem(("positive",), cause, suggest(positive, names)))
    return Classes(found.get(wanted, positive), next((name for key, name in found.items() if key != wanted), None))


def _refuse_unclear_truths(columns: Columns, truths: Labels, positive: str | None) -> None:
    names = [name for name in truths.names if meaning(name) not in BLANKS]
    # A mark can outnumber both classes, and would then be taken for one.
    if len(names) > 2 and (mark := likely_mark(names, filter(None, [positive]))):
        raise InputError(columns.source.problem(("truth",), *looks_like_a_mark(mark)))
    if len(names) != 1 or names[0] in (YES, NO):
        return
    written = columns.encoded(columns.card.truth_column or "", NOT_LABELS, MOST_LEVELS).dictionary.to_pylist()
    if codes := twin_codes(written):
        cause = f"{quote_all(codes)} differ only by trailing zeros, so they may or may not be one class."
        fix = "Write them alike. If they are the two classes, rename one, or use `task: multiclass`."
        raise InputError(columns.source.problem(("truth",), cause, fix))


def _commonest_first(label_columns: tuple[Labels, ...], positive: str | None) -> dict[str, str]:
    """Each label's meaning, with its spelling."""
    found: dict[str, str] = {}
    for labels in label_columns:
        # Predictions may supply a class that the truth lacks, but 1 is never the opposite of a word.
        kinds = {_is_numeric(key) for key in found if key not in BLANKS} or {True, False}
        for code in np.argsort(-np.bincount(labels.codes), kind="stable"):
            if _is_numeric(key := meaning(labels.names[code])) in kinds:
                found.setdefault(key, labels.names[code])
    real = {key: name for key, name in found.items() if key not in BLANKS or key == positive}
    # "None" is a class beside one other word, and a blank anywhere else.
    if "none" in found and len(real) == 1 and not any(map(_is_numeric, real)):
        real["none"] = found["none"]
    return real


def _is_slip(typed: str, label: str) -> bool:
    """Alike, but not as opposites are: "abnormal" and "normal", or "class1" and "class2"."""
    are_opposites = typed in label or label in typed or any(map(str.isdigit, typed))
    return bool(get_close_matches(typed, [label])) and not are_opposites


def _is_numeric(label: str) -> bool:
    return re.match(r"[-+−]?[.,]?\d", label) is not None and re.search(r"[^\W\deE]", label) is None
