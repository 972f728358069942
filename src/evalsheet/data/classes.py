"""Decide, once and by name, which of two labels is the positive one."""

from dataclasses import dataclass

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.data.columns import Columns
from evalsheet.data.labels import Labels, spell
from evalsheet.data.numbers import BLANKS
from evalsheet.errors import InputError, quote, quote_all, suggest

_YES, _NO = "1", "0"
_SYNONYMS = {"true": _YES, "yes": _YES, "false": _NO, "no": _NO}
NOT_LABELS = "A column of labels has two values. Scores go under `score`; for a numeric truth, use `task: regression`."


def _meaning(label: str) -> str:
    key = spell(label).casefold()
    return _SYNONYMS.get(key, key)


@dataclass(frozen=True)
class Classes:
    positive: str
    negative: str | None
    """None when the negative label appears nowhere."""

    def include(self, labels: Labels) -> bool:
        """Whether a column holds nothing but these two labels and blanks."""
        return not any(self._is_stray(name) for name in labels.names)

    def read(self, columns: Columns, name: str, labels: Labels) -> Bools:
        """Which rows of a column hold the positive label."""
        cause = f"{{}} is a third label, beside {quote_all(filter(None, [self.positive, self.negative]))}"
        columns.reject(name, labels.where([self._is_stray(label) for label in labels.names]), cause, NOT_LABELS)
        blank = [not self._is_class(label) and not self._is_stray(label) for label in labels.names]
        columns.require(name, labels.where(blank))
        return labels.where([_meaning(label) == _meaning(self.positive) for label in labels.names])

    def _is_class(self, label: str) -> bool:
        return _meaning(label) in [_meaning(known) for known in (self.positive, self.negative) if known]

    def _is_stray(self, label: str) -> bool:
        return not self._is_class(label) and _meaning(label) not in BLANKS


def find_classes(columns: Columns, positive: str | None, *label_columns: Labels) -> Classes:
    """The two commonest labels are the classes, the truth's first. Any other is then reported where it stands."""
    found: dict[str, str] = {}
    for labels in label_columns:
        for code in np.argsort(-np.bincount(labels.codes), kind="stable"):
            found.setdefault(_meaning(labels.names[code]), labels.names[code])
    words = [key for key in found if key not in BLANKS]
    is_yes_no = set(words[:2]) <= {_YES, _NO} or {_YES, _NO} <= set(words)
    # "None" is a class beside one other word, and a blank beside two.
    keys = [_YES, _NO] if is_yes_no else words if len(words) > 1 else [key for key in found if key]
    names = [found.get(key, key) for key in keys]
    if positive is None:
        if is_yes_no:
            return Classes(*names)
        cause = f"the labels are {quote_all(names, 5)}, and the card does not say which is positive."
        fix = f"Add `positive`, naming the label that the model looks for, such as `positive: {names[:2][-1]}`."
        raise InputError(columns.source.problem(("truth",), cause, fix if len(names) <= 3 else NOT_LABELS))
    wanted = _meaning(positive)
    if wanted not in keys and len(keys) > 1:
        cause = f"`positive` is {quote(positive)}, but the labels are {quote_all(names, 5)}."
        raise InputError(columns.source.problem(("positive",), cause, suggest(positive, names)))
    others = [name for key, name in zip(keys, names, strict=True) if key != wanted]
    return Classes(found.get(wanted, positive), others[0] if others else None)
