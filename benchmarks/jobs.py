"""Made-up evaluations. Each takes a size, and gives its predictions and its card. A DataFrame in a card is a file."""

import json

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from simulations.texts import garbled, sentences

SHARES = {"a": [50, 50], "b": [35, 30, 20, 10, 5], "c": [25, 20, 18, 14, 10, 8, 4, 1]}
GROUPS = [f"group_{letter}" for letter in SHARES]
BINARY = {"task": "binary", "truth": "y_true", "score": "y_score", "groups": GROUPS}
REGRESSION = {"task": "regression", "truth": "y", "prediction": "p", "groups": GROUPS}


def _groups(rows, rng):
    return pd.DataFrame(
        {
            f"group_{letter}": pd.Categorical.from_codes(
                rng.choice(len(shares), rows, p=np.divide(shares, 100)), [f"{letter}{at}" for at in range(len(shares))]
            )
            for letter, shares in SHARES.items()
        }
    )


def binary(rows, rng, centre=-2.95, decimals=6):
    """The job that the peers are given: 10% positives and 15 groups, of which b4 has noisy scores."""
    frame, log_odds = _groups(rows, rng), rng.normal(centre, 1.5, rows)
    guess = log_odds + rng.normal(0, np.where(frame.group_b == "b4", 2.5, 0.4))
    return frame.assign(y_true=rng.binomial(1, expit(log_odds)), y_score=expit(guess).round(decimals)), BINARY


def distinct_scores(rows, rng):
    return binary(rows, rng, decimals=15)


def heavy_ties(rows, rng):
    return binary(rows, rng, decimals=1)


def rare_positives(rows, rng):
    return binary(rows, rng, centre=-10.3, decimals=9)


def weights(rows, rng):
    return binary(rows, rng)[0].assign(w=rng.lognormal(0, 1, rows).round(3)), BINARY | {"weight": "w"}


def clusters(count, rng):
    frame = binary(10 * count, rng)[0]
    return frame.assign(patient=rng.integers(count, size=len(frame))), BINARY | {"cluster": "patient"}


def dates_and_splits(rows, rng):
    days = np.sort(rng.integers(1000, size=rows))
    part = np.select([days < 400, days < 550], ["train", "validation"], "test")
    frame = binary(rows, rng)[0].assign(day=np.datetime64("2022-01-01") + days, part=part, id=np.arange(rows))
    threshold = {"costs": {"miss": 5, "false_alarm": 1}}
    return frame, BINARY | {"time": "day", "split": "part", "id": "id", "threshold": threshold}


def folds(rows, rng):
    return binary(rows, rng)[0].assign(fold=rng.integers(10, size=rows)), BINARY | {"fold": "fold"}


def shift(rows, rng):
    frame = binary(rows, rng)[0].assign(site=rng.integers(5, size=rows))
    return frame, BINARY | {"shift": {"column": "site", "reference": 0}}


def subgroups(count, rng, rows=200_000):
    return binary(rows, rng)[0].assign(branch=rng.integers(count, size=rows)), BINARY | {"groups": ["branch"]}


def intersections(count, rng, rows=200_000):
    side = round(count**0.5)
    frame = binary(rows, rng)[0].assign(branch=rng.integers(side, size=rows), product=rng.integers(side, size=rows))
    return frame, BINARY | {"groups": [["branch", "product"]]}


def top_share(rows, rng):
    return binary(rows, rng)[0], BINARY | {"threshold": {"top": 0.05}}


def rivals(count, rng, rows=200_000):
    frame = binary(rows, rng)[0]
    others = {f"rival_{at}": (frame.y_score ** rng.lognormal(0, 0.2, rows)).round(6) for at in range(count)}
    return frame.assign(**others), BINARY | {"compare": list(others)}


def regression(rows, rng):
    truth = rng.gamma(4, 25, rows)
    return _groups(rows, rng).assign(y=truth.round(2), p=(truth + 8 * rng.standard_t(5, rows)).round(2)), REGRESSION


