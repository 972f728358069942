"""Every metric of every task against scikit-learn, its definition or a published number."""

from math import comb

import jiwer
import numpy as np
import pandas as pd
import pytest
import sacrebleu
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, log_softmax, logit, softmax
from scipy.stats import ks_2samp, somersd
from searches import TABLE, searched, trec_means
from seqeval.metrics import classification_report
from sklearn import metrics as sk
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sksurv.metrics import concordance_index_censored
from support import COSTS, binary, from_counts, labelled, measured, regression, scored, task
from taggings import TOKENS, as_lists, tagged
from tasks.survival.made_up import followed, survival

from evalsheet.metrics import numbers
from evalsheet.tasks import TASKS, find_task

THRESHOLD = 0.3


def cell(position):
    return lambda y, said, sample_weight: sk.confusion_matrix(y, said, sample_weight=sample_weight).ravel()[position]


def share(position):
    return lambda y, said, **w: sk.confusion_matrix(y, said, normalize="all", **w).ravel()[position]


tn, fp, fn, tp = map(share, range(4))
OF_DECISIONS = {
    "tn": cell(0),
    "fp": cell(1),
    "fn": cell(2),
    "tp": cell(3),
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "specificity": lambda *a, **w: sk.recall_score(*a, pos_label=0, **w),
    "npv": lambda *a, **w: sk.precision_score(*a, pos_label=0, **w),
    "fpr": lambda *a, **w: 1 - sk.recall_score(*a, pos_label=0, **w),
    "fnr": lambda *a, **w: 1 - sk.recall_score(*a, **w),
    "f1": sk.f1_score,
    "f_beta": lambda *a, **w: sk.fbeta_score(*a, beta=2, **w),
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "flag_rate": lambda *a, **w: tp(*a, **w) + fp(*a, **w),
    "base_rate": lambda *a, **w: tp(*a, **w) + fn(*a, **w),
    "cost": lambda *a, **w: 1000 * (5 * fn(*a, **w) + fp(*a, **w)),
    "net_benefit": lambda *a, **w: tp(*a, **w) - fp(*a, **w) * THRESHOLD / (1 - THRESHOLD),
}
OF_SCORES = {
    "roc_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
}
OF_NUMBERS = {
    "mae": sk.mean_absolute_error,
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "median_ae": sk.median_absolute_error,
    "max_error": lambda y, p, sample_weight: sk.max_error(y, p),
    "r2": sk.r2_score,
    "mape": lambda *a, **w: 100 * sk.mean_absolute_percentage_error(*a, **w),
    # Each row's miss over the mean of truth and prediction, which is MAPE measured from their midpoint.
    "smape": lambda y, p, **w: 200 * sk.mean_absolute_percentage_error((y + p) / 2, p, **w),
    # The pinball loss at 0 is the mean overshoot, and at 1 the mean shortfall.
    "bias": lambda *a, **w: sk.mean_pinball_loss(*a, alpha=0, **w) - sk.mean_pinball_loss(*a, alpha=1, **w),
}


def calibration_errors(truth, chances, bins=10, strategy="quantile"):
    observed, predicted = calibration_curve(truth, chances, n_bins=bins, strategy=strategy)
    steps = np.linspace(0, 1, bins + 1)
    counts = np.histogram(chances, np.quantile(chances, steps) if strategy == "quantile" else steps)[0]
    gaps = np.abs(observed - predicted)
    return {"ece": np.average(gaps, weights=counts[counts > 0]), "mce": gaps.max()}


def fits(truth, chances, weights=None):
    odds = logit(chances)
    line = LogisticRegression(C=np.inf, tol=1e-12).fit(odds.to_frame(), truth, weights)
    steps = IsotonicRegression().fit(chances, truth, weights).predict(chances)
    given, best = (sk.brier_score_loss(truth, fit, sample_weight=weights) for fit in (chances, steps))
    constant = np.cov(truth, aweights=weights, bias=True).item()
    return {
        "observed_expected": np.average(truth, weights=weights) / np.average(chances, weights=weights),
        "calibration_slope": line.coef_.item(),
        "calibration_intercept": brentq(lambda shift: np.average(expit(odds + shift) - truth, weights=weights), -5, 5),
        "brier_reliability": given - best,
        "brier_resolution": constant - best,
        "brier_uncertainty": constant,
    }


