"""Made-up lists of results, and what pytrec_eval makes of them."""

import numpy as np
import pandas as pd
import pytrec_eval

TABLE = {"query": "q", "item": "doc", "score": "p", "relevance": "y"}
_KS = "1,2,3,5,7,10,20"
_MEASURES = {"map", "recip_rank", *(f"{name}.{_KS}" for name in ("ndcg_cut", "P", "recall", "success"))}


def searched(queries=40, items=30, seed=0):
    """With tied scores, items that were not judged or not returned, and a first query that has no results."""
    rng, size = np.random.default_rng(seed), queries * items
    query, grades = np.repeat(np.arange(queries), items), rng.choice(4, size, p=[0.75, 0.12, 0.08, 0.05])
    frame = pd.DataFrame({"q": [f"q{each:02}" for each in query], "doc": [f"d{each % items}" for each in range(size)]})
    frame["y"], frame["g"] = np.where(rng.random(size) < 0.8, grades, np.nan), np.where(query % 2, "odd", "even")
    for name, noise in (("p", 1.5), ("old", 3)):
        frame[name] = np.where(
            (rng.random(size) < 0.8) & (query > 0), (grades + noise * rng.normal(size=size)).round(), np.nan
        )
    return frame


def nested(frame, column, kind=float):
    found = {}
    for query, item, value in frame[["q", "doc", column]].dropna().itertuples(index=False):
        found.setdefault(query, {})[item] = kind(value)
    return found


def trec_scores(frame, score="p", level=1):
    """A row for each judged query, as with -c."""
    qrels = nested(frame, "y", int)
    scores = pytrec_eval.RelevanceEvaluator(qrels, _MEASURES, level).evaluate(nested(frame, score))
    return pd.DataFrame.from_dict(scores, orient="index").reindex(list(qrels), fill_value=0)


def trec_means(frame, score="p", level=1):
    return trec_scores(frame, score, level).mean()
