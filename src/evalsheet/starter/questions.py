"""Ask, on a terminal, for what the file cannot settle."""

import sys
from dataclasses import replace
from typing import Any

import typer

from evalsheet.card.choices import as_yaml
from evalsheet.guessing.guess import Choice, Guess, Keys, candidates, merged
from evalsheet.starter.text import explain
from evalsheet.terminal import say


def settle(guesses: list[Guess]) -> list[Guess]:
    """Each answer rules out some guesses, and often the later questions with them."""
    passed = {"compare"}
    while _can_ask():
        still_open = {key: value for key, value in merged(guesses).items() if isinstance(value, Choice)}
        if (key := next((key for key in still_open if key not in passed), None)) is None:
            break
        answer = _ask(key, still_open[key], guesses)
        if isinstance(answer, Choice):
            passed.add(key)
        else:
            fitting = [guess for guess in guesses if answer in candidates(guess.keys.get(key))]
            guesses = [replace(guess, keys=guess.keys | {key: answer}) for guess in fitting]
    return guesses


def answered(keys: Keys, guesses: list[Guess]) -> Keys:
    if not _can_ask():
        return keys
    return {key: _ask(key, value, guesses) if isinstance(value, Choice) else value for key, value in keys.items()}


def _can_ask() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _ask(key: str, choice: Choice, guesses: list[Guess]) -> Any:
    """The candidate that was chosen, or the same Choice if it was left for later."""
    shown = ["none of these" if each is None else as_yaml(each) for each in choice.candidates]
    say(f"\n{key}: {explain(key, choice, guesses)}")
    say("\n".join(f"  {number}. {text}" for number, text in enumerate(shown, 1)))
    # A number is always a place in the list, though a label may be a number too.
    answers = dict(zip(shown, choice.candidates, strict=True))
    answers |= {str(number): each for number, each in enumerate(choice.candidates, 1)} | {"": choice}
    prompt = "Type its number, or press Enter to choose later in the card"
    while (typed := typer.prompt(prompt, default="", show_default=False).strip()) not in answers:
        say("That is not on the list. To use another value, press Enter and write it in the card.")
    return answers[typed]
