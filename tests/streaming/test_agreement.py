"""Rows that are read in batches give the report that they give in memory."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from evalsheet import InputError
from evalsheet.documents.html import render_html
from evalsheet.results import POOL
from evalsheet.streaming import layout, merging, sketch
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.sketch import Sketch
from tests.streaming.batched import MULTICLASS, NUMBERS, ROWS, SCORES, in_memory, rows, streamed
from tests.support import BINARY, LABELS, width

EXACT = {"tp", "fp", "fn", "tn", "base_rate", "accuracy", "macro_f1", "brier", "observed_expected", "mean_score"}
EXACT |= {"mae", "rmse", "bias", "r2", "mape", "smape", "wape", "max_error"}
MERGED = {"roc_auc", "average_precision", "log_loss", "calibration_slope"}


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    """So few rows would fit in a sketch, and get a piece each."""
    monkeypatch.setattr(sketch, "KEPT", 1024)
    monkeypatch.setattr(merging, "FEWEST_PIECES", 3000)


def by_identity(records):
    return {record.identity: record for record in records if record.model in ("model", "old") and not record.at}


CARDS = {
    "groups": BINARY | {"groups": ["g", {"column": "age", "bins": [40]}], "compare": {"old": "old"}, "threshold": 0.31},
    "parts": BINARY | {"weight": "w", "split": "part", "shift": {"column": "site", "reference": "home"}},
    "clusters": BINARY | {"cluster": "person", "id": "id", "groups": "site", "where": {"g": ["a", "b"]}},
    "points": BINARY | {"score": "guess", "score_type": "ranking", "higher_means": "negative", "threshold": 45.5},
    "regression": NUMBERS | {"groups": "g", "weight": "w", "compare": {"old": "other"}},
    "time": NUMBERS | {"time": "day", "cluster": "person"},
    "scores": SCORES | {"groups": "g", "compare": {"old": "other"}, "cluster": "person"},
    "multiclass": MULTICLASS | {"groups": "g"},
}


@pytest.mark.parametrize("name", CARDS)
def test_the_figures_their_intervals_and_the_findings_agree(name):
    expected, found = in_memory(CARDS[name], rows()), streamed(CARDS[name], rows())
    ours, theirs = by_identity(found.estimates), by_identity(expected.estimates)
    if any("parts of the Brier" in each.topic for each in found.skipped):
        theirs = {key: record for key, record in theirs.items() if not record.metric.startswith("brier_")}
    assert ours.keys() == theirs.keys()
    for key, record in theirs.items():
        assert ours[key].n == record.n
        if record.metric in EXACT:
            assert ours[key].value == pytest.approx(record.value, rel=1e-7), key
        elif record.metric in MERGED and record.low is not None:
            assert abs(ours[key].value - record.value) < width(record) / 200, key
        if record.metric in found.setup.key_metrics and not record.slice:
            assert width(ours[key]) == pytest.approx(width(record), rel=0.25), key
    for mine, record in zip(*([d for d in each.differences if not d.at] for each in (found, expected)), strict=True):
        if record.against == "old" and record.metric == found.setup.headline and not record.slice:
            assert width(mine) == pytest.approx(width(record), rel=0.2)
    assert [each.code for each in found.findings] == [each.code for each in expected.findings]
    for field in ("n", "parts", "shifted", "last_date", "headline", "threshold"):
        assert getattr(found.setup, field) == getattr(expected.setup, field)
    assert found.setup.streamed
    assert any("were merged" in note for note in found.setup.notes)


@pytest.mark.parametrize(("centre", "spread"), [(-9, 2), (-2, 40)], ids=["rare positives", "a strong model"])
def test_merging_costs_under_a_hundredth_of_the_half_width(centre, spread):
    frame = rows(centre, spread)
    expected, found = in_memory(BINARY, frame), streamed(BINARY, frame)
    for metric in ("roc_auc", "average_precision", "log_loss", "ks"):
        assert (
            abs(found.estimate(metric).value - expected.estimate(metric).value) < width(expected.estimate(metric)) / 200
        )


def test_each_band_of_the_gains_table_holds_its_share_where_the_scores_lie_far_apart():
    rng = np.random.default_rng(0)
    score = expit(rng.normal(-20, 40, 300_000))
    frame = pd.DataFrame({"y": (rng.random(len(score)) < score).astype(int), "p": score})
    results = streamed(BINARY, frame, 100_000)
    for share in (0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
        counts = [each for each in results.estimates if each.model == "model" and each.at == {"top": share}]
        assert sum(each.value for each in counts if each.metric in ("tp", "fp")) == pytest.approx(share * len(frame))


@pytest.mark.parametrize("keys", [{}, {"weight": "w"}, {"weight": "uneven"}, {"split": "part"}], ids=str)
def test_the_gains_table_keeps_every_band_beside_groups_and_a_rival(keys):
    # Scores this close together put every cut inside a cell.
    frame = rows(0, 0.02).assign(uneven=lambda frame: frame.w**5)
    card = BINARY | {"groups": ["site", {"column": "age", "bins": [40]}], "compare": {"old": "old"}}
    card |= keys | {"threshold": 0.9}
    expected, found = (
        {(each.model, each.at["top"]) for each in results.estimates if "top" in each.at}
        for results in (in_memory(card, frame), streamed(card, frame))
    )
    assert len(expected) > 15
    assert found >= expected


def test_neither_the_order_of_the_rows_nor_the_size_of_a_batch_matters():
    card = BINARY | {"groups": "site", "cluster": "person"}
    first, second = streamed(card, rows(), ROWS), streamed(card, rows().sort_values("p"), 1700)
    for ours, theirs in zip(first.estimates, second.estimates, strict=True):
        assert ours.identity == theirs.identity
        assert (ours.value, ours.low, ours.high) == pytest.approx((theirs.value, theirs.low, theirs.high), rel=1e-6)


def test_a_tuned_threshold_and_those_of_the_table_give_exact_counts():
    frame, card = rows(), BINARY | {"score": "guess", "score_type": "ranking", "threshold": {"target": {"recall": 0.8}}}
    results = streamed(card, frame)
    counts = [each for each in results.estimates if each.metric == "fp" and "top" not in each.at and not each.slice]
    counts = [each for each in counts if each.model == "model"]
    assert len(counts) > 5
    for record in counts:
        threshold = record.at.get("threshold", results.setup.threshold)
        assert record.value == ((frame.guess >= threshold) & (frame.y == 0)).sum()


@pytest.mark.parametrize("has_hours", [False, True])
def test_periods_suit_the_test_rows_of_a_split_in_time(has_hours):
    seconds = np.random.default_rng(0).integers(86_400, size=6000) * has_hours
    frame = rows()[:6000].assign(part=np.where(rows().day[:6000] < "2024-06-29", "train", "test"))
    frame = frame.assign(day=np.datetime_as_string(frame.day.to_numpy("datetime64[s]") + seconds))
    card = SCORES | {"split": "part", "time": "day"}
    found, expected = streamed(card, frame), in_memory(card, frame)
    assert found.slicings["periods"] == expected.slicings["periods"]
    assert [each.n for each in found.estimates] == [each.n for each in expected.estimates]
    assert found.check("later") == expected.check("later")


def test_rows_with_a_blank_in_any_model_are_dropped_exactly():
    frame = rows().assign(guess=rows().guess.mask(rows().age < 25), other=rows().other.mask(rows().age % 7 == 0))
    card = NUMBERS | {"compare": {"old": "other"}, "missing": "drop"}
    found, kept = streamed(card, frame), frame.dropna()
    assert (found.setup.n, found.setup.dropped) == (len(kept), ROWS - len(kept))
    assert found.estimate("mae").value == pytest.approx((kept.guess - kept.amount).abs().mean(), rel=1e-12)


@pytest.mark.parametrize(
    ("column", "value"),
    [("p", 1.5), ("p", np.nan), ("p", np.inf), ("p", "high"), ("y", 2), ("w", -1.0), ("day", "soon")],
)
def test_a_bad_row_gets_the_same_message_and_place(column, value):
    frame, card = rows()[:3000].copy(), BINARY | {"weight": "w", "time": "day"}
    frame[column] = frame[column].astype(str if isinstance(value, str) else frame[column].dtype)
    frame.loc[2345, column] = value
    with pytest.raises(InputError) as expected:
        in_memory(card, frame)
    with pytest.raises(InputError, match="row 2346") as found:
        streamed(card, frame, 1000)
    assert found.value.problems == expected.value.problems


def with_class_scores():
    """Two models' chances of three classes. The training rows have none."""
    frame, rng = rows()[:6000][["kind", "g", "part"]], np.random.default_rng(0)
    for model, skill in (("p", 2), ("q", 1)):
        logits = rng.normal(size=(len(frame), 3)) + skill * np.eye(3)[frame.kind]
        chances = np.where(frame[["part"]] == "train", np.nan, softmax(logits, 1))
        frame = frame.assign(**{f"{model}_{kind}": chances[:, kind] for kind in range(3)})
    return frame.assign(kind=frame.kind.mask(frame.index % 50 == 0, -100))


