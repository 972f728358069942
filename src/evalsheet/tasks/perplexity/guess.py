"""Log probabilities of documents, each beside its count of tokens."""

from collections.abc import Iterator

from evalsheet.guessing.guess import Guess, Guesser, named
from evalsheet.guessing.pairs import precedence
from evalsheet.guessing.survey import Survey


def guess(file: Survey) -> Iterator[Guess]:
    numeric = [column for column in file.columns if column.is_numeric and "." not in column.name]
    logprobs = [column for column in numeric if column.is_named("logprob logprobs loglikelihood logp")]
    counts = [column for column in numeric if column.is_named("tokens ntokens tokencount")]
    if not logprobs:
        return
    model, *rivals = sorted(logprobs, key=precedence)
    # Each of several models has its own count, as `word_tokens` is beside `word_logprob`.
    own = {each: [count for count in counts if count.words & each.words] or counts for each in logprobs}
    size = file.named("bytes nbytes")
    for tokens in own[model]:
        keys = {"task": "perplexity"} | named(logprob=model, tokens=tokens, bytes=size)
        if compare := {r.name: named(column=r, tokens=own[r][0]) for r in rivals if len(own[r]) == 1}:
            keys["compare"] = compare
        yield Guess(3.5, keys, output=model, others=[*rivals, *counts, *filter(None, [size])])


GUESSER = Guesser(guess)
