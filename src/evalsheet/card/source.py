"""Where a card came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evalsheet.card.yaml import KeyPath
from evalsheet.errors import Problem


@dataclass(frozen=True)
class CardSource:
    """Where a card came from, so that a later stage can point at one of its lines."""

    path: Path | None
    lines: Mapping[KeyPath, int]
    sha256: str | None = None

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def problem(self, keys: KeyPath, cause: str, fix: str) -> Problem:
        while keys and keys not in self.lines:
            keys = keys[:-1]
        name = str(self.path or "the card")
        return Problem(f"{name}, line {self.lines[keys]}" if keys else name, cause, fix)
