"""Each task's guesser, which yields every way to read a file as that task."""

from collections.abc import Callable, Iterator

from evalsheet.starter.guess import Guess
from evalsheet.starter.guessers import (
    behaviour,
    binary,
    forecast,
    multiclass,
    multilabel,
    pairwise,
    perplexity,
    regression,
    scores,
)
from evalsheet.starter.survey import Survey

GUESSERS: dict[str, Callable[[Survey], Iterator[Guess]]] = {
    "binary": binary.guess,
    "multiclass": multiclass.guess,
    "multilabel": multilabel.guess,
    "regression": regression.guess,
    "forecast": forecast.guess,
    "scores": scores.guess,
    "perplexity": perplexity.guess,
    "pairwise": pairwise.guess,
    "behaviour": behaviour.guess,
}
