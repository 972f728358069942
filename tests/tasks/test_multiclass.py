import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax
from sklearn import metrics as sk
from support import Page, checks, codes, numbers, refused, task, width

from evalsheet.documents.html import render_html

NAMES = ["ant", "bee", "cat", "dog", "emu"]
CARD = {"truth": "y", "scores": "p_*"}


def classified(rows=600, seed=0, names=NAMES, sharpness=1.0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 2, (rows, len(names))) - np.linspace(0, 2, len(names))
    truth = (softmax(logits, 1).cumsum(1)[:, :-1] < rng.random((rows, 1))).sum(1)
    frame = pd.DataFrame(softmax(sharpness * logits, 1), columns=[f"p_{name}" for name in names])
    said = np.array(names)[logits.argmax(1)]
    return frame.assign(y=np.array(names)[truth], said=said, w=rng.integers(1, 5, rows), g=rng.choice(["a", "b"], rows))


def multiclass(frame, **keys):
    return task("multiclass", frame, **CARD | keys)


@checks(
    "macro_f1", "macro_precision", "macro_recall", "micro_f1", "weighted_f1", "weighted_precision", "top_k_accuracy"
)
@pytest.mark.parametrize("weight", [None, "w"])
def test_every_metric_matches_scikit_learn(weight):
    frame = classified()
    results, weights, chances = (
        multiclass(frame, weight=weight, k=[2, 3]),
        frame.w if weight else None,
        frame.filter(like="p_"),
    )
    expected = {
        f"{average}_{name}": getattr(sk, f"{name}_score")(frame.y, frame.said, average=average, sample_weight=weights)
        for average, names in (
            ("macro", ["f1", "precision", "recall"]),
            ("weighted", ["f1", "precision"]),
            ("micro", ["f1"]),
        )
        for name in names
    }
    of_labels = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    expected |= {key: score(frame.y, frame.said, sample_weight=weights) for key, score in of_labels.items()}
    of_scores = {"roc_auc": sk.roc_auc_score, "average_precision": sk.average_precision_score}
    expected |= {
        key: score(pd.get_dummies(frame.y), chances, sample_weight=weights) for key, score in of_scores.items()
    }
    expected |= {
        key: score(frame.y, chances, sample_weight=weights)
        for key, score in (("log_loss", sk.log_loss), ("brier", sk.brier_score_loss))
    }
    assert {key: results.value(key) for key in expected} == pytest.approx(expected)
    for k in (2, 3):
        top = sk.top_k_accuracy_score(frame.y, chances, k=k, sample_weight=weights)
        assert results.value("top_k_accuracy", at={"k": k}) == pytest.approx(top)
    for key in ("precision", "recall", "f1"):
        each = getattr(sk, f"{key}_score")(frame.y, frame.said, average=None, sample_weight=weights)
        assert [results.value(key, at={"class": name}) for name in NAMES] == pytest.approx(each)


def test_tied_scores_rank_as_in_scikit_learn():
    frame = classified(300)
    points = (frame.filter(like="p_") * 4).round()
    results = multiclass(points.assign(y=frame.y), score_type="ranking")
    for key, score in (("roc_auc", sk.roc_auc_score), ("average_precision", sk.average_precision_score)):
        assert results.value(key) == pytest.approx(score(pd.get_dummies(frame.y), points))
    assert results.value("top_k_accuracy", at={"k": 1}) == results.value("accuracy")
    assert results.estimate("log_loss") is None


def test_the_interval_for_a_macro_ranking_is_as_wide_as_the_bootstraps():
    frame, rng = classified(1500), np.random.default_rng(0)
    truth, chances = pd.get_dummies(frame.y).to_numpy(), frame.filter(like="p_").to_numpy()
    draws = [sk.roc_auc_score(truth[rows], chances[rows]) for rows in rng.integers(1500, size=(150, 1500))]
    assert width(multiclass(frame).estimate("roc_auc")) == pytest.approx(3.92 * np.std(draws), rel=0.15)


def test_columns_are_bound_by_name_in_any_form_and_order():
    frame = classified()
    plain = numbers(multiclass(frame), ["value"])
    renamed = frame.rename(columns=lambda name: name.removeprefix("p_"))
    for table, scores in (
        (frame.iloc[:, ::-1], "P_*"),
        (renamed, NAMES[::-1]),
        (frame, {name: f"p_{name}" for name in NAMES}),
    ):
        assert numbers(multiclass(table, scores=scores), ["value"]) == pytest.approx(plain)
    listed = multiclass(frame, scores=[f"p_{name}" for name in NAMES], classes=NAMES)
    assert numbers(listed, ["value"]) == pytest.approx(plain)


