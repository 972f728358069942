"""How `init` knows a regression: a number, and a prediction of it."""

from collections.abc import Iterator

from evalsheet.guessing.guess import Guess, Guesser
from evalsheet.guessing.numeric import numeric_guesses
from evalsheet.guessing.survey import Survey


def guess(file: Survey) -> Iterator[Guess]:
    return numeric_guesses(file, "regression")


GUESSER = Guesser(guess, examples=("unit: kg",))