def of_two_classes(truth, chances, weights=None):
    flags = (chances >= THRESHOLD).astype(int)
    return {
        **{key: reference(truth, flags, sample_weight=weights) for key, reference in OF_DECISIONS.items()},
        **{key: reference(truth, chances, sample_weight=weights) for key, reference in OF_SCORES.items()},
    }


def averages(truth, said, *kinds):
    scores = {"precision": sk.precision_score, "recall": sk.recall_score, "f1": sk.f1_score}
    return {f"{kind}_{name}": scores[name](truth, said, average=kind) for kind, name in map(str.split, kinds)}


def one_class(truth, said):
    found = {
        key: OF_DECISIONS[key](truth, said, sample_weight=None) for key in ("recall", "precision", "f1", "base_rate")
    }
    return placed(found, at={"class": "0"})


def placed(expected, **where):
    """For metrics that are not given for the model on all its rows."""
    return {key: (value, where) for key, value in expected.items()}


SHARED_AVERAGES = ("macro precision", "macro recall", "macro f1", "weighted precision", "weighted f1", "micro f1")


def binary_references(rng):
    frame = scored(400, decimals=9)
    scaling = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(logit(frame[["p"]]), frame.y)
    keys = {"beta": 2, "favourable": "cleared", "groups": [{"column": "g", "reference": "a"}]}
    keys["calibration"] = {"by": "g"}
    cleared = (frame.p < THRESHOLD).groupby(frame.g).mean()
    return binary(frame, threshold={"value": THRESHOLD, "costs": COSTS}, **keys), {
        "gini": somersd(frame.y, frame.p).statistic,
        "ks": ks_2samp(frame.p[frame.y == 1], frame.p[frame.y == 0]).statistic,
        "clear_rate": (frame.p < THRESHOLD).mean(),
        **placed({"impact_ratio": cleared["b"] / cleared["a"]}, slice={"g": "b"}),
        **placed({"mean_prediction": frame.p[frame.g == "b"].mean()}, slice={"g": "b"}),
        **placed({"lift": frame.nlargest(40, "p").y.mean() / frame.y.mean()}, at={"top": 0.1}),
        **of_two_classes(frame.y, frame.p),
        **calibration_errors(frame.y, frame.p),
        **fits(frame.y, frame.p),
        **placed({"temperature": 1 / scaling.coef_.item()}, model="model+temperature"),
    }


def multiclass_references(rng):
    logits = rng.normal(0, 2, (300, 7))
    chances, truth = softmax(logits, 1), (logits + rng.gumbel(size=logits.shape)).argmax(1)
    said, confidence = chances.argmax(1), chances.max(1)
    inverse = minimize_scalar(lambda by: -log_softmax(logits * by, 1)[np.arange(300), truth].sum(), tol=1e-10).x
    frame = pd.DataFrame(chances).add_prefix("p_").assign(y=truth)
    up_to = [sk.brier_score_loss(truth <= code, chances[:, : code + 1].sum(1)) for code in range(6)]
    return task("multiclass", frame, truth="y", scores="p_*", threshold={"table": [0.5]}, ordered=True), {
        "quadratic_kappa": sk.cohen_kappa_score(truth, said, weights="quadratic"),
        "ranked_probability_score": np.mean(up_to),
        "within_one": np.mean(np.abs(truth - said) <= 1),
        **{key: OF_DECISIONS[key](truth, said) for key in ("accuracy", "balanced_accuracy", "mcc", "kappa")},
        **averages(truth, said, *SHARED_AVERAGES),
        **one_class(truth == 0, said == 0),
        **calibration_errors(truth == said, confidence),
        "roc_auc": sk.roc_auc_score(truth, chances, multi_class="ovr"),
        "average_precision": sk.average_precision_score(np.eye(7)[truth], chances),
        "brier": sk.brier_score_loss(truth, chances),
        "log_loss": sk.log_loss(truth, chances),
        **placed({"top_k_accuracy": sk.top_k_accuracy_score(truth, chances, k=2)}, at={"k": 2}),
        **placed({"answered_rate": np.mean(confidence >= 0.5)}, at={"threshold": 0.5}),
        **placed({"temperature": 1 / inverse}, model="model+temperature"),
    }


