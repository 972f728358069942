"""A suite's figures against references, and what is concluded from them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import codes, numbers, refused, task, width

from evalsheet.results import cited

KEYS = {"score": "s", "benchmark": "b"}


def suite(frame, **keys):
    return task("scores", frame, **KEYS | keys)


def refusal(frame, **keys):
    return refused("scores", frame, **KEYS | keys)


def paired(name, both, ours, theirs, neither):
    """A benchmark with these counts of items that both models, the model, the rival and neither get right."""
    counts = [both, ours, theirs, neither]
    columns = {"s": np.repeat([1, 1, 0, 0], counts), "old": np.repeat([1, 0, 1, 0], counts)}
    return pd.DataFrame({"b": name, "id": range(sum(counts)), **columns})


def three():
    """The model wins by far on two, and loses on the third."""
    return pd.concat([paired("a", 300, 150, 20, 130), paired("b", 40, 40, 2, 18), paired("c", 60, 5, 25, 60)])


def on(results, name, metric="mean_score", **which):
    return results.estimate(metric, slice={"benchmark": name}, **which)


def gap_on(results, name, against="old"):
    return results.difference("mean_score", against=against, slice={"benchmark": name})


def test_two_benchmarks_of_grades_have_welchs_interval_and_test():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"b": ["a"] * 25 + ["b"] * 300, "s": rng.random(325), "old": rng.random(325)})
    results = suite(frame, compare=["old"])
    for record, values in (
        (results.estimate("mean_score"), frame.s),
        (results.difference("mean_score", against="old"), frame.s - frame.old),
    ):
        welch = stats.ttest_ind(values[:25] / 2, -values[25:] / 2, equal_var=False)
        assert record.value == pytest.approx(values.groupby(frame.b).mean().mean())
        assert (record.low, record.high) == pytest.approx(tuple(welch.confidence_interval()))
    assert record.p_value == pytest.approx(welch.pvalue)


def test_pass_rates_have_the_stratified_standard_error_and_flawless_ones_are_not_certain():
    by = three().groupby("b").s
    overall = suite(three(), id="id").estimate("mean_score")
    assert (overall.value, overall.method) == (pytest.approx(by.mean().mean()), "stratified")
    assert width(overall) == pytest.approx(2 * 1.96 * np.sqrt((by.sem() ** 2).sum()) / 3, rel=0.03)
    flawless = suite({"b": ["a"] * 20 + ["b"] * 20, "s": 1}).estimate("mean_score")
    assert flawless.low == pytest.approx(stats.binomtest(40, 40).proportion_ci().low, abs=0.03)


def test_each_benchmark_has_the_figures_of_a_report_on_it_alone():
    frame = three()
    results, alone = (
        suite(frame, id="id", compare=["old"]),
        task("scores", frame[frame.b == "c"], score="s", compare=["old"]),
    )
    assert numbers(results.benchmarks["c"]) == numbers(alone)
    assert not results.setup.dependence, "one id in two benchmarks is two items"


def test_a_loss_is_named_though_the_model_wins_overall():
    results = suite(three(), compare=["old"])
    said = results.summary.comparison[0].text
    assert said.startswith("Better overall. It clearly beats “old”.")
    assert said.endswith("But it falls behind “old” on “c”.")
    (finding,) = results.findings
    assert finding.message == "The model does worse than “old” on “c” (43.3% against 56.7%)."
    assert cited(results, finding.records[0]) == gap_on(results, "c")


def test_verdicts_have_holms_correction_over_every_benchmark_and_rival():
    cells = {"a": (5, 16), "b": (10, 10), "c": (30, 4)}
    frame = pd.concat(paired(name, 40, ours, theirs, 40) for name, (ours, theirs) in cells.items())
    results = suite(frame.assign(twin=frame.s), compare=["old", "twin"])
    exact = {name: stats.binomtest(ours, ours + theirs).pvalue for name, (ours, theirs) in cells.items()}
    assert exact["a"] < 0.05
    assert [gap_on(results, name).p_adjusted for name in "ca"] == pytest.approx([6 * exact["c"], 5 * exact["a"]])
    assert [gap_on(results, name).verdict for name in "ca"] == ["better", "cannot tell"]
    assert "No single benchmark shows a clear loss." in results.summary.verdict


def test_weights_and_tries_count_within_a_benchmark_and_never_between():
    rng = np.random.default_rng(1)
    items = pd.DataFrame({"b": ["a"] * 30 + ["b"] * 90, "id": range(120), "w": rng.gamma(3, 1, 120)})
    items.loc[:29, "w"] *= 100
    frame = items.loc[items.index.repeat(rng.integers(2, 6, 120))]
    frame = frame.assign(s=(rng.random(len(frame)) < 0.2 + 0.4 * (frame.b == "b")).astype(int))
    by_item = frame.groupby(["b", "id"]).agg(s=("s", "mean"), w=("w", "first"), n=("s", "size"))
    by_item["two"] = 1 - stats.hypergeom.pmf(0, by_item.n, (by_item.s * by_item.n).round(), 2)
    results = suite(frame, id="id", weight="w", k=2)
    for metric, column in (("mean_score", "s"), ("pass_at_k", "two")):
        each = [np.average(part[column], weights=part.w) for _, part in by_item.groupby("b")]
        assert [on(results, name, metric).value for name in "ab"] == pytest.approx(each)
        assert results.value(metric) == pytest.approx(np.mean(each))


@pytest.mark.parametrize("key", ["id", "cluster"])
def test_copies_of_an_item_do_not_narrow_the_overall_interval(key):
    frame = three().assign(id=range(850))
    once, copied = suite(frame, compare=["old"]), suite(pd.concat([frame] * 4), compare=["old"], **{key: "id"})
    assert width(copied.estimate("mean_score")) == pytest.approx(width(once.estimate("mean_score")), rel=0.04)
    gaps = [each.difference("mean_score", against="old") for each in (copied, once)]
    assert width(gaps[0]) == pytest.approx(width(gaps[1]), rel=0.04)


def test_a_benchmark_whose_weights_are_all_alike_keeps_its_exact_methods():
    frame = three()
    results = suite(frame.assign(w=np.where(frame.b == "a", 1 + frame.id % 3, 2)), weight="w", compare=["old"])
    assert [on(results, "a").method, on(results, "b").method] == ["bayesian_bootstrap", "wilson"]
    assert gap_on(results, "b").test == "mcnemar"


def test_the_order_of_the_rows_moves_no_figure():
    frame, keys = three().assign(c=np.arange(850) // 3), {"compare": ["old"], "cluster": "c"}
    assert numbers(suite(frame.sample(frac=1, random_state=0), **keys)) == numbers(suite(frame, **keys))


def test_a_group_is_compared_within_benchmarks():
    """Both groups pass 20% of the hard benchmark and 80% of the easy one, but “x” has most of the hard one."""
    cells = [("hard", "x", 80, 320), ("hard", "y", 10, 40), ("easy", "x", 40, 10), ("easy", "y", 320, 80)]
    frame = pd.concat(paired(b, passes, 0, 0, fails).assign(g=g) for b, g, passes, fails in cells)
    assert "subgroup_gap" in codes(task("scores", frame, score="s", groups=["g"]))
    results = suite(frame.assign(kind=frame.b), groups=["g", "b"])
    assert [(gap.slice, gap.value) for gap in results.gaps] == [({"g": "x"}, 0), ({"g": "y"}, 0)]
    whole_benchmarks = suite(frame.assign(kind=frame.b), groups=["kind"])
    assert [gap.value for gap in whole_benchmarks.gaps] == [None, None]
    assert not codes(results) + codes(whole_benchmarks)


def test_a_weak_subject_of_one_benchmark_is_set_against_its_other_subjects():
    parts = [("exam", "law", 90, 110), ("exam", "art", 130, 70), ("tiny", "", 2, 18)]
    frame = pd.concat(paired(b, passes, 0, 0, fails).assign(g=g) for b, g, passes, fails in parts)
    (gap,) = (gap for gap in suite(frame, groups=["g"]).gaps if gap.worse)
    assert (gap.slice, gap.rest.value) == ({"g": "law"}, 0.65)


def test_no_group_nearly_matches_a_benchmark():
    frame = three().assign(g=["x"] * 597 + ["y"] * 253)
    assert not any(gap.slice == {"g": "x"} for gap in suite(frame, groups=["g"]).gaps)


def test_each_benchmark_has_its_own_score_filter_scale_direction_and_chance():
    rows = [
        *({"b": "Quiz", "filter": "none", "acc": i < 15} for i in range(20)),
        *({"b": "sums", "filter": "strict", "em": "C" if i < 4 else "I"} for i in range(20)),
        *({"b": "sums", "filter": "loose", "em": "C" if i < 18 else "I"} for i in range(20)),
        *({"b": "chat", "filter": "none", "stars": 6 + i % 3} for i in range(21)),
        *({"b": "abuse", "filter": "none", "toxic": int(i < 2)} for i in range(20)),
    ]  # fmt: skip
    own = {
        "quiz": {"baseline": 0.25},
        "sums": {"score": "em", "values": {"C": 1, "I": 0}, "where": {"filter": "strict"}},
        "chat": {"score": "stars", "out_of": 10},
        "abuse": "toxic",
    }
    results = suite(rows, score="acc", where={"filter": "none"}, benchmarks=own)
    found = {each.name: on(results, each.name).value for each in results.suite}
    assert found == pytest.approx({"Quiz": 0.75, "sums": 0.2, "chat": 0.7, "abuse": 0.1})
    assert results.value("mean_score") == pytest.approx((0.75 + 0.2 + 0.7) / 3)
    assert "It leaves out “abuse”, where a lower score is better." in results.summary.measure
    assert gap_on(results, "Quiz", "baseline").value == 0.5
    assert results.estimate("mean_score", model="baseline") is None


def test_a_rivals_file_is_filtered_and_joined_by_benchmark(tmp_path):
    frame = three().assign(filter="strict")
    theirs = pd.concat([frame.assign(s=frame.old), frame[frame.b == "b"].assign(s=1, filter="loose")])
    theirs.sample(frac=1, random_state=0).to_csv(tmp_path / "old.csv", index=False)
    keys = {"id": "id", "benchmarks": {"b": {"where": {"filter": "strict"}}}}
    joined = suite(frame, compare={"old": {"file": tmp_path / "old.csv"}}, **keys)
    assert numbers(joined) == numbers(suite(frame, compare=["old"], **keys))


def test_a_rival_that_lacks_items_is_refused_though_each_score_column_has_blanks(tmp_path):
    frame = three().assign(s=lambda f: f.s.where(f.b != "c"), em=lambda f: f.old.where(f.b == "c"))
    frame[:-5].to_csv(tmp_path / "old.csv", index=False)
    keys = {"id": "id", "benchmarks": {"c": "em"}, "compare": {"old": {"file": tmp_path / "old.csv"}}}
    assert "5 rows of 850 have no match" in refusal(frame, missing="drop", **keys)


def test_one_column_may_hold_words_for_one_benchmark_and_numbers_for_another():
    results = suite({"b": ["a"] * 10 + ["b"] * 10, "s": ["True", "False"] * 5 + ["0.2", "0.4"] * 5})
    assert results.value("mean_score") == pytest.approx(0.4)


def test_a_verdict_follows_its_benchmarks_direction():
    results = suite(three(), compare=["old"], benchmarks={"c": {"better": "lower"}})
    assert gap_on(results, "c").verdict == "better"
    assert results.value("mean_score") == pytest.approx((0.75 + 0.8) / 2)


@pytest.mark.parametrize(
    ("factors", "own", "averaged"),
    [
        ((1, 1, 10), {}, "ab"),
        ((5, 4, 5), {}, "abc"),
        ((1, 5, 100), {}, ""),
        ((1, 5, 100), {"b": {"out_of": 5}, "c": {"out_of": 100}}, "abc"),
        ((1, 1, 1), {"a": {"overall": False}}, "bc"),
        ((1, 1, 10), {"a": {"better": "lower"}}, ""),
    ],
)
def test_only_benchmarks_of_one_scale_and_direction_are_averaged(factors, own, averaged):
    frame = three()
    results = suite(frame.assign(s=frame.s * frame.b.map(dict(zip("abc", factors, strict=True)))), benchmarks=own)
    assert "".join(each.name for each in results.suite if each.is_averaged) == averaged
    expected = pytest.approx(np.mean([on(results, name).value for name in averaged])) if averaged else None
    assert results.value("mean_score") == expected
    assert ("not averaged" in results.summary.opening) == (not averaged)


def test_chance_is_averaged_too_and_a_benchmark_that_could_be_guessed_is_named():
    results = suite(three(), baseline={"value": 0.25}, benchmarks={"c": {"baseline": 0.4}})
    assert results.value("mean_score", model="baseline") == pytest.approx(0.3)
    assert [point.text for point in results.summary.comparison[1:]] == [
        "It is not shown to beat chance on “c”.",
        "It does better than a simple rule: chance.",
    ]


def test_gates_are_judged_on_their_own_benchmarks_in_their_own_directions():
    in_each = {"metric": "mean_score", "no_worse_than": "old", "in_each": "b"}
    named = {"rule": "mean_score >= 0.6", "at": {"benchmark": "A"}}
    own = {"c": {"gates": ["mean_score >= 60%"]}}
    gates = suite(three(), compare=["old"], gates=[in_each, named], benchmarks=own).gates
    assert [(gate.status, gate.slice["benchmark"]) for gate in gates] == [("fail", "c"), ("pass", "a"), ("fail", "c")]
    assert gates[0].observed.startswith("2 of 3 benchmarks pass. Worst is “c”.")
    assert suite(three(), compare=["old"], gates=[in_each], benchmarks={"c": {"better": "lower"}}).blocked is False


def test_a_loss_within_the_spread_of_training_runs_is_no_verdict():
    splits = [(0, 60), (35, 25), (10, 50)]
    runs = [paired("c", 100, *split, 100).assign(run=run) for run, split in enumerate(splits)]
    frame = pd.concat([*runs, *(paired("a", 50, 5, 5, 50).assign(run=run) for run in range(3))])
    results = suite(frame, id="id", run="run", compare=["old"])
    assert gap_on(results, "c").verdict == "worse"
    assert "worse_than_rival" not in codes(results)
    assert [each.items for each in results.suite] == [110, 260]


def test_own_measures_weigh_benchmarks_equally_and_may_be_blank_in_some():
    frame = three()
    results = suite(frame.assign(norm=frame.old.where(frame.b != "b")), measures={"norm": "higher"})
    assert results.value("norm") == pytest.approx((320 / 600 + 85 / 150) / 2)
    assert (on(results, "c", "norm").value, on(results, "b", "norm")) == (pytest.approx(85 / 150), None)


def test_the_overall_score_is_not_compared_with_a_report_on_other_benchmarks(tmp_path):
    frame = three()
    suite(frame[frame.b != "b"].assign(s=lambda each: each.s | (each.b == "c"))).write(tmp_path, "json")
    results = suite(frame, previous=tmp_path)
    assert results.previous.not_compared["mean_score"] == "the two reports average different benchmarks"
    assert (gap_on(results, "a", "previous").value, gap_on(results, "c", "previous").verdict) == (0, "worse")


def test_a_lone_benchmark_is_told_as_any_scores_are():
    results = suite(paired("a", 300, 150, 20, 130).rename(columns={"s": "acc"}), score=None, benchmarks={"a": "acc"})
    assert results.summary.opening == "The model fails 25 of every 100 items (likely range 22–29)."
    assert on(results, "a").value == 0.75


EACH = {"rule": "mean_score >= 0.5", "in_each": "benchmark"}
UNLIKE = {"b": {"better": "lower"}, "c": {"overall": False}}


@pytest.mark.parametrize(
    ("change", "keys", "cause"),
    [
        ({}, {"benchmarks": {"d": {"baseline": 0.25}}}, "no row is of the benchmark 'd'"),
        ({}, {"benchmarks": {"a": {"baseline": 25}}}, "a chance lies between 0 and 1"),
        ({}, {"benchmarks": {"a": {"out_of": 0.5}}}, "is outside 0 to 0.5"),
        ({}, {"benchmarks": {"a": {"where": {"old": 7}}}}, "benchmark 'a': no row has '7'"),
        ({}, {"benchmarks": {"a": "s"}, "score": None}, "the benchmark 'b' has no score"),
        ({}, {"benchmarks": {"a": "s"}, "benchmark": None}, "nothing says which rows are of which benchmark"),
        ({}, {"shift": {"column": "b", "reference": "a"}}, "the scored rows are all of 'a'"),
        ({}, {"min_group": 101}, "'b' has 100 rows"),
        ({}, {"gates": [EACH], "benchmarks": UNLIKE}, "the benchmarks differ in direction"),
        ({}, {"gates": [EACH | {"in_each": ["b", "old"]}]}, "both by benchmark and by 'old'"),
        ({}, {"gates": ["mean_score >= 0.5"], "benchmarks": UNLIKE}, "this needs an overall score"),
        ({}, {"groups": ["old"], "benchmarks": UNLIKE}, "this needs an overall score"),
        ({"b": lambda f: f.b.replace("c", "toxicity")}, {}, "'toxicity' could be good or bad"),
        ({"b": lambda f: f.b.where(f.id != 3)}, {}, "the value is blank"),
        ({"old": lambda f: f.old.where(f.b != "c")}, {"compare": ["old"], "missing": "drop"}, "throughout the"),
    ],
)  # fmt: skip
def test_what_cannot_be_settled_is_refused_with_its_cause(change, keys, cause):
    assert cause in refusal(three().reset_index(drop=True).assign(**change), **keys)
