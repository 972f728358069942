"""AlpacaEval's annotations."""

import json

import pandas as pd
import pytest
from logs.made_up import SECRET, refused, report
from support import codes

from evalsheet import load

WEIGHTED = [1.9, 1.6, 1.2, 1.0] * 10


def annotations(path, preferences, model="mine", reference="base", judge="weighted", order=1):
    rows = [
        {
            "instruction": f"{SECRET} {at}",
            "output_1": SECRET * 3,
            "generator_1": reference,
            "dataset": "ab"[at % 2],
            "output_2": SECRET * (1 + at % 5),
            "generator_2": model,
            "annotator": judge,
            "preference": preference,
        }
        for at, preference in enumerate(preferences)
    ]
    path.write_text(json.dumps(rows[::order]))
    return path


def test_fractions_count_as_they_do_in_the_leaderboard(command, tmp_path):
    (tmp_path / "out").mkdir()
    annotations(tmp_path / "out/annotations.json", WEIGHTED)
    (tmp_path / "out/model_outputs.json").write_text(json.dumps([{"instruction": SECRET, "output": SECRET}]))
    (tmp_path / "out/leaderboard.csv").write_text(",win_rate,n_total\nother,50,40\nmine,42.5,40\n")
    assert "for a pairwise task" in command("init", "out").output
    assert command("report", "card.yaml", "--out", "r", "--format", "json").exit_code == 0
    results = load("r")
    assert (results.value("win_rate"), results.estimate("win_rate", slice={"dataset": "a"}).value) == pytest.approx(
        (0.425, 0.55)
    )
    assert (results.settings.sides, results.settings.order) == (("mine", "base"), "random")
    assert results.check("log_agrees").holds
    assert [part.share for part in results.summary.breakdown.parts if part.share] == [0.5, 0.5]
    assert "each counts by how sure it was" in results.summary.verdict


def test_old_ties_and_failed_verdicts(tmp_path):
    results = report(annotations(tmp_path / "a.json", [2, 1.5, 0, 1, 1] * 6 + [None, -1]), task="pairwise")
    assert (results.value("win_rate"), results.value("tie_rate"), results.setup.n) == pytest.approx((0.4, 0.4, 30))
    assert "2 samples in “AlpacaEval” got no score" in results.check("log_complete").detail
    assert "ties 40%" in results.summary.opening


def test_a_judge_that_does_not_shuffle_is_not_said_to(tmp_path):
    assert "position_bias" in codes(
        report(annotations(tmp_path / "a.json", WEIGHTED, judge="lmsys_gpt4"), task="pairwise")
    )


def test_a_rival_is_paired_by_instruction_against_the_same_reference(tmp_path):
    ours, theirs = annotations(tmp_path / "a.json", WEIGHTED), tmp_path / "b.json"
    keys = {"task": "pairwise", "compare": {"old": {"file": theirs}}}
    annotations(theirs, [max(each - 0.1, 1) for each in WEIGHTED], "old", judge="another", order=-1)
    results = report(ours, **keys)
    difference = results.difference("win_rate", against="old")
    assert (difference.value, difference.verdict) == (pytest.approx(0.075), "better")
    assert "the judge for “old”" in results.check("same_setup").detail
    annotations(theirs, WEIGHTED, "old", reference="weak")
    assert "the rival was judged against 'weak'" in refused(ours, **keys)


def test_any_table_may_hold_fractional_verdicts():
    keys = {"task": "pairwise", "sides": ["new", "old"], "winner": "ab", "winner_swapped": "ba", "fractional": True}
    frame = pd.DataFrame({"ab": [0.9, 0.6] * 15, "ba": [0.7, 0.2] * 15})
    results = report(frame, **keys)
    assert (results.value("win_rate"), results.value("position_consistency")) == pytest.approx((0.6, 0.5))
    assert "is outside 0 to 1" in refused(frame + 1, **keys)
    assert "`winner` is missing" in refused(frame, task="pairwise")
