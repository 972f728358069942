"""The user's own per-row measures, such as a latency or a judge's grade."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from evalsheet.card.fields import MOST_NAME_LENGTH, AnyCase, Part, Text, as_list

MOST_MEASURES = 50


class OwnMeasure(Part):
    shorthand = "better"
    column: Text | None = None
    better: Annotated[Literal["higher", "lower"], AnyCase] | None = None
    unit: Annotated[Text, Field(max_length=40)] | None = None
    label: Annotated[Text, Field(max_length=MOST_NAME_LENGTH)] | None = None


def _by_name(value: Any) -> Any:
    """A column, or a list of them, stands for measures with no settings."""
    if isinstance(value, dict) or not all(isinstance(name, str) for name in as_list(value)):
        return value
    return {name: {} for name in as_list(value)}


OwnMeasures = Annotated[
    dict[Text, OwnMeasure],
    Field(max_length=MOST_MEASURES),
    BeforeValidator(_by_name, json_schema_input_type=dict[str, OwnMeasure] | list[str] | str),
]
