"""Large inputs stream by themselves, and nothing that fits in memory is refused or loses an analysis."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evalsheet import InputError, evaluate
from evalsheet.streaming import choosing, size
from evalsheet.streaming.checksum import Checksum
from evalsheet.streaming.files import Files
from evalsheet.tasks import find_task
from evalsheet.tasks.loading import load_card

CARD = {"name": "Test", "task": "binary", "truth": "y", "score": "p"}
ROWS, AMPLE, TIGHT, SCANT = 2_000, 10**9, 700_000, 10_000


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(choosing, "SMALL_FILES", 0)
    rng = np.random.default_rng(0)
    scores = rng.random(ROWS).round(2)
    frame = pd.DataFrame({"y": rng.binomial(1, scores), "p": scores, "k": np.arange(ROWS)})
    frame.to_parquet("p.parquet")
    frame.to_csv("p.csv.gz", index=False)
    frame.to_json("p.jsonl", orient="records", lines=True)
    return frame


@pytest.fixture
def streams(monkeypatch):
    def choose(file, memory, many_rows=10**7, **keys):
        monkeypatch.setattr(size, "memory", lambda: memory)
        monkeypatch.setattr(choosing, "MANY_ROWS", many_rows)
        card, source = load_card(CARD | keys)
        return isinstance(
            choosing.whole_or_in_batches(file, card, source, find_task("binary").evaluation(), None), Files
        )

    return choose


@pytest.mark.parametrize("file", ["p.parquet", "p.csv.gz"])
def test_many_rows_or_little_memory_make_a_file_stream(streams, file):
    assert not streams(file, AMPLE)
    assert streams(file, AMPLE, many_rows=ROWS - 10)
    assert streams(file, TIGHT)


def test_a_card_that_would_lose_a_check_is_held_whole_while_it_fits(streams):
    assert not streams("p.parquet", AMPLE, many_rows=1, id="k")
    assert streams("p.parquet", SCANT, id="k")


@pytest.mark.parametrize("key", ["id", "cluster", "time"])
def test_rows_that_are_tied_together_need_more_memory(streams, key):
    assert streams("p.parquet", 450 * ROWS, **{key: "k"})
    assert not streams("p.parquet", 450 * ROWS, compare={"old": "k"})


@pytest.mark.parametrize(
    ("file", "keys", "cause"), [("p.parquet", {"fold": "k"}, "`fold` needs"), ("p.jsonl", {}, "only Parquet and CSV")]
)
def test_what_cannot_stream_is_refused_only_far_past_memory(streams, file, keys, cause):
    assert not streams(file, TIGHT, many_rows=1, **keys)
    with pytest.raises(InputError, match=f"{cause}.*GiB of memory"):
        streams(file, SCANT, **keys)


def test_the_setting_overrides_the_choice(streams, monkeypatch):
    monkeypatch.setenv("EVALSHEET_STREAM", "never")
    assert not streams("p.parquet", SCANT)
    monkeypatch.setenv("EVALSHEET_STREAM", "always")
    assert streams("p.parquet", AMPLE)
    monkeypatch.setenv("EVALSHEET_STREAM", "sometimes")
    with pytest.raises(InputError, match="always or never"):
        streams("p.parquet", AMPLE)


def test_a_streamed_report_shows_progress_and_is_verified_on_a_machine_that_could_hold_it(command, monkeypatch, caplog):
    Path("card.yaml").write_text("name: Test\ntask: binary\npredictions: p.csv.gz\ntruth: y\nscore: p\n")
    whole = evaluate("card.yaml")
    with monkeypatch.context() as patch, caplog.at_level(logging.INFO, "evalsheet"):
        patch.setattr(choosing, "MANY_ROWS", 1)
        (streamed := evaluate("card.yaml")).write("out", "json")

    assert "Pass 2 over the rows: 2,000 of 2,000" in caplog.messages
    assert (whole.setup.streamed, streamed.setup.streamed) == (False, True)
    assert streamed.provenance.inputs == whole.provenance.inputs
    assert streamed.value("roc_auc") == pytest.approx(whole.value("roc_auc"))
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0


def test_a_checksum_follows_the_rows_and_not_their_order_or_types(frame):
    def checksum(rows):
        return Checksum.of({name: pa.chunked_array([rows[name]]) for name in rows}, len(rows))

    frame = frame.assign(g=["a", None] * (ROWS // 2), k=frame.k + 2**60)
    shuffled = frame.sample(frac=1, random_state=0)
    assert checksum(shuffled[:7].astype({"y": float})) + checksum(shuffled[7:]) == checksum(frame)
    changes = {"y": frame.y[::-1].to_numpy(), "g": frame.g.fillna(""), "k": frame.k.replace(2**60, 2**60 + 1)}
    assert all(checksum(frame.assign(**{name: values})) != checksum(frame) for name, values in changes.items())
