"""The manual's tables of card keys and metrics. Each stands between two comments, and the first says which it is."""

import re
from typing import get_args

from evalsheet.card.appearance import Appearance
from evalsheet.card.fields import Part
from evalsheet.card.reference import descriptions
from evalsheet.card.schema import Card
from evalsheet.tasks import TASKS, find_task

CARDS = {name: find_task(name).card for name in TASKS}
_BLOCK = re.compile(r"(<!-- (keys|metric meanings)(?:: (\w+))? -->\n).*?(<!-- end -->)", re.S)
_ELSEWHERE = {"report", "gates", "behaviour"}
"""Keys whose own keys are set out on another page."""


def refreshed(page, depth):
    """`depth` is how many folders lie between docs/ and the page."""

    def block(found):
        table = _keys(found[3]) if found[2] == "keys" else _metrics()
        return f"{found[1]}\n{table.replace('](', '](' + '../' * depth)}\n\n{found[4]}"

    return _BLOCK.sub(block, page)


def _keys(name):
    part = {"any": Card, "report": Appearance, **CARDS}[name]
    keys = [key for key in part.model_fields if name not in CARDS or key not in Card.model_fields]
    return _table(["Key", "Default", "Meaning"], _rows(part, keys))


def _rows(part, keys, prefix=""):
    for key in keys:
        field, meaning = part.model_fields[key], descriptions(part)[key]
        if (prefix, key) == ("", "task"):
            meaning = f"{meaning.removesuffix('.')}: " + ", ".join(f"[`{name}`](tasks/{name}.md)" for name in TASKS)
        inner = None if key in _ELSEWHERE else next(_parts(field.annotation), None)
        has_own_rows = inner and descriptions(inner).keys() == inner.model_fields.keys()
        if inner and not has_own_rows:
            unnamed = [name for name in _every_key(inner) if not re.search(rf"[`{{ ]{name}[`:]", meaning)]
            if unnamed:
                meaning += f" Its keys include {', '.join(f'`{name}`' for name in unnamed)}."
        yield f"`{prefix}{key}`", _default(field), meaning.removesuffix(".")
        if has_own_rows:
            yield from _rows(inner, inner.model_fields, f"{key}.")


def _parts(annotation):
    if isinstance(annotation, type) and issubclass(annotation, Part):
        yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _every_key(part):
    fields = (field for key, field in part.model_fields.items() if key not in _ELSEWHERE)
    inner = (key for field in fields for each in _parts(field.annotation) for key in _every_key(each))
    return list(dict.fromkeys([*part.model_fields, *inner]))


def _default(field):
    if field.is_required():
        return "required"
    return (
        f"`{str(field.default).lower()}`"
        if isinstance(field.default, int | float | str) and field.default != ""
        else ""
    )


def _metrics():
    tasks = {}
    for name in TASKS:
        for metric in find_task(name).evaluation().metrics:
            tasks.setdefault((f"`{metric.key}`", metric.label, metric.better or "", metric.meaning), {})[name] = None
    rows = ((*cells, ", ".join(names)) for cells, names in sorted(tasks.items()))
    return _table(["Key", "In the report", "Better", "Meaning", "Tasks"], rows)


def _table(head, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))
