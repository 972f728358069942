"""Inspect's logs."""

import zipfile

import pytest
from logs.made_up import SECRET, inspect_log, not_assessed, refused, report, result, save, score
from support import codes, width

from evalsheet import load

GRADES = "CCCCCCPPINCCCCCCPPIN"


@pytest.mark.parametrize(("name", "method"), [("a.json", None), ("a.eval", 0), ("a.eval", 8), ("a.eval", 93)])
def test_each_form_gives_the_logs_own_figure(tmp_path, name, method):
    results = report(save(tmp_path / name, inspect_log([GRADES]), method), groups=["metadata.level"])
    assert (score(results, "quiz").value, results.check("log_agrees").holds) == (pytest.approx(0.7), True)
    assert results.estimate("mean_score", slice={"metadata.level": "a"}).value == pytest.approx(0.7)


def test_init_reads_a_folder_in_which_a_failed_run_was_tried_again(command, tmp_path):
    save(tmp_path / "logs/1.eval", inspect_log([GRADES]))
    save(tmp_path / "logs/2.eval", inspect_log(["I" * 12], "lab/maths", status="error"))
    save(tmp_path / "logs/3.json", inspect_log(["CI" * 10], "lab/maths"))
    (tmp_path / "logs/logs.json").write_text('{"1.eval": {"version": 2, "eval": {}}}')
    command("init", "logs")
    assert command("report", "card.yaml", "--out", "r", "--format", "json").exit_code == 0
    results = load("r")
    assert (results.settings.name, results.value("mean_score")) == ("mock/new", pytest.approx(0.6))
    assert results.check("log_complete").holds


def test_epochs_are_tries_at_one_item(tmp_path):
    once, thrice = (report(save(tmp_path / "a.eval", inspect_log(["CI" * 15] * epochs))) for epochs in (1, 3))
    assert width(thrice.estimate("mean_score")) == pytest.approx(width(once.estimate("mean_score")), rel=0.15)
    assert thrice.estimate("pass_at_k", at={"k": 3}).value == pytest.approx(0.5)


def test_a_rival_with_other_epochs_is_paired_on_each_items_mean(tmp_path):
    ours = save(tmp_path / "new.eval", inspect_log(["C" * 20, "CI" * 10]))
    for epochs in (["CIII" * 5], ["CIII" * 5] * 3, ["CIII" * 5, " III" * 5]):
        results = report(ours, compare={"old": {"file": save(tmp_path / "old.json", inspect_log(epochs))}})
        assert (results.setup.n, results.difference("mean_score", against="old").value) == (20, 0.5)


def test_another_reducer_is_taken_from_the_log(tmp_path):
    reduced = [{"sample_id": item + 1, "value": "C" if item < 15 else "I"} for item in range(20)]
    log = inspect_log(
        ["C" * 15 + "I" * 5, "I" * 20], reductions=[{"scorer": "match", "reducer": "max", "samples": reduced}]
    )
    log["results"]["scores"].insert(0, result("match", reducer="max", accuracy=0.75))
    results = report(path := save(tmp_path / "a.eval", log))
    assert (results.settings.score, results.value("mean_score"), results.setup.n) == ("match/max", 0.75, 20)
    assert report(path, score="match").value("mean_score") == 0.375


def test_several_scorers_and_the_keys_of_one(tmp_path):
    log = inspect_log([GRADES])
    for at, sample in enumerate(log["samples"]):
        sample["scores"] |= {"rubric": {"value": {"clear": at / 20, "safe": "yes"}}, "echo": {"value": SECRET}}
    log["results"]["scores"][:0] = [result("echo", macro_f1=0.3)]
    log["results"]["scores"] += [result("clear", "rubric", mean=0.475), result("safe", "rubric", worst=0.9)]
    results = report(path := save(tmp_path / "a.eval", log), measures={"clear": {"better": "higher"}})
    assert (results.value("mean_score"), results.value("clear")) == pytest.approx((0.7, 0.475))
    assert (
        "“macro_f1 of echo” in “quiz” and “worst of safe”"
        in not_assessed(results)["Metrics that are no mean over items"]
    )
    assert report(path, score="safe").value("mean_score") == 1
    assert "no benchmark has a score 'echo'" in refused(path, score="echo")
    log["results"]["headline"] = {"scorer": "rubric", "score": "clear"}
    assert report(save(path, log)).settings.score == "clear"