def multilabel_references(rng):
    chances = rng.random((300, 3))
    truth, said = rng.random(chances.shape) < chances, chances >= 0.5
    frame = pd.DataFrame(chances).add_prefix("p_").join(pd.DataFrame(truth).add_prefix("is_"))
    first = truth[:, 0], chances[:, 0]
    return task("multilabel", frame, truth="is_*", scores="p_*"), {
        **averages(truth, said, *SHARED_AVERAGES, "micro precision", "micro recall"),
        **one_class(truth[:, 0], said[:, 0]),
        **placed(calibration_errors(*first) | {"brier": sk.brier_score_loss(*first)}, at={"class": "0"}),
        "accuracy": sk.accuracy_score(truth, said),
        "hamming_loss": sk.hamming_loss(truth, said),
        "roc_auc": sk.roc_auc_score(truth, chances),
        "average_precision": sk.average_precision_score(truth, chances),
    }


QUANTILES = {0.1: "low", 0.9: "high"}


def of_quantiles(frame, weights):
    low, high = (sk.mean_pinball_loss(frame.y, frame[q], alpha=p, sample_weight=weights) for p, q in QUANTILES.items())
    at_the_top = {"pinball": high, "quantile_coverage": np.average(frame.y <= frame.high, weights=weights)}
    return {
        "mean_pinball": (low + high) / 2,
        **placed(at_the_top, at={"level": 0.9}),
        **placed({"interval_score": (low + high) * 2 / 0.2}, at={"level": 0.8}),
    }


def regression_references(rng):
    frame = measured()
    return regression(frame, quantiles=QUANTILES, weight="w"), {
        **of_quantiles(frame, frame.w),
        "wape": 100
        * sk.mean_absolute_error(frame.y, frame.p, sample_weight=frame.w)
        / np.average(frame.y, weights=frame.w),
        **{key: reference(frame.y, frame.p, sample_weight=frame.w) for key, reference in OF_NUMBERS.items()},
        **placed(
            {"interval_coverage": np.average(frame.y.between(frame.low, frame.high), weights=frame.w)},
            at={"level": 0.8},
        ),
    }


def forecast_references(rng):
    frame = measured(60).assign(g=np.repeat(["a", "b"], [25, 35]), day=[*range(25), *range(35)])
    frame["part"] = np.where(frame.day < 15, "train", "test")
    by_series = []
    for _, series in frame.groupby("g"):
        test, changes = series[series.part == "test"], np.diff(series.y[series.part == "train"])
        own = {key: OF_NUMBERS[key](test.y, test.p) for key in ("mae", "rmse", "mse", "bias", "mape", "smape")}
        own |= {"mase": own["mae"] / np.abs(changes).mean(), "rmsse": own["rmse"] / np.sqrt(np.mean(changes**2))}
        by_series.append(own | {"interval_coverage": test.y.between(test.low, test.high).mean()})
    expected = pd.DataFrame(by_series).mean().to_dict()
    expected |= placed({"interval_coverage": expected["interval_coverage"]}, at={"level": 0.8})
    test = frame[frame.part == "test"]
    expected |= of_quantiles(test, 1 / test.groupby("g").y.transform("size"))
    expected["wape"] = 100 * sk.mean_absolute_error(test.y, test.p) / test.y.mean()
    keys = {"series": "g", "time": "day", "split": "part", "quantiles": QUANTILES}
    return task("forecast", frame, truth="y", prediction="p", **keys), expected


def scores_references(rng):
    frame = pd.DataFrame({"item": np.repeat(np.arange(30), rng.integers(3, 7, 30))})
    frame = frame.assign(attempt=frame.groupby("item").cumcount(), passed=rng.integers(2, size=len(frame)))
    items = [passed for _, passed in frame.groupby("item").passed]
    within_two = np.mean([1 - comb((each == 0).sum(), 2) / comb(len(each), 2) for each in items])
    return task("scores", frame, score="passed", id="item", tries="attempt", k=[2]), {
        "mean_score": np.mean([each.mean() for each in items]),
        **placed({"pass_at_k": within_two}, at={"k": 2}),
    }


