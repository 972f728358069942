"""From a path or a mapping to a checked card."""

import hashlib
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from evalsheet.card.choices import unchosen
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.card.yaml import KeyPath, parse
from evalsheet.errors import DETECTIONS, InputError, Problem, quote, quote_all, suggest
from evalsheet.tasks import OTHER_SPELLINGS, TASKS, find_task
from evalsheet.text import decode, read_bytes

MOST_BYTES = 1_000_000
_EXPECTED = {
    "float": "Write a plain number with a decimal point, such as 0.3.",
    "finite": "Write a finite number.",
    "int": "Write a whole number.",
    "bool": "Write true or false.",
    "dict": "Give each one a name, as in {old: old_score}.",
    "string": "Write it as text, in quotes if it holds a colon or a bracket.",
}


def load_card(card: str | PathLike[str] | Mapping[str, Any]) -> tuple[Card, CardSource]:
    if not isinstance(card, str | PathLike | Mapping):
        cause = f"a {type(card).__name__} is not a card."
        raise InputError(Problem("the card", cause, "Pass a path or a mapping first, and the predictions second."))
    values, source = (_plain(card), CardSource(None, {})) if isinstance(card, Mapping) else _read(Path(card))
    if not isinstance(values, dict):
        fix = "Start with the keys name, task, predictions, truth, and score or prediction."
        raise InputError(source.problem((), "this is not a card: it holds no `key: value` lines.", fix))
    if problems := [source.problem((key,), cause, fix) for key, cause, fix in unchosen(values)]:
        raise InputError(*problems)
    task = str(values.get("task") or "").lower()
    task = OTHER_SPELLINGS.get(task, task)
    if task not in TASKS:
        raise InputError(source.problem(("task",), *unknown_task(task)))
    try:
        checked = find_task(task).card.model_validate(values | {"task": task})
    except ValidationError as error:
        raise InputError(*(_explain(fault, task, source) for fault in error.errors()[:20])) from None
    if checked.report.sections or checked.report.omit:
        _refuse_unknown_sections(checked, source)
    return checked, source


def unknown_task(name: str) -> tuple[str, str]:
    """The cause and the fix."""
    if re.fullmatch(r"(object|box|bbox)?[\W_]?detect(ion|ions|or)?", name):
        return DETECTIONS
    return f"there is no task {quote(name)}." if name else "the key `task` is missing.", suggest(name, TASKS)


def read_stored_card(values: Mapping[str, Any]) -> Card:
    """The card in results.json, which was checked when it was stored."""
    return find_task(values["task"]).card.model_validate(dict(values))


def _refuse_unknown_sections(card: Card, source: CardSource) -> None:
    from evalsheet.tasks.outline import every_section_id

    known, key = every_section_id(), "sections" if card.report.sections else "omit"
    for name in (*card.report.sections, *card.report.omit):
        if name not in known:
            raise InputError(
                source.problem(("report", key), f"there is no section {quote(name)}.", suggest(name, known))
            )


def _plain(value: Any) -> Any:
    """A mapping from Python, with NumPy's values as they print: a float32 0.3 is then 0.3."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        return [_plain(item) for item in value]
    return str(value) if hasattr(value, "dtype") else value


def _read(path: Path) -> tuple[Any, CardSource]:
    data = read_bytes(path, MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        fix = "Give the YAML card first and the predictions second."
        raise InputError(Problem(str(path), "is over 1 MB, which is too large for a card.", fix))
    # Text copied from a web page has no-break spaces, which YAML would not take for indentation.
    values, lines = parse(decode(data, str(path))[0].replace("\u00a0", " "), str(path))
    return values, CardSource(path, lines, hashlib.sha256(data).hexdigest())


def _explain(fault: ErrorDetails, task: str, source: CardSource) -> Problem:
    keys, kind = fault["loc"], fault["type"]
    name = ".".join(key for key in keys if isinstance(key, str))
    if kind == "extra_forbidden":
        fix = suggest(str(keys[-1]), _keys_at(find_task(task).card, keys[:-1]))
        return source.problem(keys, f"a {task} card has no key {quote(name)}.", fix)
    if explained := find_task(task).card.explain(fault):
        return source.problem(keys, *explained)
    if kind in ("too_long", "string_too_long") and "Tuple" not in fault["msg"]:
        return source.problem(
            keys, f"`{name}` is longer than the limit of {fault['ctx']['max_length']:,}.", "Shorten it."
        )
    if kind == "missing":
        return source.problem(keys, f"the key `{name}` is missing or blank.", f"Give `{name}` a value.")
    if kind == "value_error":
        cause, fix, *inner_keys = fault["ctx"]["error"].args
        return source.problem((*keys, *inner_keys), f"{cause}.", fix)
    fix = _EXPECTED.get(kind.split("_")[0], fault["msg"].replace("Input", "It", 1) + ".")
    if kind == "model_type":
        fix = f"Write it as {{key: value}}, with the keys {quote_all(_keys_at(find_task(task).card, keys))}."
    return source.problem(keys, f"`{name}` cannot be {quote(fault['input'])}.", fix)


def _keys_at(annotation: Any, keys: KeyPath) -> list[str]:
    """The keys allowed inside the mapping that `keys` leads to."""
    if get_origin(annotation) in (Mapping, dict):
        return _keys_at(get_args(annotation)[1], keys[1:])
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys_at(inner, keys)]
    names = [key for key in keys if isinstance(key, str)]
    fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
    return _keys_at(fields[names[0]].annotation, tuple(names[1:])) if names else list(fields)
