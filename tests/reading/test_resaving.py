"""Seeded properties of the reader and the card loader: the same numbers or a clear refusal, and never a traceback."""

import csv
import gzip
import io
import random
import re
import shutil
import unicodedata
from functools import cache

import pandas as pd
import pytest
from ruamel.yaml import YAML
from support import BINARY, EXAMPLES, ROOT, numbers, scored

from evalsheet import InputError, evaluate
from evalsheet.dataset.opening import open_predictions
from evalsheet.tasks.loading import load_card

DECIMAL = re.compile(r"-?\d+\.\d+(e-?\d+)?")


def resaved(rows, rng):
    """The same table, with each habit of saving chosen at random."""
    delimiter, (header, *body) = rng.choice(",;\t|"), rows
    if rng.random() < 0.4:
        body = [[cell.replace(".", ",") if DECIMAL.fullmatch(cell) else cell for cell in row] for row in body]
    header = [rng.choice([str.upper, str.title, str, " {} ".format])(name) for name in header]
    rows = [header, *body]
    if rng.random() < 0.3:
        rows = [[str(number) if number else "", *row] for number, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    for _ in range(rng.choice([0, 0, 3])):
        rows.insert(rng.randrange(1, len(rows) + 1), rng.choice([[], [""] * len(rows[0])]))
    rows[:0] = rng.choice([[], [["Results, March"], []], [["Exported", "today"]]])
    text = io.StringIO()
    quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending).writerows(rows)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    data = unicodedata.normalize("NFC" if encoding == "cp1252" else rng.choice(["NFC", "NFD"]), text.getvalue())
    return rng.choice([bytes, bytes, gzip.compress])(data.encode(encoding))


def card_resaved(text, rng):
    if rng.random() < 0.5:
        yaml, out = YAML(typ="safe", pure=True), io.StringIO()
        yaml.default_flow_style = rng.choice([True, False])
        yaml.dump(YAML(typ="base").load(text), out)
        text = out.getvalue()
    text = (rng.choice(["", "---\n", "# Checked\n\n"]) + text).replace("\n", rng.choice(["\n", "\r\n"]))
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@cache
def numbers_in(folder):
    """A class that is named by a header is spelt as the header is."""
    return {str(key).lower(): value for key, value in numbers(evaluate(folder / "card.yaml")).items()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_saved_again_gives_the_same_numbers(name, seed, tmp_path):
    rng, folder = random.Random(f"{name} {seed}"), shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    for path in folder.glob("*.csv"):
        path.write_bytes(resaved(rows_of(path.read_text("utf-8")), rng))
    for path in folder.glob("*.jsonl"):
        pd.read_json(path, lines=True).to_json(path, orient="records", indent=seed)
    (folder / "card.yaml").write_bytes(card_resaved((folder / "card.yaml").read_text("utf-8"), rng))
    assert numbers_in(folder) == numbers_in(ROOT / "examples" / name)


FRAME = scored(40).assign(g=["Zürich", 'São "Paulo"', "a,b;c|d", "NA"] * 10)[["y", "p", "g"]]
CARD = BINARY | {"groups": ["g"], "score_type": "ranking"}
LOADED = load_card(CARD)


def values_in(source):
    """All that the card's numbers rest on."""
    columns = open_predictions(source, *LOADED)
    columns.settle_decimal(["p"])
    scores, labels = columns.numbers("p"), [columns.labels(name, "") for name in ("y", "g")]
    columns.raise_problems()
    return [scores.tolist(), *([each.names[code] for code in each.codes] for each in labels)]


def test_any_mix_of_habits_gives_the_same_values(tmp_path):
    for seed in range(80):
        (tmp_path / "a.csv").write_bytes(resaved(rows_of(FRAME.to_csv(index=False)), random.Random(seed)))
        assert values_in(tmp_path / "a.csv") == [list(FRAME.p), list(FRAME.y.astype(str)), list(FRAME.g)], seed


@pytest.mark.parametrize("fault", ["", "inf", "1e999", "n/a", "0.1.2", "12 kg", "--1", "#DIV/0!", "=A1", None])
def test_a_damaged_cell_is_always_named_however_the_file_was_saved(fault, tmp_path):
    for rng in map(random.Random, range(25)):
        rows = rows_of(FRAME.to_csv(index=False))
        rng.choice(rows[1:])[1:2] = [] if fault is None else [fault]
        (tmp_path / "a.csv").write_bytes(resaved(rows, rng))
        with pytest.raises(InputError, match=r"a\.csv, line \d+"):
            values_in(tmp_path / "a.csv")


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 5])):
        place = rng.randrange(len(data))
        data[place : place + rng.choice([0, 1, 1, 9, 999])] = rng.choice(
            [b"", *(bytes([b]) for b in b'\0\n",:[{&*-\xff')]
        )
        data = data or bytearray(b" ")
    return bytes(data)


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.csv.zip", "a.json", "a.jsonl", "a.xlsx", "a.parquet"])
def test_random_damage_gives_a_refusal_or_a_result_and_in_a_packed_file_no_other_result(name, tmp_path):
    path, expected, refused = tmp_path / name, values_in(FRAME), 0
    if "json" in name:
        FRAME.to_json(path, orient="records", lines=name.endswith("l"))
    elif "parquet" in name:
        FRAME.to_parquet(path, write_page_checksum=True)
    else:
        (FRAME.to_excel if "xlsx" in name else FRAME.to_csv)(path, index=False)
    whole = path.read_bytes()
    for seed in range(100):
        path.write_bytes(damaged(whole, random.Random(seed)))
        try:
            if (found := values_in(path)) != expected:
                evaluate(CARD, path)
        except InputError:
            refused += 1
        else:
            assert found == expected or name in ("a.csv", "a.json", "a.jsonl"), seed
    assert refused > 30


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_damaged_card_loads_or_is_refused_by_name(name, tmp_path):
    whole, path, refusals = (ROOT / "examples" / name / "card.yaml").read_bytes(), tmp_path / "card.yaml", []
    for seed in range(60):
        path.write_bytes(damaged(whole, random.Random(seed)))
        try:
            load_card(path)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 10
    assert all(message.startswith(str(path)) for message in refusals)