def test_errors_and_an_early_end_are_said(tmp_path):
    results = report(save(tmp_path / "a.eval", inspect_log(["C" * 12 + "I" * 6 + "  "], status="cancelled")))
    assert (results.setup.n, results.check("log_agrees").holds, "log_incomplete" in codes(results)) == (18, True, True)
    assert "“quiz” was cancelled; 2 samples in “quiz” got no score" in results.check("log_complete").detail
    results = report(save(tmp_path / "a.eval", inspect_log([GRADES], status="started")))
    assert (results.value("mean_score"), results.check("log_agrees").status) == (pytest.approx(0.7), "unknown")
    assert "had not finished" in results.check("log_complete").detail


def test_a_task_that_failed_at_once_is_missed(tmp_path):
    save(tmp_path / "a.eval", inspect_log([GRADES]))
    failed = inspect_log(["C"], "lab/maths", status="error", results=None)
    failed["samples"][0]["scores"] = None
    save(tmp_path / "b.eval", failed)
    assert "there are no scored samples of “maths”" in report(tmp_path).check("log_complete").detail


def test_the_tasks_own_clusters_widen_the_interval(tmp_path):
    log = inspect_log(["CCII" * 15])
    plain = report(save(tmp_path / "a.eval", log))
    log["results"]["scores"][0]["metrics"]["stderr"]["params"] = {"cluster": "topic"}
    clustered = report(save(tmp_path / "a.eval", log))
    assert width(clustered.estimate("mean_score")) > 1.3 * width(plain.estimate("mean_score"))


def test_a_summarys_shortened_question_is_still_the_same_one(tmp_path):
    ours, theirs = inspect_log([GRADES]), inspect_log([GRADES])
    for one, other in zip(ours["samples"], theirs["samples"], strict=True):
        text = one["input"] * 900
        parts = [{"type": "text", "text": "(Image)"}, {"type": "text", "text": text[:5120] + "..."}]
        one["input"] = [{"role": "user", "content": parts}]
        other["input"] = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": text}]}]
    path, compare = save(tmp_path / "a.eval", ours), {"old": {"file": save(tmp_path / "b.json", theirs)}}
    assert report(path, compare=compare).difference("mean_score", against="old").value == 0
    theirs["samples"][0]["input"] = "Another"
    save(tmp_path / "b.json", theirs)
    assert "for 1 of the model's 20 items in 'quiz', the rival was set another" in refused(path, compare=compare)


def test_damaged_empty_and_swollen_logs_are_refused(tmp_path, monkeypatch):
    data = save(path := tmp_path / "a.eval", inspect_log([GRADES]), 93).read_bytes()
    at = zipfile.ZipFile(path).getinfo("summaries.json").header_offset + 90
    for damaged in (data[:-50], data[:at] + b"???" + data[at + 3 :], SECRET.encode()):
        path.write_bytes(damaged)
        assert "not a whole log as Inspect writes one" in refused(path)
    assert "there are no scored samples of 'quiz'" in refused(save(path, inspect_log([GRADES], samples=[])))
    assert "cannot be read" in refused(tmp_path / "absent.eval")
    monkeypatch.setattr("evalsheet.logs.archive.FREELY_UNPACKED", 1000)
    assert "unpacks to over" in refused(save(path, inspect_log([GRADES], plan={"name": "a" * 10**7})))


def test_a_card_that_names_a_path_reads_the_samples_as_a_table(tmp_path):
    keys = {"score": "scores.match.value", "id": "id", "values": {"C": 1, "P": 0, "I": 0, "N": 0}}
    assert report(save(tmp_path / "a.json", inspect_log([GRADES])), **keys).value("mean_score") == pytest.approx(0.6)
