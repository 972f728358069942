"""What every part of the card shares: strict keys, forgiving values."""

import re
from datetime import date
from pathlib import PurePath
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from evalsheet.text import printable, tidy

MOST_NAME_LENGTH = 1_000


class Part(BaseModel):
    """A mapping in the card. Where `shorthand` names a key, a lone value stands for that key."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, serialize_by_alias=True
    )
    shorthand: ClassVar[str | None] = None
    other_forms: ClassVar[list[dict[str, Any]]] = []
    """As JSON Schemas: any further ways to write it that its validators accept."""

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item for key, item in value.items() if item is not None}
        return {cls.shorthand: value} if cls.shorthand else value


class Pattern(str):
    """A column's name with one `*`, which stands for the name of a class."""

    @property
    def list_column(self) -> str | None:
        """`probs.*` reaches into the column `probs`, where that holds lists or mappings."""
        return self[:-2] if self.endswith(".*") else None

    def part_of(self, name: str) -> str | None:
        before, after = (re.escape(tidy(side)) for side in self.split("*"))
        found = re.fullmatch(f"{before}(.+){after}", tidy(name), re.IGNORECASE)
        return found[1].strip() if found else None


class LabelsPattern(Pattern):
    """For several labels to a row. Where it names one column, each cell of that may list a row's labels."""


def _as_text(value: Any) -> Any:
    """A card from Python may hold `1`, `True` or a date where YAML would give text."""
    return str(value) if isinstance(value, int | float | date | PurePath) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_markdown(value: Any) -> Any:
    """A list, or a mapping such as named links, becomes bullet points."""
    if isinstance(value, list | tuple):
        return "\n".join("- " + _as_line(item).replace("\n", "\n  ") for item in value if item is not None) or None
    if isinstance(value, dict):
        return _as_markdown([{key: item} for key, item in value.items()])
    return value


def _as_line(item: Any) -> str:
    # YAML reads the bullet "- Note: this matters" as a mapping; it was meant as a sentence.
    if isinstance(item, dict):
        return "; ".join(f"{key}: {_as_line(value)}" for key, value in item.items())
    return ", ".join(map(_as_line, item)) if isinstance(item, list | tuple) else "" if item is None else str(item)


AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Text = Annotated[str, Field(min_length=1), BeforeValidator(_as_text), AfterValidator(printable)]
Prose = Annotated[Text | None, BeforeValidator(_as_markdown, json_schema_input_type=Any)]
