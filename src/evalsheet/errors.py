"""The two ways a run can fail, in words that a user can act on."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

MOST_PROBLEMS = 20
DETECTIONS = (
    "object detections are not supported: boxes must first be matched to true ones, and the missed objects counted.",
    "Score them with a tool for that, such as pycocotools. Each image's own score can then go under `task: scores`.",
)
"""A cause and a fix."""


class Problem(NamedTuple):
    place: str
    cause: str
    fix: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}\n  Fix: {self.fix}"


class InputError(ValueError):
    """The card or the predictions cannot be used as they are."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = tuple(dict.fromkeys(problems))[:MOST_PROBLEMS]
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class OutputError(Exception):
    """Something that was asked for could not be written."""


def quote(text: object) -> str:
    """A user's value as it appears in a message: short, with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def quote_all(texts: Iterable[object], most: int = 12) -> str:
    quoted = [quote(text) for text in texts]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def suggest(word: str, options: Iterable[str]) -> str:
    """The fix for a name that does not exist: its nearest match, or else the choices."""
    if not (spellings := {option.casefold(): option for option in options}):
        return "Check that this is the right file."
    nearest = difflib.get_close_matches(word.casefold(), spellings, n=1)
    return (
        f"Did you mean {quote(spellings[nearest[0]])}?"
        if nearest
        else f"Use one of {quote_all(spellings.values(), 30)}."
    )