def test_logits_and_row_order_change_no_number():
    frame = classified(1500)
    logits = frame.assign(**np.log(frame.filter(like="p_")) + 3)
    assert numbers(multiclass(logits, score_type="logit"), ["value"])[
        "Estimate", "log_loss", "model", "", "{}", "{}", "value"
    ] == pytest.approx(multiclass(frame).value("log_loss"))
    assert numbers(multiclass(frame.sample(frac=1, random_state=0), groups=["g"])) == pytest.approx(
        numbers(multiclass(frame, groups=["g"]))
    )


def test_macro_means_skip_only_classes_that_are_neither_true_nor_predicted():
    frame = {"y": list("aabbc"), "said": list("abbdb")}
    results = task("multiclass", frame, truth="y", prediction="said", classes=list("abcde"))
    assert results.value("macro_f1") == pytest.approx(sk.f1_score(frame["y"], frame["said"], average="macro"))
    assert results.estimate("recall", at={"class": "e"}).reason
    assert "They cover 4 of the 5 classes" in Page(render_html(results)).text


def test_each_baseline_is_a_guess_that_suits_its_metric():
    frame = classified()
    results, shares = multiclass(frame, k=2), frame.y.value_counts(normalize=True)
    expected = {
        "accuracy": shares.iloc[0],
        "top_k_accuracy": shares.iloc[:2].sum(),
        "balanced_accuracy": 0.2,
        "mcc": 0,
        "log_loss": -(shares * np.log(shares)).sum(),
        "brier": 1 - (shares**2).sum(),
        "roc_auc": 0.5,
    }
    assert {key: results.value(key, model="baseline") for key in expected} == pytest.approx(expected)
    assert "no_better_than_baseline" in codes(multiclass(frame.assign(y=frame.y.to_numpy()[::-1])))


def test_no_way_of_guessing_has_a_better_f1_than_the_baseline():
    frame = classified()
    results, shares = multiclass(frame), frame.y.value_counts(normalize=True).to_numpy()

    def best(weights):
        def loss(logits):
            return -weights @ (2 * shares * softmax(logits) / (shares + softmax(logits)))

        return -minimize(loss, np.zeros(5), tol=1e-10).fun

    expected = {"macro_f1": best(np.full(5, 0.2)), "weighted_f1": best(shares), "micro_f1": shares[0]}
    assert {key: results.value(key, model="baseline") for key in expected} == pytest.approx(expected, abs=1e-6)


def test_answers_that_are_no_class_do_not_weaken_the_baseline():
    frame = classified()
    keys = ("accuracy", "balanced_accuracy", "micro_f1", "macro_f1", "weighted_f1", "mcc", "kappa")
    parsed, unparsed = (
        task("multiclass", frame.assign(said=said), truth="y", prediction="said")
        for said in (frame.said, frame.said.mask(frame.w > 1, "no answer"))
    )
    assert [unparsed.value(key, model="baseline") for key in keys] == pytest.approx(
        [parsed.value(key, model="baseline") for key in keys]
    )


def lopsided(rows=3000):
    """The true probabilities, where the first class is always the likeliest."""
    rng = np.random.default_rng(0)
    rare = rng.random((rows, 2)) ** 4 * 0.3
    chances = np.column_stack([1 - rare.sum(1), rare])
    truth = (chances.cumsum(1)[:, :-1] < rng.random((rows, 1))).sum(1)
    frame = pd.DataFrame(chances, columns=["p_0", "p_1", "p_2"])
    return frame.assign(y=truth, useful=(chances / chances.mean(0)).argmax(1), constant=0)


def test_where_one_class_dominates_a_constant_does_not_beat_a_useful_model():
    frame = lopsided()
    constant = task("multiclass", frame, truth="y", prediction="constant", compare=["useful"])
    assert constant.difference("accuracy", against="useful").verdict == "better"
    assert {"no_better_than_baseline", "worse_than_rival"} <= set(codes(constant))
    assert constant.summary.verdict.startswith("With every class counted equally, the model is right 33%")
    assert "no_better_than_baseline" not in codes(task("multiclass", frame, truth="y", prediction="useful"))


