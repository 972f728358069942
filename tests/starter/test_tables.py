"""What `init` makes of tables as people and tools save them: the right card, or a question that lists the answer."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit, softmax

from evalsheet import InputError, evaluate
from evalsheet.card.yaml import parse

N = 400
rng = np.random.default_rng(1)
AGE80 = (rng.random(N) < 0.3).astype(int)
P = expit(rng.normal(-1.2, 1.4, N) + 1.5 * AGE80).round(4)
Y = (rng.random(N) < P).astype(int)
OLD = expit(logit(P) + rng.normal(0, 1.5, N)).round(4)
SAID = (P >= 0.5).astype(int)
SURE = np.maximum(P, 1 - P)
POINTS = (600 - 40 * logit(P)).round()
REGION = rng.choice(["north", "south", "west"], N)
COIN = rng.integers(0, 2, N)
IDS = np.arange(N)
FOLD = IDS % 5

TREES = np.array(["ash", "birch", "cedar"])
CODE = rng.integers(0, 3, N)
CHANCES = softmax(rng.normal(0, 1, (N, 3)) + 2 * np.eye(3)[CODE], axis=1).round(4)
TOP = CHANCES.argmax(1)
DIGIT = rng.integers(0, 10, N)
READ = np.where(rng.random(N) < 0.8, DIGIT, rng.integers(0, 10, N))
STARS = rng.integers(1, 6, N)
NEAR = np.clip(STARS + rng.choice([-1, 0, 0, 1], N), 1, 5)

FITTED = rng.normal(200, 50, N).round(2)
PRICE = (FITTED + rng.normal(0, 20, N)).round()
ROUGH = (FITTED + rng.normal(0, 25, N)).round(2)
WALK = (100 + rng.normal(0, 2, N).cumsum()).round(2)
DAYS = pd.date_range("2024-01-01", periods=N)
BACKTEST = {
    "unique_id": np.repeat(list("abcdefghij"), 40),
    "ds": np.tile(DAYS[1:41], 10),
    "cutoff": np.tile(DAYS[:40:10].repeat(10), 10),
    "y": WALK,
}
NEAR_WALK = (WALK + rng.normal(0, 1, N)).round(2)
ANSWER = rng.integers(0, 5000, N)


def words(flags, no, yes):
    return np.where(flags, yes, no)


def by_class(pattern, classes=TREES, scores=CHANCES):
    return {pattern.format(name): column for name, column in zip(classes, scores.T, strict=True)}


def binary(truth, score, **more):
    return {"task": "binary", "truth": truth, "score": score} | more


def multiclass(truth, **more):
    return {"task": "multiclass", "truth": truth} | more


def regression(truth, prediction, **more):
    return {"task": "regression", "truth": truth, "prediction": prediction} | more


SETTLED = {
    "plain": ({"y_true": Y, "y_score": P, "treated": COIN}, binary("y_true", "y_score", groups=["treated"])),
    "no skill": ({"y_true": COIN, "y_prob": P}, binary("y_true", "y_prob")),
    "an event beside a feature": (
        {"age80": AGE80, "predicted_risk": P, "died": Y},
        binary("died", "predicted_risk", groups=["age80"]),
    ),
    "the score names the truth": (
        {"member": COIN, "renewal": Y, "renewal_probability": P},
        binary("renewal", "renewal_probability", groups=["member"]),
    ),
    "names inside longer names": (
        {"gold_member": COIN, "credit_score": POINTS, "target": Y, "pd": P},
        binary("target", "pd", groups=["gold_member"]),
    ),
    "labels and scores": (
        {"y_test": Y, "y_pred": SAID, "y_proba": P, "correct": Y == SAID},
        binary("y_test", "y_proba", prediction="y_pred"),
    ),
    "labels beside a scored feature": (
        {"credit_score": (600 - 40 * logit(OLD)).round(), "y_true": Y, "y_pred": SAID},
        {"task": "binary", "truth": "y_true", "prediction": "y_pred"},
    ),
    "minus one": ({"y": 2 * Y - 1, "score": logit(P)}, binary("y", "score", positive="1", score_type="ranking")),
    "a class in the name": (
        {"label": words(Y, "cat", "dog"), "prob_dog": P},
        binary("label", "prob_dog", positive="dog"),
    ),
    "a second score": (
        {"bad": Y, "pd_old": OLD, "pd_new": P, "region": REGION},
        binary("bad", "pd_new", compare=["pd_old"], groups=["region"]),
    ),
    "versions": ({"y": Y, "score_v1": OLD, "score_v2": P}, binary("y", "score_v2", compare=["score_v1"])),
    "numbered models": ({"y": Y, "model_0": P, "model_1": OLD}, binary("y", "model_0", compare=["model_1"])),
    "DEV and OOT": (
        {"sample": words(IDS >= 200, "DEV", "OOT"), "bad_flag": Y, "pd": P},
        binary("bad_flag", "pd", split={"column": "sample", "train": "DEV", "test": "OOT"}),
    ),
    "train, test and OOT": (
        {"seg": np.array(["Train", "Test", "OOT"])[IDS % 3], "y": Y, "p": P},
        binary(
            "y", "p", split={"column": "seg", "test": ["Test", "OOT"]}, shift={"column": "seg", "reference": "Test"}
        ),
    ),
    "train and valid": (
        {"set": words(COIN, "train", "valid"), "y": Y, "p": P},
        binary("y", "p", split={"column": "set", "test": "valid"}),
    ),
    "a training flag": (
        {"is_train": COIN, "y": Y, "p": P},
        binary("y", "p", split={"column": "is_train", "train": "1", "test": "0"}),
    ),
    "columns that restate the outcome": (
        {
            "y": Y,
            "p": P,
            "status": words(Y, words(COIN, "paid", "current"), "charged off"),
            "cell": 2 * Y + (P > 0.3),
            "agrees": (P > 0.4) == Y,
            "band": pd.qcut(P, 5, list("ABCDE")),
            "region": REGION,
        },
        binary("y", "p", groups=["region"]),
    ),
    "Kaggle": ({"id": IDS, "target": Y, "oof": P, "kfold": FOLD}, binary("target", "oof", fold="kfold", id="id")),
    "Kaggle, classes": (
        {"target": CODE, **by_class("oof_{}", range(3)), "fold": FOLD},
        multiclass("target", scores="oof_*", fold="fold"),
    ),
    "PyCaret": (
        {"member": COIN, "Purchase": Y, "prediction_label": SAID, "prediction_score": SURE},
        binary("Purchase", "prediction_score", prediction="prediction_label", score_of="predicted", groups=["member"]),
    ),
    "PyCaret 2": (
        {"target": Y, "Label": SAID, "Score": SURE},
        binary("target", "Score", prediction="Label", score_of="predicted"),
    ),
    "PyCaret, raw scores": (
        {"Purchase": Y, "prediction_label": SAID, "prediction_score_0": 1 - P, "prediction_score_1": P},
        binary("Purchase", "prediction_score_1", prediction="prediction_label"),
    ),
    "PyCaret, classes": (
        {"species": TREES[CODE], "prediction_label": TREES[TOP], "prediction_score": CHANCES.max(1)},
        multiclass("species", prediction="prediction_label", confidence="prediction_score"),
    ),
    "PyCaret, regression": (
        {"list_price": ROUGH, "charges": PRICE, "prediction_label": FITTED},
        regression("charges", "prediction_label"),
    ),
    "a Hugging Face pipeline": (
        {"true_label": words(Y, "NEGATIVE", "POSITIVE"), "label": words(SAID, "NEGATIVE", "POSITIVE"), "score": SURE},
        binary("true_label", "score", prediction="label", score_of="predicted", positive="POSITIVE"),
    ),
    "a Hugging Face pipeline, classes": (
        {"true_label": TREES[CODE], "label": TREES[TOP], "score": CHANCES.max(1)},
        multiclass("true_label", prediction="label", confidence="score"),
    ),
    "mljar": ({"prediction_0_for_no_1_for_yes": P, "target": Y}, binary("target", "prediction_0_for_no_1_for_yes")),
    "mljar, classes": (
        {**by_class("prediction_{}"), "target": CODE},
        multiclass("target", scores={str(code): f"prediction_{name}" for code, name in enumerate(TREES)}),
    ),
    "caret": (
        {"pred": words(SAID, "No", "Yes"), "obs": words(Y, "No", "Yes"), "No": 1 - P, "Yes": P}
        | {"rowIndex": IDS, "mtry": 2, "Resample": [f"Fold{k}" for k in FOLD]},
        binary("obs", "Yes", prediction="pred", fold="Resample", id="rowIndex"),
    ),
    "tidymodels": (
        {".pred_class": TREES[TOP], **by_class(".pred_{}"), "id": [f"Fold{k}" for k in FOLD], ".row": IDS}
        | {"species": TREES[CODE], ".config": "Preprocessor1_Model1"},
        multiclass("species", scores=".pred_*", prediction=".pred_class", fold="id", id=".row"),
    ),
    "tidymodels, regression": (
        {".pred": FITTED, ".row": IDS, "Sale_Price": PRICE, ".resid": PRICE - FITTED},
        regression("Sale_Price", ".pred", id=".row"),
    ),
    "numbered chances of named classes": (
        {"label": TREES[CODE], **by_class("prob_{}", range(3))},
        multiclass("label", scores={name: f"prob_{code}" for code, name in enumerate(TREES)}),
    ),
    "a correct column": (
        {"gold": TREES[CODE], "pred": TREES[TOP], "correct": CODE == TOP, "hit": words(CODE == TOP, "x", "ok")},
        multiclass("gold", prediction="pred"),
    ),
    "class codes": ({"y_true": DIGIT, "y_pred": READ}, multiclass("y_true", prediction="y_pred")),
    "whole amounts": ({"actual": PRICE, "predicted": FITTED.round()}, regression("actual", "predicted")),
    "ratings": ({"rating": STARS, "est": NEAR + P / 3}, regression("rating", "est")),
    "a goal": ({"target": ROUGH, "actual": PRICE, "predicted": FITTED}, regression("actual", "predicted")),
    "quantiles": (
        {"y": PRICE, "pred_0.1": FITTED - 9, "pred_0.5": FITTED},
        regression("y", "pred_0.5") | {"quantiles": {"0.1": "pred_0.1", "0.5": "pred_0.5"}},
    ),
    "a feature named like a grade": (
        {"pass_count": PRICE, "y": ANSWER, "pred": ANSWER + FITTED},
        regression("y", "pred"),
    ),
    "two logits": (
        {"label": Y, "logit_0": ROUGH / 99, "logit_1": ROUGH / 99 + logit(P)},
        multiclass("label", scores="logit_*", score_type="logit"),
    ),
    "dated rows": (
        {"date": DAYS, "actual": PRICE, "predicted": FITTED},
        regression("actual", "predicted", time="date"),
    ),
    "Nixtla": (
        BACKTEST | {"Naive": WALK + 9, "MSTL": NEAR_WALK, "MSTL-lo-90": NEAR_WALK - 2, "MSTL-hi-90": NEAR_WALK + 2},
        regression("y", "MSTL", task="forecast", time="ds", origin="cutoff", series="unique_id", compare=["Naive"])
        | {"prediction_intervals": {"0.9": ["MSTL-lo-90", "MSTL-hi-90"]}},
    ),
    "Prophet": (
        {"ds": DAYS, "yhat": NEAR_WALK, "yhat_lower": NEAR_WALK - 2, "yhat_upper": NEAR_WALK + 2, "y": WALK}
        | {"cutoff": DAYS[::20].repeat(20) - pd.Timedelta(days=1)},
        regression("y", "yhat", task="forecast", time="ds", origin="cutoff"),
    ),
    "frequencies": (
        {"actual": [1, 1, 0, 0], "predicted": [1, 0, 1, 0], "n": [90, 10, 40, 860]},
        {"task": "binary", "truth": "actual", "prediction": "predicted", "count": "n"},
    ),
    "lists of labels": (
        {"labels": [str(TREES[row > 0.2].tolist()) for row in CHANCES]}
        | {"predicted": [str(TREES[row > 0.3].tolist()) for row in CHANCES]},
        {"task": "multilabel", "truth": "labels", "prediction": "predicted"},
    ),
    "joined labels": (
        {"tags": ["|".join(TREES[row > 0.2]) for row in CHANCES]}
        | {"predicted_tags": ["|".join(TREES[row > 0.3]) for row in CHANCES]},
        {"task": "multilabel", "truth": "tags", "prediction": "predicted_tags"},
    ),
    "worked answers": (
        {"target": ANSWER, "prediction": ANSWER + 7 * (1 - Y), "correct": Y},
        {"task": "scores", "score": "correct"},
    ),
    "a grade beside a latency": ({"passed": Y, "latency_ms": FITTED}, {"task": "scores", "score": "passed"}),
    "a judge's score": (
        {"category": words(COIN, "maths", "writing"), "score": STARS},
        {"task": "scores", "score": "score", "groups": ["category"]},
    ),
    "letter grades": (
        {"score": words(Y, "I", "C")},
        {"task": "scores", "score": "score", "values": {"C": "1", "I": "0"}},
    ),
}

IN_DOUBT = {
    "two outcomes": ({"died": Y, "readmitted": COIN | Y, "outcome": AGE80, "y": Y, "risk": P}, "truth", "outcome"),
    "an illness in the history": ({"heart_failure": SAID ^ (IDS % 20 == 0), "aki": Y, "risk": P}, "truth", "aki"),
    "a target that the model ignores": ({"target": COIN, "bought": Y, "propensity": P}, "truth", "target"),
    "two true values": ({"y": PRICE, "p": FITTED, "true_rate": ROUGH}, "truth", "y"),
    "features and no prediction": ({"target": Y, "mean concave points": P / 9, "area": ROUGH}, "score", None),
    "codes with a decimal point": ({"y": CODE + 250.1, "p": TOP + 250.1}, "task", "multiclass"),
    "the chance of the other label": ({"label": Y, "prob_0": 1 - P}, "positive", "0"),
    "a copy of the truth": ({"gold": TREES[CODE], "answer": TREES[CODE]}, "prediction", "answer"),
    "a copy of the prediction": ({"cleaned": TREES[TOP], "prediction": TREES[TOP]}, "truth", "cleaned"),
    "an outcome named like a grade": ({"success": Y, "logit": logit(P)}, "truth", "success"),
    "two flags": ({"dialysis": AGE80, "aki": Y, "risk": P}, "truth", "aki"),
    "no truth but a feature": ({"male": AGE80, "risk": P}, "truth", "male"),
    "no truth but the model's label": ({"label": SAID, "score": P}, "truth", "label"),
    "no truth but a pipeline's label": ({"label": words(SAID, "NEG", "POS"), "score": SURE}, "truth", "label"),
    "no truth but the top class": ({"label": TREES[TOP], **by_class("prob_{}")}, "truth", "label"),
    "a class that is a feature": ({"class": COIN, "made_it": Y, "prob": P}, "truth", "made_it"),
    "points": ({"bad": Y, "score": POINTS}, "higher_means", "negative"),
    "two scorecards": ({"bad_flag": Y, "score_v2": POINTS, "score_v1": POINTS + 9 * COIN}, "higher_means", "negative"),
    "points of no use": ({"bad": COIN, "score": POINTS}, "higher_means", "negative"),
    "the chance of good": ({"class": words(Y, "good", "bad"), "prob": 1 - P}, "positive", "good"),
    "two words": ({"truth": words(Y, "cat", "dog"), "prob": P}, "positive", "dog"),
    "two words as labels": ({"gold": words(Y, "cat", "dog"), "pred": words(SAID, "cat", "dog")}, "positive", "dog"),
    "one and two": ({"y": Y + 1, "p": P}, "positive", "2"),
    "a column for each of two": ({"obs": words(Y, "M", "R"), "M": 1 - P, "R": P}, "positive", "R"),
    "stars": ({"y_true": STARS, "y_pred": NEAR}, "task", "regression"),
    "a series": ({"date": DAYS, "actual": WALK, "predicted": NEAR_WALK}, "task", "forecast"),
    "censored labels": ({"time": PRICE, "event": Y, "predicted": SAID}, "task", "binary"),
    "codes from 1 and from 0": ({"y_true": CODE + 1, "y_pred": TOP}, "prediction", "y_pred"),
    "codes in another order": ({**by_class("p_{}", scores=CHANCES[:, ::-1]), "target": CODE}, "scores", None),
    "toxicity": ({"id": IDS, "toxicity": P}, "better", "lower"),
    "latency": ({"id": IDS, "latency_ms": FITTED}, "better", "lower"),
    "a rate of faults": ({"id": IDS, "hallucination_score": P}, "better", "lower"),
    "a value to ignore": ({"label": np.where(IDS % 9, CODE, -100), "pred": TOP}, "ignore", "-100"),
    "a value to ignore, binary": ({"label": np.where(IDS % 9, Y, -1), "prob": P}, "ignore", "-1"),
    "an unnamed count": ({"truth": [1, 1, 0, 0], "pred": [1, 0, 1, 0], "women": [9, 10, 40, 86]}, "count", "women"),
    "an unknown part": ({"set": np.array(["train", "test", "extra"])[IDS % 3], "y": Y, "p": P}, "split", None),
    "several models": ({"model": words(IDS % 2, "a", "b"), "id": IDS // 2, "y": Y, "p": P}, "where", {"model": "b"}),
    "caret's every setting": (
        {"pred": FITTED, "obs": PRICE, "rowIndex": IDS // 2, "mtry": 2 + IDS % 2, "Resample": "Fold1"},
        "where",
        {"mtry": "3"},
    ),
    "two sides": ({"winner": words(Y, "llama", "mistral")}, "sides", ["mistral", "llama"]),
    "no truth but two metrics": ({"query_id": IDS, "P_10": P.round(1), "map": P}, "score", None),
}


def first_card(command, columns):
    pd.DataFrame(columns).to_csv("rows.csv", index=False)
    assert command("init", "rows.csv").exit_code == 0
    card = parse(Path("card.yaml").read_text("utf-8"), "card.yaml")[0]
    return {key: value for key, value in card.items() if key not in ("name", "predictions")}


@pytest.mark.parametrize(("columns", "expected"), SETTLED.values(), ids=SETTLED)
def test_a_file_that_leaves_no_doubt_gets_its_card_and_the_card_runs(command, columns, expected):
    assert first_card(command, columns) == expected
    assert evaluate("card.yaml").card["task"] == expected["task"]


@pytest.mark.parametrize(("columns", "key", "answer"), IN_DOUBT.values(), ids=IN_DOUBT)
def test_a_doubt_stays_in_the_card_and_stops_the_report(command, columns, key, answer):
    card = first_card(command, columns)
    assert answer is None or answer in card[key]["choose"]
    with pytest.raises(InputError, match=f"`{key}` is still to be chosen"):
        evaluate("card.yaml")
