"""The logs of lm-evaluation-harness."""

import json

import numpy as np
import pytest
from support import refusal, task

from evalsheet import evaluate
from evalsheet.documents.html import render_html
from evalsheet.tasks.scores.series import ItemScores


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


def test_joined_harness_files_do_not_merge_their_items():
    frame = {"doc_id": [0, 1, 2] * 2, "doc_hash": list("abcdef"), "acc": [1, 0, 1, 1, 1, 0]}
    results = task("scores", frame, score="acc", id="doc_id")
    assert (ItemScores.of(results).items, results.setup.dependence) == (6, [])


def log(name="sums", items=40, right=10, prompt="Q: ", answer="", **fields):
    """One task's lines under one filter, as lm-evaluation-harness writes them."""
    return [
        {
            "doc_id": n,
            "doc": {"question": f"SECRET {name} {n}"},
            "arguments": {"gen_args_0": {"arg_0": f"SECRET {prompt}{name} {n}"}},
            "resps": [[f"SECRET {answer}{n}"]],
            "filtered_resps": [f"SECRET {answer}{n < right}"],
            "doc_hash": f"{name}-{n}",
            "prompt_hash": f"{prompt}{name}-{n}",
            "acc": float(n < right),
        }
        | fields
        for n in range(items)
    ]


@pytest.fixture
def saved(tmp_path):
    def save(lines, name="new", without=()):
        path = tmp_path / f"{name}.jsonl"
        kept = ({key: value for key, value in line.items() if key not in without} for line in lines)
        path.write_text("".join(json.dumps(line) + "\n" for line in kept))
        return {"name": "Test", "task": "scores", "score": "acc", "id": "doc_id", "predictions": path}

    return save


HASHES = ("doc_hash", "prompt_hash")


@pytest.mark.parametrize("without", [(), HASHES])
def test_tasks_that_were_joined_under_different_filters_are_read(saved, without):
    results = evaluate(saved(log(filter="strict-match") + log("law", right=30, filter="none"), without=without))
    assert (results.value("mean_score"), results.setup.n, results.setup.dependence) == (0.5, 80, [])
    assert "SECRET" not in results.to_json().decode() + render_html(results)


def test_the_choice_of_filter_that_is_offered_keeps_every_task(saved):
    card = saved(log(filter="strict") + log(right=20, filter="loose") + log("law", right=30, filter="none"))
    for keys in ({}, {"groups": ["filter"]}, {"where": {"filter": ["strict", "loose", "none"]}}):
        assert "where: {filter: [strict, none]}" in refusal(card | keys)
    assert evaluate(card | {"where": {"filter": ["strict", "none"]}}).value("mean_score") == 0.5


@pytest.mark.parametrize("keys", [{}, {"id": None}, {"id": "doc_hash"}, {"k": 2}])
def test_unnamed_filters_are_never_averaged(saved, keys):
    assert "where: {filter: 1}" in refusal(saved(log() + log(right=30)) | keys)


@pytest.mark.parametrize("without", [(), HASHES, ("resps", "filtered_resps")])
def test_an_unnamed_filter_is_chosen_by_its_number_in_each_file(saved, without):
    old = saved(log(right=4) + log(right=8) + log("law", right=0), "old", without)["predictions"]
    card = saved(log() + log(right=30) + log("law"), without=without) | {"compare": {"old": {"file": old}}}
    assert "filter" in refusal(card)
    for number, means in ((1, (0.25, 0.05)), (2, (0.5, 0.1))):
        results = evaluate(card | {"where": {"filter": number}})
        assert (results.value("mean_score"), results.value("mean_score", model="old")) == means


def test_a_harness_run_again_with_new_answers_gives_tries(saved):
    results = evaluate(saved(log() + log(right=30, answer="again")))
    assert results.value("pass_at_k", at={"k": 2}) == 0.75


@pytest.mark.parametrize(("id", "without"), [("doc_id", ()), ("doc_hash", ()), ("doc_id", HASHES)])
def test_one_question_under_two_prompts_is_one_cluster_and_no_try(saved, id, without):
    results = evaluate(saved(log() + log(right=30, prompt="Think: "), without=without) | {"id": id})
    assert (results.value("mean_score"), results.setup.dependence[0].units) == (0.5, 40)
    assert "pass_at_k" not in results.measures
    assert "several prompts" in results.summary.rows
    assert "SECRET" not in results.to_json().decode()


@pytest.mark.parametrize(
    ("ours", "theirs", "without", "column"),
    [
        (log(), log("law"), (), "doc_hash"),
        (log(), log("law"), HASHES, "doc.question"),
        (log() + log("art"), log() + log("law"), (), "doc_hash"),
    ],
)
def test_a_rival_on_other_questions_stops_the_run(saved, ours, theirs, without, column):
    rival = {"file": saved(theirs, "old", without)["predictions"]}
    assert repr(column) in refusal(saved(ours, without=without) | {"compare": {"old": rival}})


def test_a_rival_may_have_its_own_prompts_and_order_of_tasks(saved):
    rival = {"file": saved(log("law", right=30, prompt="<s>") + log(prompt="<s>"), "old")["predictions"]}
    results = evaluate(saved(log() + log("law", right=30)) | {"compare": {"old": rival}})
    assert results.series_of("agreement", "old").facts == {"both_wrong": 40, "broken": 0, "fixed": 0, "both_right": 40}
    assert results.check("same_rows").status == "checked"