def survival_references(rng):
    """With nobody censored before the horizon, it is a binary task there. tests/tasks/survival has the censoring."""
    frame = followed(300)
    frame = frame[(frame.days > 300) | (frame.event == 1)].assign(risk=lambda rows: rows.risk.clip(0.01, 0.99))
    happened, flags = frame.days <= 300, frame.risk >= 0.4
    line = LogisticRegression(C=np.inf, tol=1e-12).fit(np.log(frame[["risk"]] / (1 - frame[["risk"]])), happened)
    return survival(frame, threshold=0.4), {
        "c_index": concordance_index_censored(frame.event == 1, frame.days, frame.risk)[0],
        "roc_auc": sk.roc_auc_score(happened, frame.risk),
        "brier": sk.brier_score_loss(happened, frame.risk),
        "observed_risk": happened.mean(),
        "predicted_risk": frame.risk.mean(),
        "observed_expected": happened.sum() / frame.risk.sum(),
        "recall": sk.recall_score(happened, flags),
        "precision": sk.precision_score(happened, flags),
        "specificity": sk.recall_score(~happened, ~flags),
        "npv": sk.precision_score(~happened, ~flags),
        "fpr": flags[~happened].mean(),
        "flag_rate": flags.mean(),
        "net_benefit": (flags & happened).mean() - (flags & ~happened).mean() * 0.4 / 0.6,
        **placed({"calibration_slope": line.coef_[0, 0]}, at={"time": 300}),
    }


def perplexity_references(rng):
    frame = {"logprob": [-np.log(2) * 6, -np.log(2) * 18], "tokens": [3, 5], "bytes": [10, 38]}
    results = task("perplexity", frame, logprob="logprob", tokens="tokens", bytes="bytes")
    return results, {"perplexity": 2 ** (24 / 8), "bits_per_byte": 24 / 48}


def pairwise_references(rng):
    first, second, human = rng.integers(3, size=(3, 120))
    ours, theirs = rng.integers(1, 9, (2, 120))
    names, wins, longer = np.array(["b", "tie", "a"]), (first + second) / 4, (ours - theirs) / (ours + theirs)
    frame = {"first": names[first], "second": names[second], "human": names[human], "ours": ours, "theirs": theirs}
    line = LogisticRegression(C=np.inf, tol=1e-12)
    line.fit(np.tile(longer, 2)[:, None], np.repeat([1, 0], 120), np.append(wins, 1 - wins))
    verdicts, labels = np.append(first, second), np.tile(human, 2)

    def for_the_longer(wins):
        return np.append(wins[longer > 0], 1 - wins[longer < 0]).mean()

    keys = {"winner_swapped": "second", "sides": ["a", "b"], "human": "human", "lengths": ["ours", "theirs"]}
    return task("pairwise", frame, winner="first", **keys), {
        "win_rate": wins.mean(),
        "length_adjusted_win_rate": expit(line.intercept_.item()),
        "human_win_rate": human.mean() / 2,
        "tie_rate": np.mean(verdicts == 1),
        "position_consistency": np.mean(first == second),
        "first_position_rate": np.append(first, 2 - second).mean() / 2,
        "longer_wins_rate": for_the_longer(wins),
        "verbosity_bias": for_the_longer(wins) - for_the_longer(human / 2),
        "human_agreement": sk.accuracy_score(labels, verdicts),
        "kappa": sk.cohen_kappa_score(labels, verdicts),
    }


def behaviour_references(rng):
    frame = pd.DataFrame({"capability": "negation", "test": "not", "passed": np.arange(40) >= 6})
    return task("behaviour", frame, capability="capability", test="test", passed="passed"), {"failure_rate": 6 / 40}


