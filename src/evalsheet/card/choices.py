"""A key that is still to be chosen, which `init` writes as `truth: {choose: [died, readmitted]}`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from evalsheet.errors import quote_all

CHOOSE = "choose"


def unchosen(card: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each such key, with the cause and the fix for its message. A candidate of None stands for no key at all."""
    for key, value in card.items():
        if isinstance(value, dict) and list(value) == [CHOOSE] and isinstance(value[CHOOSE], list):
            candidates = [as_yaml(each) for each in value[CHOOSE] if each is not None]
            cause = f"`{key}` is still to be chosen. The candidates are {quote_all(candidates) or 'not listed'}."
            fix = f"Write the right value in their place, as in `{key}: {next(iter(candidates), '...')}`"
            yield key, cause, f"{fix}, or delete the line." if None in value[CHOOSE] else f"{fix}."


def as_yaml(value: Any) -> str:
    """On one line, with quotes only where they are needed."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_yaml(key)}: {as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_yaml, value))}]"
    is_plain = re.fullmatch(r"-?[\w./]([\w./*\- ]*[\w*])?", str(value)) and value not in (None, "null")
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
