"""What the documents show of a suite, and what `init` makes of one."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted, undrawn_html
from huggingface_hub import ModelCard
from support import ROOT, Page, task

from evalsheet import evaluate
from evalsheet.documents.hub import render_hub_card
from evalsheet.report.finishing import evened
from evalsheet.report.sections.front import front_page
from evalsheet.tasks.loading import load_card
from evalsheet.tasks.scores.suite.lines import lines_of
from evalsheet.tasks.scores.suite.sections import ADDITIONS, benchmarks
from evalsheet.tasks.scores.suite.tables import gaps_table

EXAMPLE = ROOT / "examples/benchmark-suite"


@pytest.fixture(scope="module")
def example():
    return evaluate(EXAMPLE / "card.yaml")


@pytest.fixture(scope="module")
def means():
    means = pd.read_csv(EXAMPLE / "predictions.csv").groupby("benchmark")[["score", "version_2", "competitor"]].mean()
    means.loc["Chat"] /= 10
    return means


def page_ones_table(results):
    table = front_page(results, 10, ADDITIONS).evidence
    return {row.cells[0].text: row.cells[1:] for row in table.rows}, " ".join(table.notes)


def test_page_one_has_every_benchmark_by_every_model(example, means):
    rows, _ = page_ones_table(example)
    assert list(rows) == ["Overall", *means.index]
    for name, values in means.iterrows():
        assert [cell.text for cell in rows[name]] == [f"{100 * value:.1f}%" for value in values]
    assert rows["Coding"][1].detail == "model 13.3 worse"
    assert [cell.detail for cell in rows["Red teaming"][1:]] == ["no clear gap", "model 15.3 better"]


def test_a_long_suite_keeps_its_losses_on_page_one():
    frame = pd.DataFrame({"b": np.repeat([f"task {i}" for i in range(40)], 30), "s": np.tile([1, 0, 0], 400)})
    rows, notes = page_ones_table(
        task("scores", frame.assign(old=frame.s | (frame.b == "task 37")), score="s", benchmark="b", compare=["old"])
    )
    assert rows["task 37"][1].detail == "model 66.7 worse"
    assert f"Not shown here: {41 - len(rows)} more benchmarks, none with a clear loss." in notes


def test_the_charts_plot_each_score_and_each_gap(example, means):
    scores, gains = plotted(benchmarks, example).values()
    assert scores.line("Model")[0] == pytest.approx(list(means.score))
    assert scores.line("competitor")[0] == pytest.approx(list(means.competitor))
    assert list(means.index[np.isfinite(scores.line("Chance")[0])]) == ["Knowledge", "Science"]
    for panel, rival in zip(gains.panels, ["version_2", "competitor"], strict=True):
        assert [x for (x,), _ in panel.lines[:-1]] == pytest.approx(list(100 * (means.score - means[rival])))
    coding = example.difference("mean_score", against="version 2", slice={"benchmark": "Coding"})
    assert [x for x, _ in gains.segments[1]] == pytest.approx([100 * coding.low, 100 * coding.high])


def test_the_hub_card_lists_each_benchmark(example, means):
    card = ModelCard(render_hub_card(example))
    found = {
        each.dataset_name: each.metric_value for each in card.data.eval_results if each.metric_type == "mean_score"
    }
    overall = {"eight made-up benchmarks": means.score.drop("Red teaming").mean()}
    assert found == pytest.approx(overall | means.score.to_dict())
    assert all(f"| {name}" in card.text for name in means.index)


def table(**columns):
    frame = pd.DataFrame({"dataset": np.repeat(["quiz", "exam", "sums"], 30), "item_id": np.tile(range(30), 3)})
    return frame.assign(acc=np.arange(90) % 2).assign(**columns)


def test_init_finds_the_benchmarks_and_each_ones_score(command):
    frame = table(acc=lambda f: f.acc.where(f.dataset != "sums"))
    frame.assign(exact_match=np.where(frame.dataset == "sums", frame.item_id < 6, np.nan)).to_csv("p.csv", index=False)
    assert command("init", "p.csv").exit_code == 0
    card = load_card("card.yaml")[0]
    assert (card.benchmark, card.score, card.benchmarks["sums"].score) == ("dataset", "acc", "exact_match")
    assert not card.groups
    assert evaluate("card.yaml").value("mean_score") == pytest.approx(0.4)


def test_init_asks_which_filter_only_of_the_benchmark_that_has_two(command, tmp_path):
    frame = table(filter=lambda f: np.where(f.dataset == "sums", "strict", "none"))
    pd.concat([frame, frame[frame.dataset == "sums"].assign(filter="loose")]).to_csv("p.csv", index=False)
    command("init", "p.csv")
    text = (tmp_path / "card.yaml").read_text()
    assert "[{sums: {where: {filter: strict}}}, {sums: {where: {filter: loose}}}]" in text
    assert "\nwhere:" not in text


def test_a_verdict_beside_a_rivals_score_says_whose_it_is(example):
    table = evened(example, gaps_table(example, lines_of(example), ""))
    rows = {row.cells[0].text: row.cells[2] for row in table.rows}
    assert (rows["Coding"].text, rows["Coding"].tag) == ("62.0%", "model worse")
    assert rows["Coding"].detail == "−13.3 (−19.6 to −6.7)"
    assert (rows["Chat"].tag, rows["Science"].tag) == ("model better", "")


def test_the_overall_score_says_how_many_rows_it_rests_on(example):
    assert "rests on 3,200 of the 3,600 rows" in Page(undrawn_html(example)).text