def test_the_true_probabilities_are_not_condemned_for_putting_the_commonest_class_first():
    results = multiclass(lopsided())
    assert results.difference("accuracy").value == 0
    assert (results.setup.headline, codes(results)) == ("roc_auc", [])


def test_a_baseline_column_still_carries_the_verdict_where_one_class_dominates():
    assert "does worse than the predictions in column" in str(multiclass(lopsided(), baseline={"column": "useful"}))


@checks("answered_rate")
def test_the_threshold_table_is_accuracy_against_the_share_answered():
    frame = classified().assign(sure=lambda f: f.filter(like="p_").max(axis=1))
    results, kept = (
        task("multiclass", frame, truth="y", prediction="said", confidence="sure", threshold=[0.8]),
        frame[frame.sure >= 0.8],
    )
    assert results.value("answered_rate", at={"threshold": 0.8}) == pytest.approx(len(kept) / len(frame))
    assert results.value("accuracy", at={"threshold": 0.8}) == pytest.approx(sk.accuracy_score(kept.y, kept.said))
    assert results.value("ece") == pytest.approx(multiclass(frame).value("ece"))


def test_temperature_minimises_the_log_loss_of_the_validation_rows():
    frame = classified(2000, sharpness=2).assign(part=["validation", "test"] * 1000)

    def loss(temperature, rows):
        return sk.log_loss(rows.y, softmax(np.log(rows.filter(like="p_")) / temperature, 1))

    results, best = multiclass(frame, split="part"), minimize_scalar(loss, bounds=(0.5, 5), args=(frame[::2],)).x
    assert results.value("temperature", model="model+temperature") == pytest.approx(best, rel=1e-4)
    assert results.value("log_loss", model="model+temperature") == pytest.approx(loss(best, frame[1::2]), rel=1e-4)
    assert "miscalibrated" in codes(results)
    assert multiclass(frame).series_of("recalibration", "model+temperature").facts["cross_fitted"]


def test_rivals_may_be_labels_or_scores():
    frame = classified()
    frame = frame.join(classified(seed=1).filter(like="p_").add_prefix("old_")).assign(guess="ant")
    results = multiclass(frame, compare={"labels": "guess", "scores": "old_p_*"})
    assert results.difference("accuracy", against="labels").test == "mcnemar"
    assert results.difference("log_loss", against="labels") is None
    assert results.difference("log_loss", against="scores").verdict == "better"


def test_a_thousand_classes_make_a_short_report_of_the_worst():
    names = [f"class {number}" for number in range(1000)]
    rng, truth = np.random.default_rng(0), np.repeat(np.arange(1000), 12)
    said = np.where((rng.random(12_000) < 0.2) | (truth == 777), (truth + 1) % 1000, truth)
    results = task(
        "multiclass", {"y": np.array(names)[truth], "said": np.array(names)[said]}, truth="y", prediction="said"
    )
    html = render_html(results)
    assert "misses the class “class 777” most often" in results.summary.verdict
    assert "The commonest confusions" in html
    assert len(html) < 400_000
    assert sum(e.metric == "recall" for e in results.estimates) == 1000


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        (lambda f: f.assign(y=f.y.replace("cat", "cow")), {}, "'cow' is not one of the classes"),
        (lambda f: f.drop(columns="p_emu").query("y != 'emu'"), {}, "do not sum to 1"),
        (lambda f: f.assign(p_ant=f.p_ant - 5), {}, "score_type"),
        (lambda f: f, {"scores": "q_*"}, "there is no column 'q_*'"),
        (lambda f: f, {"classes": [*NAMES, "fox"]}, "no column for 'fox'"),
        (lambda f: f.assign(said=f.said.str.upper()), {"scores": None, "prediction": "said"}, "under `classes`"),
        (lambda f: f.assign(said=f.w), {"scores": None, "prediction": "said"}, "none of its labels"),
        (lambda f: f, {"scores": None, "truth": "p_ant", "prediction": "said"}, "task: regression"),
    ],
)
def test_columns_that_cannot_be_bound_are_refused(change, keys, words):
    assert words in refused("multiclass", change(classified(60)), **CARD | keys)


def test_a_list_of_classes_settles_whether_letter_case_matters():
    frame = {"y": ["a", "A", "b", "b"], "said": ["A", "A", "b", "b"]}
    merged, apart = (
        task("multiclass", frame, truth="y", prediction="said", classes=c) for c in (["a", "b"], ["a", "A", "b"])
    )
    assert (merged.value("accuracy"), apart.value("accuracy")) == (1, 0.75)
