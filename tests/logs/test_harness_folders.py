"""lm-evaluation-harness's output folders."""

import gzip
import json
from pathlib import Path

import pytest
from logs.made_up import LATER, SECRET, STAMP, editing, harness, not_assessed, refused, report, right, sample, score
from support import codes

from benchmarks.logs import suite
from evalsheet import evaluate, load

TWO_FILTERS = {"exact_match,strict": right(4), "exact_match,loose": right(12)}


def samples_of(results, task):
    return results.with_name(f"samples_{task}_{STAMP}.jsonl")


def with_group(path, name, tasks, figure):
    with editing(path) as results:
        results["group_subtasks"][name] = tasks
        results["results"][name] = {"acc,none": figure} if figure else {"alias": name}


def test_init_then_report_is_the_whole_job_and_it_verifies(command):
    harness("out", {"arc": right(15), "gsm8k": {"exact_match,none": right(10, 40)}})
    assert "for a scores task" in command("init", "out").output
    assert command("report", "card.yaml", "--out", "r", "--format", "json,md,hf,xlsx").exit_code == 0
    results = load("r")
    assert (results.settings.name, results.value("mean_score")) == ("lab/new", pytest.approx(0.5))
    assert (score(results, "arc").n, score(results, "gsm8k").value) == (20, 0.25)
    assert [results.check(key).holds for key in ("log_complete", "log_agrees")] == [True, True]
    assert not any(SECRET.encode() in path.read_bytes() for path in Path("r").iterdir())
    assert command("verify", "r", "--inputs", "card.yaml").exit_code == 0


def test_the_completed_card_gives_the_same_report(tmp_path):
    harness(tmp_path, {"arc": right(15), "gsm8k": TWO_FILTERS})
    harness(tmp_path, {"arc": right(9), "gsm8k": TWO_FILTERS}, "lab/old")
    first = report(tmp_path, where={"filter": "loose"}, systems={"column": "model", "ours": "new"})
    again = evaluate(first.card, tmp_path)
    assert (again.estimates, again.card) == (first.estimates, first.card)
    assert first.settings.model.version == "lab/new"
    assert score(first, "arc", "lab/old").value == 0.45


def test_several_models_are_never_pooled(tmp_path, command):
    for model, number in (("/home/ann/run1/final", 15), ("/home/ann/run2/final", 5)):
        harness("out", {"arc": right(number)}, model)
    assert "several models, 'run1/final', 'run2/final'" in refused("out")
    assert "`systems` is still to be chosen" in command("init", "out").output
    results = report("out", where={"model": "run2/final"})
    assert results.value("mean_score") == 0.25
    assert "ann" not in results.model_dump_json().replace("cannot", "")


def test_a_filter_is_chosen_only_where_there_are_several(command):
    harness("out", {"arc": right(15), "gsm8k": TWO_FILTERS})
    assert "`where: {filter: strict}`" in refused("out")
    assert "{filter: strict}', '{filter: loose}" in command("init", "out").output
    for keys in ({"where": {"filter": "loose"}}, {"benchmarks": {"GSM8K": {"where": {"filter": "loose"}}}}):
        results = report("out", **keys)
        assert (score(results, "arc").value, score(results, "gsm8k").value) == (0.75, 0.6)
        assert [own.where for own in results.settings.benchmarks.values()] == [{}, {"filter": ["loose"]}]
    assert report("out", where={"benchmark": "arc"}).value("mean_score") == 0.75


def test_older_samples_take_their_filters_names_from_the_results(tmp_path):
    def unnamed(*arguments):
        return {key: value for key, value in sample(*arguments).items() if key not in ("filter", "metrics")}

    harness(tmp_path, {"gsm8k": TWO_FILTERS}, sample=unnamed)
    assert report(tmp_path, where={"filter": "loose"}).value("mean_score") == 0.6


def test_the_cards_score_is_used_wherever_there_is_one(tmp_path):
    harness(tmp_path, {"arc": {"acc,none": right(5), "acc_norm,none": right(8)}, "boolq": right(16)})
    assert "“acc_norm”" in not_assessed(report(tmp_path))["The logs’ other scores"]
    results = report(tmp_path, score="acc_norm")
    assert (score(results, "arc").value, score(results, "boolq").value) == (0.4, 0.8)
    assert "Did you mean 'acc_norm'?" in refused(tmp_path, score="acc_nrom")
    assert "'boolq' has no score 'acc_norm'" in refused(tmp_path, benchmarks={"boolq": {"score": "acc_norm"}})
    assert "no benchmark 'ark'" in refused(tmp_path, benchmarks={"ark": {"score": "acc"}})


