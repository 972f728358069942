import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from support import Page, checks, codes, refusal, refused, task, width

from evalsheet import evaluate
from evalsheet.documents.html import render_html


def samples(items=60, each=6, seed=0):
    rng = np.random.default_rng(seed)
    item = np.repeat(np.arange(items), each)
    return pd.DataFrame({"item": item, "ok": rng.random(len(item)) < rng.beta(0.5, 0.7, items)[item]})


@checks("mean_score")
def test_a_pass_rate_has_wilsons_interval_and_a_grade_the_t_interval():
    passed = task("scores", {"s": ["TRUE"] * 81 + ["false"] * 182}, score="s").estimate("mean_score")
    assert (passed.low, passed.high) == pytest.approx(stats.binomtest(81, 263).proportion_ci(method="wilson"))
    grades = np.random.default_rng(0).normal(3, 1, 500)
    mean = task("scores", {"s": grades}, score="s").estimate("mean_score")
    assert (mean.low, mean.high) == pytest.approx(
        stats.t.interval(0.95, 499, grades.mean(), stats.sem(grades)), rel=1e-3
    )


@checks("pass_at_k")
def test_pass_at_k_is_the_mean_over_every_choice_of_k_samples_and_items_count_equally():
    frame = samples().drop(index=[0, 1, 7, 20])
    results = task("scores", frame, score="ok", id="item", k=[1, 3, 5])
    by_item = frame.groupby("item").ok
    assert results.value("mean_score") == pytest.approx(by_item.mean().mean())
    for k in (1, 3):
        expected = by_item.agg(lambda ok, k=k: np.mean([any(chosen) for chosen in combinations(ok, k)])).mean()
        assert results.value("pass_at_k", at={"k": k}) == pytest.approx(expected)
    assert "fewer than k samples" in results.estimate("pass_at_k", at={"k": 5}).reason


def test_samples_of_one_item_are_one_unit():
    frame = samples(200)
    estimate = task("scores", frame, score="ok", id="item").estimate("mean_score")
    assert width(estimate) == pytest.approx(3.94 * stats.sem(frame.groupby("item").ok.mean()), rel=0.03)


def test_there_is_a_chance_baseline_only_when_the_card_gives_one():
    assert task("scores", samples(), score="ok").estimate("mean_score", model="baseline") is None
    results = task("scores", samples(), score="ok", id="item", baseline={"value": 0.45})
    assert results.value("pass_at_k", model="baseline", at={"k": 2}) == pytest.approx(1 - 0.55**2)
    assert results.difference("mean_score").low == pytest.approx(results.estimate("mean_score").low - 0.45)
    assert "no_better_than_baseline" in codes(results)


def test_words_are_graded_by_the_cards_values_and_lower_can_be_better():
    frame = {"new": list("CCPI") * 20, "old": list("IIPi") * 20}
    keys = {"score": "new", "values": {"C": 1, "P": 0.5, "I": 0}, "compare": ["old"]}
    assert task("scores", frame, **keys).value("mean_score") == 0.625
    assert task("scores", frame, **keys, better="lower").difference("mean_score", against="old").verdict == "worse"
    assert "'P' is not one of the grades" in refused("scores", frame, score="new", values={"C": 1, "I": 0})


@pytest.fixture
def harness(tmp_path):
    """Per-sample output in the shape that lm-evaluation-harness writes, with each item under two filters."""
    lines = [
        {
            "doc_id": n,
            "doc": {
                "question": "a\nb \u2028",
                "meta": {"subject": "law" if n % 2 else "art"},
                "choices": ["x"] * (n % 4),
            },
            "arguments": {"gen_args_0": {"arg_0": "prompt"}},
            "resps": [[["-1.5", "False"]]],
            "filter": name,
            "metrics": ["exact_match"],
            "exact_match": float(n < right),
            "word_perplexity": [-20.0 - n, 10],
        }
        for name, right in (("strict-match", 10), ("flexible-extract", 30))
        for n in range(40)
    ]
    path = tmp_path / "samples.jsonl"
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
    return {"name": "Test", "predictions": path, "where": {"filter": "strict-match"}}


def test_harness_files_are_read_as_they_are_through_dotted_paths(harness):
    results = evaluate(harness | {"task": "scores", "score": "exact_match", "groups": ["doc.meta.subject"]})
    assert (results.value("mean_score"), results.estimate("mean_score", slice={"doc.meta.subject": "law"}).n) == (
        0.25,
        20,
    )
    fit = evaluate(harness | {"task": "perplexity", "logprob": "word_perplexity.0", "tokens": "word_perplexity.1"})
    assert fit.value("perplexity") == pytest.approx(np.exp(3.95))