def text_references(rng):
    """No one kind of text has every metric, so the three kinds' estimates are put together."""
    said = ["the cat sat on the mat", "it is late now", "yes", "No", "well"]
    wrote = ["the cat sat on a", "it is so late now", "yes", "no", ""]
    frame = {"said": said, "wrote": wrote}
    kinds = [
        task("text", frame, kind=k, truth="said", prediction="wrote") for k in ("transcript", "translation", "answer")
    ]
    words, bleu = jiwer.process_words(said, wrote), sacrebleu.corpus_bleu(wrote, [said])
    return kinds[0].model_copy(update={"estimates": [each for kind in kinds for each in kind.estimates]}), {
        "wer": words.wer,
        "cer": jiwer.cer(said, wrote),
        "lenient_error_rate": jiwer.wer(said, wrote, jiwer.wer_standardize, jiwer.wer_standardize),
        "substitution_rate": words.substitutions / 13,
        "deletion_rate": words.deletions / 13,
        "insertion_rate": words.insertions / 13,
        "bleu": bleu.score,
        "chrf": sacrebleu.corpus_chrf(wrote, [said]).score,
        "length_ratio": bleu.ratio,
        "exact_match": 1 / 5,
        "lenient_match": 2 / 5,
        "empty_rate": 1 / 5,
    }


def ranking_references(rng):
    frame = searched(queries=15)
    means, top = trec_means(frame), frame.dropna(subset="p").sort_values(["p", "doc"]).groupby("q").tail(10)
    names = {"ndcg": "ndcg_cut_10", "hit_rate": "success_10", "precision": "P_10", "recall": "recall_10"}
    expected = {key: means[name] for key, name in (names | {"map": "map", "mrr": "recip_rank"}).items()}
    return task("ranking", frame, **TABLE), expected | {"unjudged": top.y.isna().mean()}


def spans_references(rng):
    frame = tagged(40)
    report = classification_report(*as_lists(frame, "y", "p"), output_dict=True)
    expected = {"macro_f1": report["macro avg"]["f1-score"]}
    for key, name in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
        expected |= {f"micro_{key}": report["micro avg"][name], key: (report["PER"][name], {"at": {"class": "PER"}})}
    return task("spans", frame, **TOKENS), expected


REFERENCES = {
    "binary": binary_references,
    "multiclass": multiclass_references,
    "multilabel": multilabel_references,
    "regression": regression_references,
    "forecast": forecast_references,
    "survival": survival_references,
    "scores": scores_references,
    "perplexity": perplexity_references,
    "pairwise": pairwise_references,
    "behaviour": behaviour_references,
    "text": text_references,
    "ranking": ranking_references,
    "spans": spans_references,
}


@pytest.mark.parametrize("name", TASKS)
def test_every_metric_matches_a_reference(name):
    results, references = REFERENCES[name](np.random.default_rng(0))
    assert set(references) == {metric.key for metric in find_task(name).evaluation().metrics}
    for key, reference in references.items():
        expected, where = reference if isinstance(reference, tuple) else (reference, {})
        assert results.estimate(key, **where).value == pytest.approx(expected, rel=1e-6), key


@pytest.mark.parametrize(("rows", "decimals", "weight"), [(40, 1, "w"), (500, 2, None), (3000, 9, "w")])
def test_binary_metrics_match_scikit_learn(rows, decimals, weight):
    frame = scored(rows, seed=rows, decimals=decimals)
    frame = frame.assign(w=frame.w * 0.37, p=frame.p.clip(0.01, 0.99))
    results = binary(
        frame, threshold={"value": THRESHOLD, "costs": COSTS}, beta=2, weight=weight, groups=["g"], min_group=1
    )
    for slice, part in (({}, frame), ({"g": "b"}, frame[frame.g == "b"])):
        for key, expected in of_two_classes(part.y, part.p, part.w if weight else None).items():
            assert results.estimate(key, slice=slice).value == pytest.approx(expected, abs=1e-12), key


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("rows", [8, 501, 3000])
def test_regression_metrics_match_scikit_learn(rows, weighted):
    frame = measured(rows, seed=rows)
    columns = frame.y.to_numpy(), frame.p.to_numpy(), frame.w.to_numpy(float) if weighted else None
    errors = numbers.Errors.of_rows(*columns).weighted(columns[2]).summed()
    tallies = {numbers.Errors: errors, numbers.Sizes: numbers.Sizes.of(*columns)}
    for metric in (metric for metric in numbers.METRICS if metric.key in OF_NUMBERS):
        expected = OF_NUMBERS[metric.key](frame.y, frame.p, sample_weight=columns[2])
        assert metric.value(tallies[metric.tally]) == pytest.approx(expected, rel=1e-10), metric.key


