"""From a column of text to tags."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.tags import TAG
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.spans.tagging import NO_TYPE, Tags

PADDING = "-100"
"""The truth that PyTorch and Transformers give to a token that is not scored, such as the rest of a word."""
UNTYPED = "entity"
_NOT_A_TAG = (
    "Write O, or a prefix and a type, as in B-PER and I-PER. For types with no prefix, put I- before each. For "
    "numbered tags, list their names under `tags`."
)


class Column(NamedTuple):
    tags: Tags
    is_blank: Bools
    is_padding: Bools


@dataclass
class TagReader:
    """Numbers the types alike in every column that it reads."""

    numbered: list[str]
    types: list[str] = field(default_factory=list)
    _codes: dict[str, int] = field(default_factory=dict)

    def read(self, tokens: Columns, name: str) -> Column:
        labels = tokens.labels(name, "Name a column of tags, such as B-PER, I-PER and O.")
        by_number = {str(number): tag for number, tag in enumerate(self.numbered)}
        tags = [TAG.fullmatch(by_number.get(label, label)) for label in labels.names]
        blank = labels.where([label.casefold() in BLANKS for label in labels.names])
        padding = labels.where([label == PADDING for label in labels.names])
        tokens.reject(name, labels.where([not tag for tag in tags]) & ~blank & ~padding, "{} is not a tag", _NOT_A_TAG)
        prefixes = [tag[1].upper() if tag and tag[1] else "O" for tag in tags]
        types = np.array([self._code(tag[2] or UNTYPED) if tag and tag[1] else NO_TYPE for tag in tags], np.int64)
        opens, closes = (labels.where([prefix in marks for prefix in prefixes]) for marks in ("BSU", "ESLU"))
        return Column(Tags(types[labels.codes], opens, closes), blank, padding)

    def _code(self, name: str) -> int:
        if name.casefold() not in self._codes:
            self._codes[name.casefold()] = len(self.types)
            self.types.append(name)
        return self._codes[name.casefold()]