def test_two_filters_are_never_averaged_and_a_broken_line_is_named(harness):
    card = harness | {"task": "scores", "score": "exact_match"}
    assert "where: {filter: strict-match}" in refusal(card | {"where": {}})
    assert "Did you mean 'doc.meta.subject'?" in refusal(card | {"groups": ["doc.subject"]})
    harness["predictions"].write_bytes(harness["predictions"].read_bytes()[:-20])
    assert "line 80: this is not a whole JSON object" in refusal(card)


def documents(rows=300):
    rng = np.random.default_rng(0)
    tokens = rng.integers(20, 900, rows)
    frame = pd.DataFrame({"tokens": tokens, "bytes": 4 * tokens + 7, "logprob": -tokens * rng.normal(3, 0.3, rows)})
    return frame.assign(old=frame.logprob * 1.05, old_tokens=2 * tokens)


FIT = {"logprob": "logprob", "tokens": "tokens", "bytes": "bytes"}


@checks("perplexity", "bits_per_byte")
def test_perplexity_pools_the_tokens_and_its_interval_resamples_documents():
    frame = documents()
    results = task("perplexity", frame, **FIT)
    assert results.value("perplexity") == pytest.approx(np.exp(-frame.logprob.sum() / frame.tokens.sum()))
    assert results.value("bits_per_byte") == pytest.approx(-frame.logprob.sum() / frame.bytes.sum() / np.log(2))
    resampled = stats.bootstrap(
        (frame.logprob, frame.tokens), lambda a, b: np.exp(-a.sum() / b.sum()), paired=True, rng=0, n_resamples=2000
    )
    assert width(results.estimate("perplexity")) == pytest.approx(np.ptp(resampled.confidence_interval), rel=0.1)


def test_an_untrained_language_model_beats_no_default_baseline():
    untrained = documents().assign(logprob=lambda f: -f.tokens * np.log(50257))
    assert task("perplexity", untrained, **FIT).differences == []
    broken = task("perplexity", documents().assign(logprob=lambda f: 10 * f.logprob), **FIT)
    assert broken.value("bits_per_byte", model="baseline") == 8
    assert "no_better_than_baseline" in codes(broken)


def test_other_tokenizers_are_compared_by_bits_per_byte_only():
    rivals = {"same": "old", "other": {"column": "old", "tokens": "old_tokens"}}
    results = task("perplexity", documents(), **FIT, compare=rivals)
    assert results.setup.rivals == {"same": "perplexity", "other": "bits_per_byte"}
    assert results.estimate("perplexity", model="other") is None
    assert results.difference("bits_per_byte", against="other").verdict == "better"
    assert "Add `bytes`" in refused("perplexity", documents(), **FIT | {"bytes": None}, compare=rivals)


def test_a_loss_is_not_taken_for_a_log_probability():
    assert "negate it" in refused("perplexity", documents().assign(logprob=lambda f: -f.logprob), **FIT)


def judged(position=0.0, length=0.0, human_length=0.0, rows=800):
    rng = np.random.default_rng(0)
    merit, sizes = rng.normal(0.2, 1, rows), rng.integers([[80], [50]], 200, (2, rows))

    def verdicts(lean, liking):
        lead = merit + lean + liking * np.log(sizes[0] / sizes[1]) + rng.normal(0, 0.4, rows)
        return np.select([lead > 0.2, lead < -0.2], ["A", "B"], "Tie")

    columns = {
        "first": verdicts(position, length),
        "second": verdicts(-position, length),
        "people": verdicts(0, human_length),
    }
    return pd.DataFrame(columns).assign(a=sizes[0], b=sizes[1])


PAIRS = {"sides": ["A", "B"], "winner": "first", "winner_swapped": "second", "human": "people", "lengths": ["a", "b"]}


