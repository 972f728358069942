"""Weak spots in whole reports."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import log_loss, roc_auc_score
from support import BINARY, REGRESSION, Page, binary, codes, numbers, refusal, scored, task

from evalsheet import evaluate
from evalsheet.documents.html import render_html
from evalsheet.documents.workbook import render_workbook
from evalsheet.exploring.ground import lay_ground
from evalsheet.pipeline import prepare
from evalsheet.report.sections.weak_spots import weak_spots
from evalsheet.results import cited
from evalsheet.tasks.loading import load_card
from simulations.weak_spots import WORLDS, rows_of, search

ROWS = 2000
KEYS = {"explore": ["Age", "town"], "groups": ["g"], "compare": ["old"], "gates": ["brier <= 0.3"], "unit": "loans"}


def loans(rows=ROWS):
    """The odds are 20 times too low for those of 60 or more in the town `<North>`."""
    rng = np.random.default_rng(1)
    frame = scored(rows, decimals=6).assign(
        age=rng.choice([30, 45, 60, 75], rows), town=rng.choice(["<North>", "South", "East"], rows)
    )
    return frame.assign(p=expit(logit(frame.p) - 3 * ((frame.age >= 60) & (frame.town == "<North>"))))


def searched(card, frame):
    ground = lay_ground(*prepare(*load_card(card | {"explore": "all"}), frame))
    return [feature.column for feature in ground.features]


@pytest.fixture(scope="module")
def results():
    return binary(loans(), **KEYS)


def test_a_spot_is_stored_described_and_cited(results):
    (spot,) = results.weak_spots
    assert spot.model_dump()["conditions"] == [
        {"column": "Age", "at_least": 60, "below": None},
        {"column": "town", "values": ["<North>"]},
    ]
    assert (spot.fault, spot.share) == ("too low", spot.n / (ROWS / 2))
    finding = next(each for each in results.findings if each.code == "weak_spot")
    assert (finding.severity, cited(results, finding.records[0])) == ("warning", spot)
    assert f"expects the event in {100 * spot.expected:.0f} of every 100 loans" in finding.message
    assert "It has a weak spot where Age is 60 or more and town is “<North>”." in results.summary.verdict
    assert {(each.model, each.metric) for each in spot.estimates} >= {("old", "roc_auc"), ("model", "brier")}
    text = Page(render_html(results)).text
    assert f"A search of 2 columns found one weak spot. {finding.message} Table" in text
    sheet = openpyxl.load_workbook(io.BytesIO(render_workbook(results)))["Weak spots"]
    assert dict(zip(*sheet.values, strict=True))["cost"] == pytest.approx(spot.cost)


def test_its_figures_are_those_of_the_confirming_rows():
    """With a time, those are known: the later half."""
    frame = loans().assign(day=np.arange(ROWS) // 10)
    (spot,) = binary(frame, explore=["age", "town"], time="day", weight="w").weak_spots
    later = frame[frame.day >= 100]
    inside = later[rows_of(spot, later)]
    assert spot.n == len(inside)
    assert spot.share == pytest.approx(inside.w.sum() / later.w.sum())
    assert spot.observed == pytest.approx(np.average(inside.y, weights=inside.w))
    assert spot.estimates[0].value == pytest.approx(roc_auc_score(inside.y, inside.p, sample_weight=inside.w))

    def total(rows, p):
        return log_loss(rows.y, p, sample_weight=rows.w, normalize=False)

    true_cost = (total(inside, inside.p) - total(inside, expit(logit(inside.p) + 3))) / total(later, later.p)
    assert spot.cost_low < true_cost < spot.cost_high
    assert spot.cost == pytest.approx(true_cost, rel=0.1)


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = loans().assign(p=lambda each: each.p.round(1).clip(0.05, 0.95))[["y", "p", "age", "town", "w"]]
    one, other = (binary(each, explore="all") for each in (frame, frame.sample(frac=1, random_state=0)))
    assert one.weak_spots
    assert one.weak_spots == other.weak_spots
    assert binary(frame.iloc[:, ::-1], explore="all").weak_spots[0].p_value == one.weak_spots[0].p_value


def test_the_rest_of_the_report_is_as_without_it(results):
    plain = binary(loans(), **KEYS | {"explore": []})
    assert (numbers(plain), plain.gates, plain.skipped) == (numbers(results), results.gates, results.skipped)
    assert plain.exploration is None
    assert weak_spots(plain) is None


def test_no_slice_is_under_min_group():
    spots = binary(loans(), explore=["age", "town"], min_group=250).weak_spots
    assert spots
    assert all(spot.n >= 250 for spot in spots)
    few = binary(loans(100), explore="all", min_group=30)
    assert any("at least 120 rows" in each.reason for each in few.skipped)


def test_a_slice_that_nearly_matches_a_group_is_withheld():
    frame = loans().assign(day=np.arange(ROWS) // 10)
    inside = (frame.age >= 60) & (frame.town == "<North>") & (frame.day >= 100)
    frame["nearly"] = inside & (inside.cumsum() > 2)
    assert not binary(frame, explore=["age", "town"], time="day", groups=["nearly"]).weak_spots


def test_there_are_at_most_three_and_the_worst_is_first():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"p": rng.normal(50, 10, 3000)} | {name: rng.random(3000) < 0.08 for name in "abcde"})
    frame["y"] = frame.p + rng.normal(size=3000) + frame[list("abcde")] @ [4, -16, 8, 2, -2]
    spots = evaluate(REGRESSION | {"explore": list("abcde")}, frame).weak_spots
    assert [(*spot.slice, spot.fault) for spot in spots] == [("b", "too high"), ("c", "too low"), ("a", "too low")]


def test_a_high_loss_alone_is_no_warning():
    rng = np.random.default_rng(0)
    topic = rng.choice(["law", "maths", "art"], 900)
    right, also = rng.random((2, 900)) < np.where(topic == "law", 0.4, 0.9)
    frame = pd.DataFrame({"topic": topic, "right": right, "also": also})
    alone = task("scores", frame, score="right", explore="topic")
    assert [(each.code, each.severity, each.slice) for each in alone.findings] == [
        ("weak_spot", "note", {"topic": "law"})
    ]
    beside = task("scores", frame, score="right", explore="topic", compare=["also"])
    assert "weak_spot" not in codes(beside)
    assert [spot.slice for spot in beside.exploration.hard_spots] == [{"topic": "law"}]
    assert "shows no fault" in weak_spots(beside).blocks[0].text


def test_all_takes_no_id_text_date_or_restated_outcome():
    rng, frame = np.random.default_rng(1), scored(ROWS)[["y", "p"]]
    inputs = {
        "income": rng.lognormal(10, 1, ROWS).round(),
        "duration": rng.choice([12, 36], ROWS),
        "bureau": logit(frame.p.clip(0.01, 0.99)) + rng.normal(size=ROWS),
    }
    others = {
        "serial": rng.permutation(ROWS),
        "customer_id": rng.integers(15, size=ROWS),
        "remark": [f"Call {number}" if number % 2 else "" for number in range(ROWS)],
        "opened": (np.datetime64("2020-01-01") + rng.integers(90, size=ROWS)).astype(str),
        "status": np.where(frame.y, rng.choice(["late", "lost"], ROWS), "paid"),
        "recovered": frame.y * (rng.random(ROWS) < 0.2) * rng.uniform(1, 900, ROWS),
        "band": pd.qcut(frame.p, 5, labels=False),
        "squared": (frame.y - frame.p) ** 2,
        "missed": frame.y != (frame.p > 0.5),
        "xgb_score": rng.random(ROWS),
    }
    assert searched(BINARY, frame.assign(**inputs, **others)) == list(inputs)


def test_bands_of_the_error_restate_it_and_a_gross_fault_does_not():
    rng = np.random.default_rng(0)
    mobile, p = rng.random(ROWS) < 0.3, rng.normal(100, 20, ROWS)
    y = p + rng.normal(0, 5, ROWS) + 60 * mobile
    others = {"far": abs(y - p) > 4, "taxed": 1.2 * y, "off": (y - p) / y}
    assert searched(REGRESSION, pd.DataFrame({"y": y, "p": p, "mobile": mobile} | others)) == ["mobile"]


@pytest.mark.parametrize(
    ("column", "words"), [("twon", "'town'"), ("note", "an id or free text"), ("shop", "which rows belong together")]
)
def test_a_listed_column_that_cannot_serve_is_refused(column, words):
    frame = loans(200).assign(note=[f"n{number}" for number in range(200)], shop=np.arange(200) % 40)
    assert words in refusal(BINARY | {"explore": [column], "cluster": "shop"}, frame)


def test_init_proposes_the_inputs(command, tmp_path):
    frame = loans(600).rename(columns={"y": "truth", "p": "score"})[["truth", "score", "town"]]
    frame.assign(income=np.linspace(1, 9, 600), paid=1 - frame.truth, note=[f"a {n}" for n in range(600)]).to_csv(
        "p.csv", index=False
    )
    assert command("init", "p.csv", "--task", "binary").exit_code == 0
    assert load_card("card.yaml")[0].explore == ["town", "income"]


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("Probabilities shuffled", "too extreme"),
        ("An honest constant, 20,000 rows", "uninformed"),
        ("Labels flipped", "behind"),
        ("Class probabilities shuffled", "overconfident"),
        ("Numbers in the wrong unit", "too high"),
    ],
)
def test_a_fault_is_named_for_what_it_is(name, fault):
    spots, cases = search(WORLDS[name], 1)
    assert spots[0].fault == fault
    assert rows_of(spots[0], cases.frame)[cases.planted].mean() > 0.7
