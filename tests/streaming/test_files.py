"""A file that is read in batches gives the cells, the places and the refusals that it gives when read whole."""

import bz2
import gzip
import zipfile
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalsheet.card.fields import Pattern
from evalsheet.errors import InputError
from evalsheet.reading.labels import as_text
from evalsheet.reading.read import read_table
from evalsheet.reading.table import Request
from evalsheet.streaming import delimited, pieces
from evalsheet.streaming.files import Files

REQUEST = Request({"y": "truth", "p": "score", "g": "groups"})
ROWS = [f"{row % 2},0.{row + 1},g{row % 3}" for row in range(150)]
FRAME = pd.DataFrame({"y": np.arange(150) % 2, "p": np.arange(150) / 150, "g": ["a", "b", None] * 50})


@dataclass
class Listing:
    """Each row's place and cells."""

    batches: int = 0

    def tally(self, batch):
        self.batches += 1
        columns = {name: as_text(values).to_pylist() for name, values in batch.columns.items()}
        return [(batch.locate(row), {name: cells[row] for name, cells in columns.items()}) for row in range(len(batch))]

    def add(self, first, second):
        return first + second


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pieces, "BATCH_ROWS", 16)
    monkeypatch.setattr(delimited, "BLOCK", 151)


def assert_same(path, request=REQUEST):
    whole, files, job = read_table(path, request), Files([Path(path)]), Listing()
    assert files.run(job, request) == Listing().tally(whole)
    assert job.batches > 3
    unread = files.describe()
    assert (unread.name, unread.form, unread.sha256, len(unread)) == (whole.name, whole.form, whole.sha256, len(whole))


def text(rows=ROWS, header="y,p,g", end="\n"):
    return end.join([header, *rows]) + end


TEXTS = {
    "plain": text().encode(),
    "no last line break": text().encode()[:-1],
    "Windows": text(end="\r\n").encode("utf-8-sig"),
    "old Mac": text(end="\r").encode(),
    "UTF-16": text().encode("utf-16"),
    "titles above": text(header="Scores of the model\n\nY, P ,g").encode(),
    "semicolons": text().replace(",", ";").replace(".", ",").encode(),
    "empty rows": text([*ROWS[:70], *[""] * 400, ",,", *ROWS[70:]]).encode(),
    "a late accent": text([*ROWS, "1,0.5,Zürich", "1,0.5,Genève", "0,0.1,São Paulo"]).encode("cp1252"),
    "accents across blocks": text([row + "é€" * 9 for row in ROWS]).encode(),
    "cells of several lines": text([f'1,0.5, "a ""b"",\n\n{"c" * row}\n"' for row in range(170)]).encode(),
    "stray quotes among them": text(['1,0.5,5" disk', '0,0.2,"a\nb"', '1,0.3,say "hi'] * 50).encode(),
    "late quotes between tabs": text([*ROWS, '1,0.5,"a', '1,0.5,a 5" disk']).replace(",", "\t").encode(),
    "gzip": gzip.compress(text().encode()),
    "bzip2": bz2.compress(text().encode()),
}


@pytest.mark.parametrize("habit", TEXTS)
def test_text(habit):
    Path("p.csv").write_bytes(TEXTS[habit])
    assert_same("p.csv")


def test_text_in_a_zip_file():
    with zipfile.ZipFile("p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("p.csv", text())
    assert_same("p.zip")


FRAMES = {
    "plain": FRAME,
    "categories, float32 and flags": FRAME.astype({"y": bool, "p": "float32", "g": "category"}),
    "decimals and dates": FRAME.assign(p=Decimal("0.25"), g=pd.date_range("2024-01-01", periods=150).date),
    "an index of labels": FRAME.set_index("g"),
    "an index of consecutive numbers": FRAME.drop(columns="g").set_axis(pd.RangeIndex(5, 305, 2, name="g")),
}


@pytest.mark.parametrize("habit", FRAMES)
def test_parquet(habit):
    FRAMES[habit].to_parquet("p.parquet", row_group_size=37)
    assert_same("p.parquet")


def test_lists_of_scores():
    FRAME.assign(p=[[p, 1 - p] for p in FRAME.p]).to_parquet("p.parquet")
    assert_same("p.parquet", Request({"y": "truth", Pattern("p.*"): "scores"}))


def test_partition_folders_of_small_parts_whose_types_differ():
    for number in range(30):
        Path(folder := f"parts/g=g{number % 4}").mkdir(parents=True, exist_ok=True)
        rows = FRAME[["y", "p"]][: number % 7].astype({"y": [int, float, "category", str][number % 4]})
        pq.write_table(pa.table(rows.assign(**{f"note{number}": 1})), f"{folder}/{number}.parquet")
    Path("parts/_SUCCESS").touch()
    assert_same("parts", Request(REQUEST.wanted, lambda name, _: name.startswith("note")))


LONG = [*ROWS] * 50
FAULTS = {
    "empty": b"",
    "only a header": text([]).encode(),
    "no such column": text(header="y,q,g").encode(),
    "a long row": text([*LONG, "1,0.5,a,b", *ROWS]).encode(),
    "an open quote": text([*LONG, '1,0.5,"a', *ROWS]).encode(),
    "a second header": text([*LONG, "y,p,g", *ROWS]).encode(),
    "another encoding": text([*LONG, "1,0.5,Москва"]).encode("cp1251"),
    "cut short": gzip.compress(text(LONG).encode())[:-40],
    "Parquet cut short": FRAME.to_parquet()[:-40],
    "Parquet with no rows": FRAME[:0].to_parquet(),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_refusal(fault, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 9_000)
    Path("p.csv").write_bytes(FAULTS[fault])
    with pytest.raises(InputError) as whole:
        read_table("p.csv", REQUEST)
    with pytest.raises(InputError) as batched:
        Files([Path("p.csv")]).run(Listing(), REQUEST)
    assert batched.value.problems == whole.value.problems


def test_a_file_that_grows_between_passes_is_refused():
    Path("p.csv").write_text(text())
    (files := Files([Path("p.csv")])).run(Listing(), REQUEST)
    Path("p.csv").write_text(text(ROWS * 2))
    with pytest.raises(InputError, match="changed while it was read"):
        files.run(Listing(), REQUEST)
