"""The keys of a model with several classes, or several labels."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from evalsheet.card.decisions import ScoreType
from evalsheet.card.fields import Pattern, Text
from evalsheet.card.protocol import Rival

MOST_CLASSES = 20_000


def _by_class(value: Any) -> Any:
    """A pattern is kept under the name `*`, and a listed column is named for its class."""
    if isinstance(value, str):
        if value.count("*") > 1:
            raise ValueError(f"{value!r} is not a pattern", "Write one such as prob_*, or list the columns.")
        return {"*": value if "*" in value else f"{value}.*"}
    if isinstance(value, list | tuple):
        if len(set(map(str, value))) < len(value):
            raise ValueError("a column is listed twice", "List each once.")
        return {str(column): column for column in value}
    return value


ByClass = Annotated[
    dict[Text, Text],
    Field(min_length=1, max_length=MOST_CLASSES),
    BeforeValidator(_by_class, json_schema_input_type=dict[str, str] | list[str]),
    PlainSerializer(lambda columns: columns.get("*", columns)),
]


def columns_of(by_class: Mapping[str, str] | None, pattern: type[Pattern] = Pattern) -> list[str]:
    return [pattern(column) if name == "*" else column for name, column in (by_class or {}).items()]


class ClassRival(Rival):
    """A `column` that is a pattern stands for `scores`."""

    other_forms = [{"type": "array"}]
    scores: ByClass | None = None
    score_type: ScoreType | None = None

    @model_validator(mode="before")
    @classmethod
    def _patterns_are_scores(cls, value: Any) -> Any:
        keys = dict(value) if isinstance(value, dict) else {"column": value}
        if isinstance(column := keys.get("column"), list) or "*" in str(column):
            keys["scores"] = keys.pop("column")
        return keys
