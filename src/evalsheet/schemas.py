"""JSON Schemas: of results.json, and of the card as people write it, for editors."""

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from evalsheet.card.reference import descriptions
from evalsheet.results import FORMAT_VERSION, Results
from evalsheet.tasks import TASKS, find_task

_DIALECT = {"$schema": GenerateJsonSchema.schema_dialect}
_SCALARS = ["string", "number", "boolean"]


def results_schema() -> dict[str, Any]:
    return (
        _DIALECT
        | Results.model_json_schema(mode="serialization")
        | {"title": f"evalsheet results, format {FORMAT_VERSION}"}
    )


def card_schema() -> dict[str, Any]:
    cards = {name: find_task(name).card for name in TASKS}
    references, definitions = models_json_schema(
        [(card, "validation") for card in cards.values()], schema_generator=_AsWritten
    )
    by_task = [
        {"if": {"properties": {"task": {"const": task}}, "required": ["task"]}, "then": references[card, "validation"]}
        for task, card in cards.items()
    ]
    choice = {"type": "object", "required": ["task"], "properties": {"task": {"enum": list(cards)}}, "allOf": by_task}
    return _DIALECT | {"title": "evalsheet card"} | choice | definitions


class _AsWritten(GenerateJsonSchema):
    """The loader takes numbers for text, a lone item for a list, and a lone value for a mapping's main key."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {"type": _SCALARS}

    def list_schema(self, schema: core_schema.ListSchema) -> JsonSchemaValue:
        listed = super().list_schema(schema)
        return {"anyOf": [listed, listed["items"]]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        mapping, part = super().model_schema(schema), schema["cls"]
        for key, text in descriptions(part).items():
            mapping["properties"][key]["description"] = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text)
        forms = [mapping["properties"][part.shorthand]] if part.shorthand else []
        forms = [{key: value for key, value in form.items() if key not in ("default", "title")} for form in forms]
        return {"anyOf": [mapping, *forms, *part.other_forms]} if forms or part.other_forms else mapping

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