def regression_subgroups(count, rng, rows=200_000):
    return regression(rows, rng)[0].assign(branch=rng.integers(count, size=rows)), REGRESSION | {"groups": ["branch"]}


def quantiles(rows, rng):
    frame, card = regression(rows, rng)
    return frame.assign(low=frame.p - 12, high=frame.p + 12), card | {"quantiles": {0.1: "low", 0.5: "p", 0.9: "high"}}


def classes(count, rng, rows=50_000):
    truth, logits = rng.integers(count, size=rows), rng.normal(size=(rows, count))
    logits[np.arange(rows), truth] += rng.normal(4, 2, rows)
    chances = pd.DataFrame(softmax(logits, 1).round(6)).add_prefix("p_")
    return chances.assign(y=truth), {"task": "multiclass", "truth": "y", "scores": "p_*"}


def multiclass(rows, rng):
    frame, card = classes(10, rng, rows)
    return frame.join(_groups(rows, rng)), card | {"groups": GROUPS}


def classes_as_labels(count, rng, rows=100_000):
    truth = rng.integers(count, size=rows)
    said = np.where(rng.random(rows) < 0.7, truth, rng.integers(count, size=rows))
    return pd.DataFrame({"y": truth, "p": said}), {"task": "multiclass", "truth": "y", "prediction": "p"}


def classes_in_groups(count, rng, groups=50):
    frame, card = classes_as_labels(count, rng)
    return frame.assign(branch=rng.integers(groups, size=len(frame))), card | {"groups": ["branch"]}


def ordered_classes(rows, rng):
    frame, card = multiclass(rows, rng)
    return frame, card | {"classes": list(range(10)), "ordered": True}


def labels(count, rng, rows=50_000):
    chances = pd.DataFrame(expit(rng.normal(-3, 2, (rows, count))).round(4))
    truth = (chances > rng.random(chances.shape)).astype("int8")
    frame = pd.concat([truth.add_prefix("is_"), chances.add_prefix("p_"), _groups(rows, rng)], axis=1)
    return frame, {"task": "multilabel", "truth": "is_*", "scores": "p_*", "groups": GROUPS[:2]}


def series(count, rng, past=36, ahead=12):
    months = np.arange(past + ahead)
    expected = rng.lognormal(4, 1, (count, 1)) * (1 + 0.2 * np.sin(months * np.pi / 6))
    frame = pd.DataFrame(
        {
            "store": np.repeat(np.arange(count), len(months)),
            "month": np.tile((np.datetime64("2020-01") + months).astype(str), count),
            "y": (expected * rng.lognormal(0, 0.15, expected.shape)).round(1).ravel(),
        }
    )
    is_past = np.tile(months < past, count)
    card = {"task": "forecast", "truth": "y", "prediction": "p", "series": "store", "time": "month", "season": 12}
    return frame.assign(p=expected.round(1).ravel())[~is_past], card | {"history": frame[is_past]}


def survival(rows, rng):
    """Follow-up in whole days, for up to five years, with a one-year risk and five groups."""
    rate = rng.lognormal(-7.4, 0.9, rows)
    wait, left = np.ceil(rng.exponential(1 / rate)), rng.integers(90, 1827, rows)
    frame = _groups(rows, rng)[["group_b"]].assign(days=np.minimum(wait, left).astype(int), event=(wait <= left) * 1)
    card = {"task": "survival", "duration": "days", "status": "event", "horizons": {365: "risk"}, "groups": ["group_b"]}
    return frame.assign(risk=(-np.expm1(-365 * rate)).round(6)), card


def graded_items(rows, rng):
    items = np.arange(rows) // 10
    passed = rng.random(rows) < rng.beta(1, 1, items[-1] + 1)[items]
    frame = pd.DataFrame({"item": items, "passed": passed, "topic": items % 15})
    return frame, {"task": "scores", "score": "passed", "id": "item", "groups": ["topic"]}


