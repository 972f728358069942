"""Make up a language, fit a word model and a letter model to it, and save their log probabilities for new documents.

No real text is behind any row. The two models cut the text into different tokens.
"""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

VOCABULARY, TRAINING, TEST = 200, 1500, 300


def make_documents(rng):
    """Each word depends on the one before. Poems stray from the usual pairs more often than prose does."""
    words = [f"{''.join(rng.choice(list('aeioklmnst'), 3 + number % 4))} " for number in range(VOCABULARY)]
    following = rng.dirichlet(np.full(VOCABULARY, 0.03), VOCABULARY).cumsum(1)
    for genre in rng.choice(["prose", "poetry"], TRAINING + TEST, p=[0.8, 0.2]):
        codes, straying = [0], rng.beta(2, 5 if genre == "poetry" else 20)
        for strays, draw in rng.random((rng.integers(40, 200), 2)):
            codes.append(int(draw * VOCABULARY) if strays < straying else np.searchsorted(following[codes[-1]], draw))
        yield genre, [words[code] for code in codes[1:]]


def fit_bigrams(documents):
    pairs = Counter(pair for tokens in documents for pair in pairwise(["", *tokens]))
    firsts = Counter(first for first, _ in pairs.elements())
    size = len({second for _, second in pairs})
    return lambda tokens: sum(
        np.log((pairs[a, b] + 0.1) / (firsts[a] + 0.1 * size)) for a, b in pairwise(["", *tokens])
    )


def main():
    genres, texts = zip(*make_documents(np.random.default_rng(0)), strict=True)
    rows = {"genre": genres[TRAINING:], "bytes": [len("".join(words).encode()) for words in texts[TRAINING:]]}
    for name, documents in (("word", texts), ("letter", ["".join(words) for words in texts])):
        log_probability = fit_bigrams(documents[:TRAINING])
        rows[f"{name}_logprob"] = [round(log_probability(tokens), 2) for tokens in documents[TRAINING:]]
        rows[f"{name}_tokens"] = [len(tokens) for tokens in documents[TRAINING:]]
    pd.DataFrame(rows).to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