BY_CLASS = {"name": "Test", "task": "multiclass", "truth": "kind", "scores": "p_*", "ignore": -100, "split": "part"}


def test_a_score_for_each_class_gives_the_figures_of_the_top_class_and_lists_the_rest():
    card = BY_CLASS | {"groups": "g", "compare": {"old": {"scores": "q_*"}}}
    found, expected = streamed(card, with_class_scores(), 1000), in_memory(card, with_class_scores())
    for model in ("model", "old"):
        for metric in ("accuracy", "macro_f1", "mcc"):
            assert found.value(metric, model=model) == pytest.approx(expected.value(metric, model=model))
    assert found.value("ece") == pytest.approx(expected.value("ece"), abs=width(expected.estimate("ece")) / 20)
    assert (found.setup.n, found.setup.parts, found.card) == (expected.setup.n, expected.setup.parts, expected.card)
    assert not found.estimate("log_loss")
    assert any("log loss" in each.topic and "fit in memory" in each.reason for each in found.skipped)
    assert "rows that fit in memory" in render_html(found)


@pytest.mark.parametrize(("column", "value", "cause"), [("p_1", 0.999, "sum to 1"), ("kind", 7, "not one of the")])
def test_a_bad_row_of_class_scores_is_placed(column, value, cause):
    frame = with_class_scores()
    row = frame.index[(frame.part == "test") & (frame.kind == 0)][900]
    frame.loc[row, column] = value
    with pytest.raises(InputError, match=f"row {row + 1},.*{cause}"):
        streamed(BY_CLASS, frame, 1000)