def test_metrics_that_are_no_mean_are_named_and_never_averaged(tmp_path):
    tasks = {"lambada": {"perplexity,none": [-2.0] * 20, "acc,none": right(7)}, "wmt": {"bleu,none": [[1, 2]] * 20}}
    with editing(harness(tmp_path, tasks | {"code": {"pass@1,none": right(3)}})) as results:
        results["configs"]["lambada"]["metric_list"][0]["aggregation"] = "perplexity"
        results["configs"]["code"]["metric_list"][0]["aggregation"] = "def average(values): ..."
        results["higher_is_better"]["code"]["pass@1"] = False
    results = report(tmp_path)
    assert {name: (own.score, own.better) for name, own in results.settings.benchmarks.items()} == {
        "lambada": ("acc", "higher"),
        "code": ("pass@1", "lower"),
    }
    skipped = not_assessed(results)
    assert "“perplexity” in “lambada” and “bleu” in “wmt”" in skipped["Metrics that are no mean over items"]
    assert "“wmt”" in skipped["Benchmarks that are left out"]
    assert "no metric that is a mean over items, only 'bleu'" in refused(tmp_path, where={"benchmark": "wmt"})


@pytest.mark.parametrize("figure", [28 / 60, (0.9 + 0.25) / 2], ids=["by items", "by tasks"])
def test_a_group_is_one_benchmark_with_the_logs_own_figure(tmp_path, figure):
    path = harness(tmp_path, {"mmlu_art": right(18), "mmlu_law": right(10, 40), "arc": right(2)})
    with_group(path, "mmlu", ["mmlu_art", "mmlu_law"], figure)
    with_group(path, "leaderboard", ["mmlu", "arc"], None)
    results = report(tmp_path, groups=["task"])
    assert score(results, "mmlu").value == pytest.approx(figure)
    assert results.value("mean_score") == pytest.approx((figure + 0.1) / 2)
    assert results.estimate("mean_score", slice={"task": "mmlu_art"}).value == pytest.approx(0.9)
    assert report(tmp_path, benchmark="task").value("mean_score") == pytest.approx((0.9 + 0.25 + 0.1) / 3)


def test_the_fullest_run_is_used_and_then_the_latest(tmp_path):
    harness(tmp_path, {"arc": right(15), "boolq": right(20)})
    harness(tmp_path, {"arc": right(5, 5), "boolq": right(10)}, stamp=LATER)
    results = report(tmp_path)
    assert (score(results, "arc").value, score(results, "boolq").value) == (0.75, 0.5)
    assert "several runs of “arc” and “boolq”" in " ".join(results.setup.notes)


def test_runs_with_other_settings_must_be_chosen_among(tmp_path):
    harness(tmp_path, {"arc": right(15), "boolq": right(4)})
    with editing(harness(tmp_path, {"arc": right(10)}, stamp=LATER)) as results:
        results["n-shot"]["arc"] = 0
        results["config"]["model_args"] += f",api_key={SECRET}"
    assert "differ in the number of examples in the prompt and model arguments" in refused(tmp_path)
    results = report(tmp_path, where={"log": LATER})
    assert (score(results, "arc").value, score(results, "boolq").value) == (0.5, 0.2)
    assert "there is no log '2020'" in refused(tmp_path, where={"log": "2020"})


def test_runs_on_separate_items_are_joined(tmp_path):
    harness(tmp_path, {"arc": right(20)})
    harness(tmp_path, {"arc": right(0)}, stamp=LATER, sample=lambda task, item, *rest: sample(task, item + 20, *rest))
    results = report(tmp_path)
    assert (results.value("mean_score"), results.setup.n, results.check("log_agrees").holds) == (0.5, 40, True)


def test_a_limit_missing_samples_and_another_figure_are_each_said(tmp_path):
    with editing(path := harness(tmp_path, {"arc": right(15), "boolq": right(4), "piqa": right(1, 5)})) as results:
        results["n-samples"]["arc"]["original"] = 1172
        results["results"]["arc"]["acc,none"] = 0.7503
    samples_of(path, "boolq").unlink()
    said = {finding.code: finding.message for finding in report(tmp_path).findings}
    assert (
        "only 20 of the 1,172 items in “arc” were run; there are no scored samples of “boolq”" in said["log_incomplete"]
    )
    assert "“arc” (0.75 here, and 0.7503 in the log)" in said["log_disagrees"]
    assert "'boolq' has gates" in refused(tmp_path, benchmarks={"boolq": {"gates": "mean_score >= 0.5"}})
    assert "there are no scored samples of 'arc', 'boolq', 'piqa'" in refused(path)


