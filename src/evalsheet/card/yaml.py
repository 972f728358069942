"""YAML to plain values, with every scalar left as it was typed and every key's line kept."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer, ComposerError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from evalsheet.errors import InputError, Problem, quote

KeyPath = tuple[str | int, ...]
MOST_VALUES = 50_000
MOST_CHARACTERS = 2_000_000
MOST_DEPTH = 20


class _CountingComposer(Composer):
    """Stops early, where parsing a megabyte of tiny values would take ten seconds."""

    nodes = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.nodes += 1
        if self.nodes > 2 * MOST_VALUES:
            raise ComposerError(problem=f"it holds more than the limit of {MOST_VALUES:,} values")
        return super().compose_node(parent, index)


def parse(text: str, name: str) -> tuple[Any, dict[KeyPath, int]]:
    lines: dict[KeyPath, int] = {}
    characters = 0

    def refuse(node: Node, cause: str, fix: str) -> InputError:
        return InputError(Problem(f"{name}, line {node.start_mark.line + 1}", cause, fix))

    def convert(node: Node, path: KeyPath) -> Any:
        nonlocal characters
        lines.setdefault(path, node.start_mark.line + 1)
        characters += len(node.value) + len(str(path[-1:]))
        # Aliases are counted as they expand, since a few hundred bytes of them can stand for gigabytes.
        if len(lines) > MOST_VALUES or len(path) > MOST_DEPTH or characters > MOST_CHARACTERS:
            cause = (
                f"the card expands past the limit of {MOST_VALUES:,} values, {MOST_DEPTH} levels or "
                f"{MOST_CHARACTERS:,} characters."
            )
            raise refuse(node, cause, "Remove the nested lists or aliases.")
        if isinstance(node, SequenceNode):
            return [convert(item, (*path, position)) for position, item in enumerate(node.value)]
        if isinstance(node, ScalarNode):
            return None if not node.style and node.value in ("", "~", "null") else node.value
        mapping: dict[str, Any] = {}
        merged: list[Node] = []
        for key, value in node.value:
            if key.value == "<<" and not key.style:
                merged += value.value if isinstance(value, SequenceNode) else [value]
                continue
            if not isinstance(key, ScalarNode):
                raise refuse(key, "a key is a list or a mapping.", "Put quotes around text that starts with { or [.")
            if key.value in mapping:
                cause = f"the key {quote(key.value)} is already set on line {lines[*path, key.value]}."
                raise refuse(key, cause, "Keep one of the two.")
            lines[*path, key.value] = key.start_mark.line + 1
            mapping[key.value] = convert(value, (*path, key.value))
        for position, other in enumerate(merged):
            if not isinstance(other, MappingNode):
                raise refuse(other, "`<<` merges mappings, and this is not one.", "Write it as `<<: *name`.")
            inherited = convert(other, (*path, "<<", position))
            mapping |= {key: value for key, value in inherited.items() if key not in mapping}
        return mapping

    yaml = YAML(typ="base", pure=True)
    yaml.Composer = _CountingComposer
    try:
        root = yaml.compose(text)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "it nests too deeply")
        fix = "Indent with spaces, close every bracket and quote, and put quotes around text that holds ': '."
        raise InputError(
            Problem(f"{name}, line {mark.line + 1}" if mark else name, f"this is not valid YAML: {cause}.", fix)
        ) from None
    return (None if root is None else convert(root, ())), lines