@pytest.mark.parametrize("strategy", ["quantile", "uniform"])
@pytest.mark.parametrize(("rows", "bins"), [(92, 10), (777, 15)])
def test_calibration_error_matches_scikit_learn(rows, bins, strategy):
    frame = scored(rows, decimals=9)
    results = binary(frame, calibration={"bins": bins, "strategy": strategy})
    expected = calibration_errors(frame.y, frame.p, bins, strategy)
    assert {key: results.value(key) for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("rows", "decimals", "weight"), [(500, 2, "w"), (30_000, 12, None), (30_000, 12, "w")])
def test_the_fits_match_scikit_learn_and_the_parts_of_the_brier_score_sum_exactly(rows, decimals, weight):
    frame = scored(rows, decimals=decimals)
    frame["old"] = frame.old.clip(10.0**-decimals, 1 - 10.0**-decimals)
    results, expected = binary(frame, score="old", weight=weight), fits(frame.y, frame.old, frame.w if weight else None)
    assert {key: results.value(key) for key in expected} == pytest.approx(expected, abs=1e-6)
    parts = [results.value(f"brier_{part}") for part in ("reliability", "resolution", "uncertainty")]
    assert parts[0] - parts[1] + parts[2] == pytest.approx(results.value("brier"), abs=1e-15)


def test_recalibrations_match_scikit_learn_on_the_validation_rows():
    frame = scored(2000, decimals=9).assign(part=["validation", "test"] * 1000)
    validation, test = frame[::2], frame[1::2]
    results, odds = binary(frame, score="old", split="part"), logit(frame[["old"]])
    model = LogisticRegression().fit(odds, frame.y)
    model.coef_[:], model.intercept_[:] = 1, 0
    platt = CalibratedClassifierCV(FrozenEstimator(model)).fit(odds[::2], validation.y)
    scaling = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(odds[::2], validation.y)
    isotonic = IsotonicRegression(out_of_bounds="clip").fit(validation.old, validation.y)
    after = {
        "model+temperature": scaling.predict_proba(odds[1::2])[:, 1],
        "model+platt": platt.predict_proba(odds[1::2])[:, 1],
        "model+isotonic": isotonic.predict(test.old),
    }
    assert results.value("temperature", model="model+temperature") == pytest.approx(1 / scaling.coef_.item())
    for name, corrected in after.items():
        assert results.value("brier", model=name) == pytest.approx(sk.brier_score_loss(test.y, corrected), abs=1e-6)


def test_the_liver_scan_table_of_altman_and_bland_1994():
    results = labelled(from_counts(tp=231, fp=32, fn=27, tn=54), prevalence=0.25)
    published = {"recall": 0.90, "specificity": 0.63, "precision": 0.88, "npv": 0.67}
    assert {key: round(results.value(key), 2) for key in published} == published
    assert round(results.value("precision", at={"prevalence": 0.25}), 2) == 0.45


def test_misses_of_one_one_one_and_five():
    results = regression({"y": [11, 11, 11, 15], "p": [10] * 4})
    assert [results.value(key) for key in ("mae", "mse", "bias", "median_ae")] == [2, 7, -2, 1]


def test_average_precision_is_the_step_sum_and_not_the_trapezoid():
    results = binary({"y": [1, 0, 0, 0, 1], "p": [0.9, 0.2, 0.2, 0.2, 0.2]})
    assert results.value("average_precision") == pytest.approx(0.5 * 1 + 0.5 * 0.4)


def test_a_certain_miss_is_clipped_and_counted():
    results = binary({"y": [1, 1, 0, 0], "p": [0, 1, 0, 0]})
    assert results.value("log_loss") == pytest.approx(-np.log(1e-15) / 4)
    assert results.series["reliability"].facts["certain_misses"] == 1


def test_large_counts_do_not_overflow():
    frame = from_counts(tp=150_000, fp=50_000, fn=40_000, tn=160_000)
    assert labelled(frame).value("mcc") == pytest.approx(sk.matthews_corrcoef(frame.y, frame.said))


def test_r2_keeps_its_precision_far_from_zero():
    frame = measured()
    shifted = regression(frame.assign(y=frame.y + 1e9, p=frame.p + 1e9))
    assert shifted.value("r2") == pytest.approx(sk.r2_score(frame.y, frame.p), rel=1e-6)