def suite(count, rng, items=1000):
    benchmark = np.repeat(np.arange(count), items)
    chance = rng.uniform(0.3, 0.9, count)[benchmark]
    frame = pd.DataFrame({name: rng.binomial(1, chance) for name in ("score", "old", "older")})
    frame = frame.assign(benchmark=[f"Test {each}" for each in benchmark], item=np.arange(len(frame)))
    card = {"task": "scores", "score": "score", "id": "item", "benchmark": "benchmark", "compare": ["old", "older"]}
    return frame, card


def ranking(queries, rng, depth=100):
    merit, query = rng.normal(size=queries * depth), np.repeat(np.arange(queries), depth)
    frame = pd.DataFrame({"query": query, "item": np.arange(len(query)), "grade": np.digitize(merit, [1.5, 2, 2.5])})
    frame = frame.assign(score=(merit + rng.normal(size=len(merit))).round(4), topic=query % 15)
    card = {"task": "ranking", "query": "query", "item": "item", "relevance": "grade", "score": "score"}
    return frame, card | {"groups": ["topic"]}


def spans(tokens, rng):
    tags = np.array(["O", *(f"{edge}-{kind}" for kind in ("PER", "LOC", "ORG") for edge in "BI")])
    truth, other = (rng.choice(tags, tokens, p=[0.82, *[0.04, 0.02] * 3]) for _ in range(2))
    frame = pd.DataFrame({"sentence": np.arange(tokens) // 20, "truth": truth})
    frame = frame.assign(prediction=np.where(rng.random(tokens) < 0.95, truth, other), source=frame.sentence % 15)
    card = {"task": "spans", "sentence": "sentence", "truth": "truth", "prediction": "prediction"}
    return frame, card | {"groups": ["source"]}


def translations(segments, rng):
    said = sentences(rng, segments, length=20)
    frame = _groups(segments, rng).assign(reference=said, new=garbled(rng, said, 0.4))
    return frame, {"task": "text", "kind": "translation", "truth": "reference", "prediction": "new", "groups": GROUPS}


def perplexity(rows, rng):
    tokens = rng.integers(20, 2000, rows)
    frame = _groups(rows, rng).assign(tokens=tokens, bytes=4 * tokens, logprob=-(tokens * rng.gamma(30, 0.1, rows)))
    return frame, {"task": "perplexity", "logprob": "logprob", "tokens": "tokens", "bytes": "bytes", "groups": GROUPS}


def pairwise(rows, rng):
    merit = rng.normal(0.3, 1, rows)
    verdicts = {name: np.where(merit + rng.normal(size=rows) > 0, "new", "old") for name in ("one", "two", "human")}
    frame = _groups(rows, rng).assign(**verdicts, a=rng.integers(50, 900, rows), b=rng.integers(50, 900, rows))
    keys = {"sides": ["new", "old"], "winner": "one", "winner_swapped": "two", "human": "human", "lengths": ["a", "b"]}
    return frame, {"task": "pairwise", "groups": GROUPS} | keys


def behaviour(rows, rng):
    tests = rng.integers(60, size=rows)
    frame = pd.DataFrame({"capability": tests % 8, "test": tests, "passed": rng.random(rows) > tests / 300})
    return frame, {"task": "behaviour", "capability": "capability", "test": "test", "passed": "passed"}


def save(job, size, folder, suffix="csv", seed=0):
    """Write a job's files, and give its card's path."""
    frame, card = job(size, np.random.default_rng(seed))
    card = {"name": job.__name__, "predictions": frame} | card
    folder.mkdir(parents=True, exist_ok=True)
    for key, table in card.items():
        if isinstance(table, pd.DataFrame):
            card[key] = f"{key}.{suffix}"
            if suffix == "jsonl":
                table.to_json(folder / card[key], orient="records", lines=True)
            else:
                getattr(table, f"to_{suffix.replace('xlsx', 'excel')}")(folder / card[key], index=False)
    (folder / "card.yaml").write_text(json.dumps(card))
    return folder / "card.yaml"
