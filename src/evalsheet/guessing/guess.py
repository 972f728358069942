"""One way to read a file, and what is left to choose when several ways fit about equally well."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalsheet.guessing.survey import Column, Survey

Keys = dict[str, Any]
DECISIVE = 1
"""A guess rules out another only if it has this much more evidence."""


@dataclass(frozen=True)
class Choice:
    """A key's value where the file cannot settle it. A candidate of None stands for leaving the key out."""

    candidates: list[Any]
    why: str = ""


@dataclass(frozen=True)
class Guess:
    evidence: float
    """Up to 3 for the truth and up to 3 for the prediction. A shape that only one task has counts for more."""
    keys: Keys
    truth: Column | None = None
    output: Column | None = None
    others: list[Column] = field(default_factory=list)
    """The further columns that its keys use up."""
    suggestions: Keys = field(default_factory=dict)
    """Keys that may apply, to be written as comments."""
    others_are_outcomes: bool = False
    """Whether the truth and the output are spread over `others`, as with a column for each label."""

    @property
    def outcomes(self) -> list[Column]:
        """The columns that say what happened, or what the model said."""
        return self.columns if self.others_are_outcomes else [column for column in (self.truth, self.output) if column]

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.truth, self.output, *self.others) if column]


@dataclass(frozen=True)
class Guesser:
    """What a task gives to `init`."""

    guess: Callable[[Survey], Iterator[Guess]]
    """Yields every way to read a file as this task."""
    meanings: dict[str, str] = field(default_factory=dict)
    """The comment beside each key that no other task has."""
    examples: tuple[str, ...] = ()
    """Lines that its cards often need, to be written as comments."""
    recognise: Callable[[list[Path]], Guess | None] = lambda _: None
    """For files in another tool's own form, which are no table to survey."""


def named(**roles: Column | None) -> Keys:
    return {key: column.name for key, column in roles.items() if column}


def plausible(guesses: Iterable[Guess]) -> list[Guess]:
    """The best, and after it those that it does not rule out."""
    ranked = sorted(guesses, key=lambda guess: -guess.evidence)
    return [guess for guess in ranked if guess.evidence > ranked[0].evidence - DECISIVE]


def candidates(value: Any) -> list[Any]:
    return value.candidates if isinstance(value, Choice) else [value]


def merged(guesses: list[Guess]) -> Keys:
    """The values that they all agree on, and a Choice for every other key."""
    keys: Keys = {}
    for key in dict.fromkeys(key for guess in guesses for key in guess.keys):
        # Another task's lack of a key is no candidate for it.
        tasks = [guess.keys["task"] for guess in guesses if key in guess.keys]
        values = [guess.keys.get(key) for guess in guesses if guess.keys["task"] in tasks]
        options = list({repr(each): each for value in values for each in candidates(value)}.values())
        doubts = [value.why for value in values if isinstance(value, Choice)]
        keys[key] = Choice(options, next(iter(doubts), "")) if doubts or len(options) > 1 else options[0]
    return keys
