"""How well the text is predicted, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Results, Summary
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.series import ByDocument
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import in_words, likely, listing, quantity
from evalsheet.wording.rivals import MOST_NAMED
from evalsheet.wording.summary import summarise

FIT_NOT_USE = "Perplexity measures fit to this text, and not usefulness."
_NO_COUNT = "Fewer options are better. It gives no answers to count as right or wrong."
_LEFT_OUT = (
    "One such number deserves more doubt than a classification metric. Its range leaves out the choice of text, and "
    "contamination."
)
_FIT_ONLY = (
    "This measures how well it predicts this one text. It could score well and still be of little use, or do worse on "
    "other text."
)


def perplexity_summary(results: Results[PerplexityCard]) -> Summary:
    perplexity, tokens = results.estimate("perplexity"), ByDocument.of(results).tokens
    assert perplexity
    assert tokens is not None
    choices = quantity(results, perplexity, bare=True) or "countless"
    opening = (
        f"At each next word or part of a word, the model is about as unsure as if it were choosing among {choices} "
        f"options{likely(results, perplexity)}."
    )
    guessing = results.estimate("perplexity", model="baseline")
    scale = (
        f"For a simple rule that is {quantity(results, guessing, bare=True)}." if guessing and guessing.value else ""
    )
    detail = f"They hold {count(tokens, 'token')}, and every token counts the same."
    return summarise(
        results,
        opening,
        detail,
        None,
        _FIT_ONLY,
        then=[scale, _NO_COUNT],
        about_measure=[FIT_NOT_USE, _LEFT_OUT],
        about_rivals=worse_than_guessing(results, list(results.setup.rivals)),
    )


def worse_than_guessing(results: Results[PerplexityCard], rivals: list[str]) -> Iterator[str]:
    """Names those whose whole range lies above the guess's. A baseline from a column is no guess."""
    weak, rule = [], None
    for name in [] if results.settings.baseline.column else rivals:
        theirs, guess = (results.estimate(results.setup.rivals[name], model=each) for each in (name, "baseline"))
        if theirs and guess and guess.high is not None and (theirs.low or 0) > guess.high:
            weak.append(f"“{name}”")
            rule = guess.rule
    if weak:
        who = listing(weak) if len(weak) <= MOST_NAMED else f"{in_words(len(weak))} of the rivals"
        yield f"Even {rule} does better than {who}, so beating {'them' if weak[1:] else 'that rival'} shows little."
