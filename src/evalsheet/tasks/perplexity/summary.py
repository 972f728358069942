"""How well the text is predicted, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.series import ByDocument
from evalsheet.wording.benchmarks import IN_FULL
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise

FIT_NOT_USE = "Perplexity measures fit to this text, and not usefulness."
_NO_COUNT = "Fewer options are better. It gives no answers to count as right or wrong."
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
        results, opening, detail, None, _FIT_ONLY, then=[scale, _NO_COUNT], about_measure=[FIT_NOT_USE, IN_FULL]
    )