def test_a_row_of_totals_is_found():
    frame = rows()[["amount", "guess"]][:3000]
    with pytest.raises(InputError, match=r"row 3001.*sums up other rows"):
        streamed(NUMBERS, pd.concat([frame, frame.sum().to_frame().T]), 1000)


def test_a_cluster_is_the_same_as_a_number_or_as_text():
    card, frame = SCORES | {"cluster": "person"}, rows()[:3000]
    written = frame.assign(person=frame.person.astype(str) + np.where(frame.age > 50, ".0", ""))
    assert streamed(card, written).estimates == streamed(card, frame).estimates


def test_groups_that_nearly_match_are_pooled_as_in_memory():
    """With uneven weights, a small group is fewer merged rows than `min_group`."""
    frame = rows()[:3000].assign(w=rows().w ** 8, said=lambda each: (each.p > 0.5) * 1)
    frame = frame.assign(g=np.minimum(frame.id // 12, 3).astype(str), site=np.where(frame.id < 14, "small", frame.site))
    card = LABELS | {"weight": "w", "groups": ["g", "site"]}
    found, expected = ({str(e.slice): e.n for e in each(card, frame).estimates} for each in (streamed, in_memory))
    assert found == expected
    assert any(POOL in name for name in found)


def test_what_needs_the_rows_is_never_passed_in_silence():
    card = BINARY | {"split": "part", "id": "id", "cluster": "person", "explore": "age"}
    results = streamed(card, rows()[:3000])
    assert {results.check(key).status for key in ("held_out", "clusters_apart")} == {"unknown"}
    assert {"Leaks across the split", "Weak spots"} <= {each.topic for each in results.skipped}


def test_gates_are_judged_and_long_tails_still_stop_a_pass():
    frame = rows().assign(amount=rows().guess + np.random.default_rng(0).lognormal(0, 2.5, ROWS))
    card = NUMBERS | {"gates": ["rmse <= 100000", "mae <= 0.1", "median_ae <= 2"]}
    found, expected = ([gate.status for gate in each(card, frame).gates] for each in (streamed, in_memory))
    assert found == expected
    assert len(set(found)) == 3


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        (BINARY | {"fold": "site"}, "`fold` needs all the rows"),
        (BINARY | {"compare": {"old": {"file": "old.csv"}}, "id": "id"}, "own file cannot be joined"),
        (BINARY | {"groups": {"column": "p", "bins": 0.5}}, "two uses"),
        (NUMBERS | {"weight": "amount"}, "two uses"),
        (BINARY | {"groups": {"column": "age", "bins": 40}, "where": {"age": 30}}, "two uses"),
        (SCORES | {"id": "person"}, "tries of one item"),
        (MULTICLASS | {"scores": ["p", "old"], "gates": "log_loss < 1"}, "`scores` needs all the rows"),
        (
            {"name": "Test", "task": "perplexity", "logprob": "p", "tokens": "age"},
            "the task `perplexity` needs all its rows",
        ),
    ],
)
def test_what_cannot_stream_is_refused(card, cause):
    with pytest.raises(InputError, match=cause):
        streamed(card, rows()[:3000])


def test_tallies_never_outgrow_their_limit(monkeypatch):
    monkeypatch.setattr(layout, "memory", lambda: 500_000)
    with pytest.raises(InputError, match="Name fewer `groups`"):
        streamed(BINARY | {"groups": "age"}, rows())


def test_a_value_that_many_rows_share_keeps_a_cell_of_its_own():
    values = np.append(np.random.default_rng(0).random(ROWS), [0.123456789] * 50)
    assert 0.123456789 in (Sketch.of(values[::2]) + Sketch.of(values[1::2])).edges(100)


def test_a_cell_is_found_by_its_leading_bits_as_by_a_search():
    rng = np.random.default_rng(0)
    edges = np.unique([0, -1e90, 1e90, 1e-300, *rng.normal(size=500), *(1 - 1e-9 * rng.random(50))])
    values = np.concatenate([edges, np.nextafter(edges, 9), np.nextafter(edges, -9), rng.normal(size=5000), [-0.0]])
    assert np.array_equal(
        Cells(edges).of(values) - 3, sum(np.searchsorted(edges, values, s) for s in ("left", "right"))
    )
