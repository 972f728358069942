"""What can be ignored when two texts are compared."""

import unicodedata
from collections.abc import Callable, Collection
from functools import partial

import regex

from evalsheet.tasks.text.card import Kind, Step

_STEPS: dict[Step, Callable[[str], str]] = {
    "unicode": partial(unicodedata.normalize, "NFKC"),
    "case": str.lower,
    "tags": partial(regex.compile(r"<[^<>]*>|\[[^\[\]]*\]").sub, ""),
    "numbers": partial(regex.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.0+\b(?!\.\d)").sub, ""),
    "punctuation": partial(regex.compile(r"\p{P}").sub, ""),
    "articles": partial(regex.compile(r"(?i)(?<!\S)(?:a|an|the)\s+(?=\S)").sub, ""),
    "spaces": partial(regex.compile(r"\s").sub, ""),
}
# A mark before a digit is part of an answer: -5 is not 5, nor 1.5 15.
_FOR_ANSWERS = _STEPS | {"punctuation": partial(regex.compile(r"(?![-./:,]\d)\p{P}").sub, "")}


def normalised(texts: list[str], steps: Collection[Step], kind: Kind) -> list[str]:
    """After any step, white space is also evened out to single spaces."""
    if not steps:
        return texts
    for step, change in (_FOR_ANSWERS if kind == "answer" else _STEPS).items():
        if step in steps:
            texts = list(map(change, texts))
    return [" ".join(text.split()) for text in texts]