@checks(
    "win_rate", "tie_rate", "human_win_rate", "position_consistency", "first_position_rate", "longer_wins_rate",
    "verbosity_bias", "human_agreement", "length_adjusted_win_rate",
)  # fmt: skip
def test_the_judges_metrics_match_a_table_with_one_row_for_each_verdict():
    frame = judged(0.3, 1).assign(people=lambda f: f.people.where(f.index < 500))
    results, points = task("pairwise", frame, **PAIRS), {"A": 1, "Tie": 0.5, "B": 0}
    long = frame.melt(["people", "a", "b"], var_name="order", value_name="verdict")
    won, labelled, unequal = long.verdict.map(points), long.people.notna(), long.a != long.b
    for_longer, people_for_longer = (side.where(long.a > long.b, 1 - side) for side in (won, long.people.map(points)))
    lengths = ((long.a - long.b) / (long.a + long.b)).to_frame()
    fit = LogisticRegression(C=np.inf, tol=1e-10).fit(
        pd.concat([lengths] * 2), np.repeat([1, 0], len(long)), np.append(won, 1 - won)
    )
    expected = {
        "win_rate": won.mean(),
        "tie_rate": (long.verdict == "Tie").mean(),
        "human_win_rate": long.people.map(points).mean(),
        "position_consistency": sk.accuracy_score(frame["first"], frame.second),
        "first_position_rate": won.where(long.order == "first", 1 - won).mean(),
        "longer_wins_rate": for_longer[unequal].mean(),
        "verbosity_bias": (for_longer - people_for_longer)[unequal].mean(),
        "human_agreement": sk.accuracy_score(long.people[labelled], long.verdict[labelled]),
        "kappa": sk.cohen_kappa_score(long.people[labelled], long.verdict[labelled]),
        "length_adjusted_win_rate": fit.predict_proba(np.zeros((1, 1)))[0, 1],
    }
    assert {key: results.value(key) for key in expected} == pytest.approx(expected, abs=1e-6)


def test_both_orders_of_a_pair_are_one_unit():
    frame = judged().assign(second=lambda f: f["first"])
    both, one = (
        task("pairwise", frame, **PAIRS | keys).estimate("win_rate") for keys in ({}, {"winner_swapped": None})
    )
    assert (both.low, both.high) == pytest.approx((one.low, one.high))


@pytest.mark.parametrize(
    ("judge", "keys", "expected"),
    [
        ({}, {}, []),
        ({"position": -0.4}, {}, ["position_bias"]),
        ({"length": 1.5}, {}, ["length_bias"]),
        ({"length": 1.5, "human_length": 1.5}, {}, []),
        ({"length": 1.5, "human_length": 1.5}, {"human": None}, ["length_bias"]),
    ],
)
def test_biases_are_found_and_length_is_judged_against_the_human_labels(judge, keys, expected):
    assert codes(task("pairwise", judged(**judge), **PAIRS | keys)) == expected


def test_an_unknown_verdict_is_refused():
    assert "'C' is neither a tie nor one of 'A', 'B'" in refused("pairwise", judged().replace("Tie", "C"), **PAIRS)


@pytest.mark.parametrize(
    ("name", "frame", "keys"),
    [("scores", samples(), {"score": "ok"}), ("perplexity", documents(), FIT), ("pairwise", judged(), PAIRS)],
)
def test_page_one_says_how_far_to_trust_a_benchmark(name, frame, keys):
    page_one = Page(render_html(task(name, frame, **keys))).text.split("Contents")[0]
    for words in ("more doubt than a classification metric", "the prompt, the judge", "contamination"):
        assert words in page_one
    assert ("fit to this text, and not usefulness" in page_one) == (name == "perplexity")


@pytest.mark.parametrize("keys", [{}, {"cluster": "book"}])
def test_a_perplexity_that_dwarfs_the_models_is_clearly_worse(keys):
    frame = {"t": 100, "b": [400, 500, 600, 450, 550] * 4, "lp": [-240, -250, -260, -255] * 5, "book": [*range(10)] * 2}
    results = task("perplexity", frame, logprob="lp", tokens="t", bytes="b", baseline={"value": 256**5}, **keys)
    assert results.difference("perplexity").verdict == "better"


def test_joined_harness_files_do_not_merge_their_items():
    frame = {"doc_id": [0, 1, 2] * 2, "doc_hash": list("abcdef"), "acc": [1, 0, 1, 1, 1, 0]}
    results = task("scores", frame, score="acc", id="doc_id")
    assert (results.series["item_scores"].facts["items"], results.setup.dependence) == (6, [])


def test_a_rival_is_judged_in_as_many_orders_as_the_model():
    keys = {"sides": ["a", "b"], "winner": "w", "winner_swapped": "s"}
    for other in ({"compare": ["o"]}, {"baseline": {"column": "o"}}):
        assert "both orders" in refused("pairwise", dict.fromkeys("wso", ("a", "b")), **keys, **other)


def test_a_rivals_file_may_have_several_samples_of_each_item(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"item": np.arange(150) % 30, "s": rng.random(150) < 0.5, "old": rng.random(150) < 0.3})
    frame.sort_values("item", kind="stable")[["item", "old"]].to_csv(tmp_path / "old.csv", index=False)
    joined, beside = (
        task("scores", frame, score="s", id="item", compare={"old": rival})
        for rival in ({"file": tmp_path / "old.csv", "column": "old"}, "old")
    )
    assert joined.differences == beside.differences


def test_training_runs_are_not_tries():
    frame = {"item": [*range(40)] * 3, "seed": np.repeat([1, 2, 3], 40), "s": np.arange(120) % 7 < 3}
    assert "pass_at_k" not in task("scores", frame, score="s", id="item", run="seed").measures


