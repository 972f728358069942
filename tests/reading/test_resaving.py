"""Seeded properties of the reader and the card loader: the same numbers or a clear refusal, and never a traceback."""

import random

import pytest
from reading.habits import resaved, rows_of
from support import BINARY, EXAMPLES, ROOT, scored

from evalsheet import InputError, evaluate
from evalsheet.dataset.opening import open_predictions
from evalsheet.tasks.loading import load_card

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
