"""How well the text is predicted, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.wording.benchmarks import CAVEAT
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise

FIT_NOT_USE = "Perplexity measures fit to this text, and not usefulness."


def perplexity_summary(results: Results) -> Summary:
    perplexity = results.estimate("perplexity")
    assert perplexity
    choices = quantity(results, perplexity, bare=True) or "countless"
    opening = (
        f"At each token, the model is about as unsure as if it were choosing among {choices} "
        f"options{likely(results, perplexity)}."
    )
    detail = (
        f"They hold {count(results.series['by_document'].facts['tokens'], 'token')}, and every token counts the same."
    )
    return summarise(results, opening, detail, None, f"{FIT_NOT_USE} {CAVEAT}")
