"""Make up help articles and queries, search them with BM25 and with a count of shared words, and save both TREC runs.

No real text or person is behind any line. As at TREC, only the top results of each system are judged.
"""

from pathlib import Path

import numpy as np
import pandas as pd

WORDS, SUBJECTS, ARTICLES, QUERIES, DEPTH, POOL = 3000, 300, 3000, 150, 50, 10


def make_texts(rng):
    """An article is mostly on one subject, and a little on another. A short query has fewer of its subject's words."""
    common = 1 / np.arange(1, WORDS + 1)
    common, subjects = common / common.sum(), rng.dirichlet(np.full(WORDS, 0.015), SUBJECTS)
    main, minor = rng.integers(SUBJECTS, size=(2, ARTICLES))
    mixes = 0.78 * common + 0.14 * subjects[main] + 0.08 * subjects[minor]
    articles = rng.multinomial(rng.integers(30, 300, ARTICLES), mixes)
    asked, is_short = rng.permutation(SUBJECTS)[:QUERIES, None], rng.random(QUERIES) < 0.3
    queries = rng.multinomial(np.where(is_short, 2, 6), 0.3 * common + 0.7 * subjects[asked[:, 0]]) > 0
    return articles, queries, np.maximum(2 * (main == asked), minor == asked), is_short


def bm25(articles, queries):
    holding, lengths = (articles > 0).sum(0), articles.sum(1, keepdims=True)
    rarity = np.log(1 + (ARTICLES - holding + 0.5) / (holding + 0.5))
    return queries @ (rarity * 2.2 * articles / (articles + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))).T


def shared_words(articles, queries):
    return queries @ (np.log1p(articles) / np.log(articles.sum(1, keepdims=True))).T


def main():
    folder = Path(__file__).parent
    articles, queries, grades, is_short = make_texts(np.random.default_rng(0))
    is_judged = grades == 2
    for name, search in (("bm25", bm25), ("keywords", shared_words)):
        scores = search(articles, queries)
        top = np.argsort(-scores, axis=1, kind="stable")[:, :DEPTH]
        lines = (f"q{q} Q0 a{a} {r + 1} {scores[q, a]:.4f} {name}\n" for (q, r), a in np.ndenumerate(top))
        (folder / f"{name}.run").write_text("".join(lines))
        np.put_along_axis(is_judged, top[:, :POOL], True, axis=1)
    (folder / "qrels.txt").write_text("".join(f"q{q} 0 a{a} {grades[q, a]}\n" for q, a in np.argwhere(is_judged)))
    described = {"query": [f"q{q}" for q in range(QUERIES)], "length": np.where(is_short, "short", "long")}
    pd.DataFrame(described).to_csv(folder / "queries.csv", index=False)


if __name__ == "__main__":
    main()