def test_a_rival_is_paired_on_the_models_items_even_if_shuffled(tmp_path):
    def reversed_order(task, item, *rest):
        return sample(task, 29 - item, *rest) | {"doc_id": item}

    harness(tmp_path / "new", {"arc": right(15)})
    with editing(harness(tmp_path / "old", {"arc": right(15, 30)[::-1]}, sample=reversed_order)) as results:
        results["n-shot"]["arc"] = 0
    results = report(tmp_path / "new", compare={"old": {"file": tmp_path / "old"}})
    assert (
        results.estimate("mean_score", model="old").value,
        results.difference("mean_score", against="old").value,
    ) == (
        0.75,
        0,
    )
    assert "other_setup" in codes(results)
    assert "number of examples in the prompt for “old” in “arc”" in results.check("same_setup").detail


def test_a_rival_on_other_tasks_items_or_questions_stops_the_run(tmp_path):
    ours, compare = tmp_path / "new", {"old": {"file": tmp_path / "old"}}
    harness(ours, {"arc": right(15), "boolq": right(4)})
    harness(tmp_path / "old", {"arc": right(6, 12)})
    assert "no samples of 'boolq'" in (message := refused(ours, compare=compare))
    assert "`where: {benchmark: [arc]}`" in message
    keys = {"compare": compare, "where": {"benchmark": "arc"}}
    assert "no score for 8 of the model's 20 items in 'arc'" in refused(ours, **keys)
    results = report(ours, missing="drop", **keys)
    assert (results.setup.n, results.value("mean_score"), "rows_dropped" in codes(results)) == (12, 1, True)
    harness(tmp_path / "old", {"arc": right(6)}, sample=lambda _, *rest: sample("another version", *rest))
    assert "for 20 of the model's 20 items in 'arc', the rival was set another question" in refused(ours, **keys)


def test_a_documents_labels_make_groups_and_its_text_never_does(tmp_path):
    harness(tmp_path, {"arc": [1.0, 0.0] * 20})
    assert report(tmp_path, groups=["doc.subject"]).estimate("mean_score", slice={"doc.subject": "a"}).value == 1
    assert "passages of text" in refused(tmp_path, where={"doc.question": "x"})
    assert "there is no column 'arguments.gen_args_0.arg_0'" in refused(tmp_path, groups=["arguments.gen_args_0.arg_0"])


def test_text_that_looks_like_a_lines_end_is_not_taken_for_it(tmp_path):
    def tricky(*arguments):
        return sample(*arguments) | {"filtered_resps": ['], "filter": "none", "acc": 1}\u2028'], "more": {"a": []}}

    def nested(*arguments):
        return sample(*arguments) | {"more": {"a": [], "filter": "x", "acc": 1}}

    for each in (tricky, nested):
        harness(tmp_path, {"arc": right(5)}, sample=each)
        assert report(tmp_path).value("mean_score") == 0.25


@pytest.mark.parametrize(
    "resave",
    [
        lambda path, text: path.write_text(text.replace("\n", "\r\n") + "\r\n", "utf-8-sig"),
        lambda path, text: path.write_text(
            "\n".join(json.dumps(json.loads(x), sort_keys=True) for x in text.splitlines())
        ),
        lambda path, text: path.write_text(text.replace("\n", "\r")),
        lambda path, text: path.rename(f"{path}.gz").write_bytes(gzip.compress(text.encode())),
    ],
)
def test_samples_that_were_saved_again_give_the_same_score(tmp_path, resave):
    path = samples_of(harness(tmp_path, {"arc": right(5)}), "arc")
    resave(path, path.read_text())
    assert report(tmp_path).value("mean_score") == 0.25


def test_damaged_files_are_refused_without_their_text(tmp_path):
    path = samples_of(results := harness(tmp_path, {"arc": right(5)}), "arc")
    text = path.read_text()
    path.write_text(text[:-400])
    assert "line 20: this sample is cut short" in refused(tmp_path)
    path.write_text(text.replace("\n", "", 1))
    assert "line 1: this sample is cut short" in refused(tmp_path)
    path.write_text(text * 2)
    assert "an item is on several lines" in refused(tmp_path)
    results.write_text(results.read_text()[:-9])
    assert "not a whole log as lm-evaluation-harness writes one" in refused(tmp_path)


def test_one_file_of_samples_is_a_log_or_a_table(tmp_path):
    path = samples_of(harness(tmp_path, {"arc": right(5)}), "arc")
    as_log, as_table = report(path), report(path, score="acc", id="doc_id")
    assert score(as_log, "arc").value == as_table.value("mean_score") == 0.25
    assert (as_log.check("log_agrees").status, as_table.check("log_agrees")) == ("unknown", None)
    assert "cannot be matched without an id" in refused(path, score="acc", compare={"old": {"file": path}})


def test_the_benchmarks_job_runs(tmp_path):
    assert len(evaluate(suite(tmp_path, items=12, benchmarks=2, models=3)).setup.rivals) == 2