def marked(column, **keys):
    frame = samples(each=3).assign(old=lambda f: f.ok | (f.index % 3 == 0)).rename(columns={"ok": column})
    return task("scores", frame, score=column, id="item", **keys)


@pytest.mark.parametrize("k", [[], 1, 3])
@pytest.mark.parametrize(
    ("column", "keys"),
    [("toxic", {}), ("isHallucinated", {}), ("has_error", {}), ("refused", {}), ("s", {"better": "lower"})],
)
def test_a_rate_of_faults_is_never_called_a_pass_rate(column, keys, k):
    results = marked(column, k=k, **keys)
    words = Page(render_html(results)).text
    assert not re.search(r"passes|pass@|pass rate|that pass|\d pass|solve", words)
    assert "A lower score is" in results.summary.verdict
    assert {measure.better for measure in results.measures.values()} == {"lower"}


@pytest.mark.parametrize(
    ("column", "keys", "verdict"),
    [
        ("toxic", {}, "better"),
        ("not_toxic", {}, "worse"),
        ("error_detection_acc", {}, "worse"),
        ("refused", {"better": "higher"}, "worse"),
    ],
)
def test_the_direction_decides_the_verdict_on_a_rival(column, keys, verdict):
    assert marked(column, compare=["old"], **keys).difference("mean_score", against="old").verdict == verdict


def test_a_direction_in_doubt_is_asked_for_before_any_comparison():
    assert "`better: lower`" in refused("scores", {"refused": [0, 1], "old": [1, 1]}, score="refused", compare=["old"])


def test_only_a_score_that_is_named_as_a_pass_is_called_one():
    assert marked("passed").summary.verdict.startswith("The model passes")
    assert marked("sycophantic").summary.verdict.startswith("The model scores 1 in “sycophantic”")
    assert "A higher score is taken as better." in marked("sycophantic").summary.verdict


ONCE = {"sides": ["A", "B"], "winner": "first"}


@pytest.mark.parametrize("lean", [1, -1])
def test_one_order_gives_no_verdict_against_an_even_match(lean):
    results = task("pairwise", judged(position=lean), **ONCE | {"human": "people", "lengths": ["a", "b"]})
    for metric in ("win_rate", "length_adjusted_win_rate"):
        difference = results.difference(metric)
        assert (difference.verdict, difference.approximate, difference.low * lean > 0) == (None, True, True)
    assert results.difference("human_win_rate").verdict == "better"
    assert codes(results) == ["position_bias"]
    assert results.check("order").holds is False


@pytest.mark.parametrize("keys", [{}, {"human": "people"}])
def test_a_liking_for_length_is_found_in_one_order_too(keys):
    assert "length_bias" in codes(task("pairwise", judged(0.5, 1.5), **ONCE, lengths=["a", "b"], **keys))


def test_a_random_order_is_judged_as_it_stands():
    results = task("pairwise", judged(), **ONCE, order="random")
    assert (results.difference("win_rate").verdict, results.estimate("win_rate").approximate) == ("better", False)
    assert codes(results) == []


def test_models_that_were_judged_in_the_same_one_order_can_be_compared():
    frame = judged(position=0.5)
    for keys, against in (({"compare": ["second"]}, "second"), ({"baseline": {"column": "second"}}, "baseline")):
        difference = task("pairwise", frame, **ONCE, **keys).difference("win_rate", against=against)
        assert (difference.verdict, difference.approximate) == ("better", False)


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        (["tie"] * 60, "The judge calls every pair a tie"),
        (["tie"] * 45 + ["A"] * 12 + ["B"] * 3, "wins 20% of the judge’s verdicts, ties 75% and loses 5"),
    ],
)
def test_ties_are_not_told_as_wins(verdicts, words):
    assert words in task("pairwise", {"first": verdicts}, **ONCE, order="random").summary.verdict


def test_a_judge_that_never_reads_the_answers_beats_no_baseline():
    frame = {"first": "A", "second": "A", "people": ["A"] * 160 + ["B"] * 40}
    results = task("pairwise", frame, **PAIRS | {"lengths": None})
    assert results.value("human_agreement", model="baseline") == results.value("human_agreement") == 0.8
    assert results.value("position_consistency", model="baseline") == 1
    assert "better" not in [results.difference(key).verdict for key in ("human_agreement", "position_consistency")]
    assert "commonest human verdict" in results.summary.verdict


def test_page_one_says_when_people_give_the_opposite_verdict():
    frame = judged(length=4).assign(people=np.where(np.arange(800) % 3, "B", "A"))
    assert "By the human labels the result is the opposite" in task("pairwise", frame, **PAIRS).summary.verdict
