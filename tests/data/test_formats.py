"""Every format gives what a plain CSV gives, for every file that a card can name."""

import gzip
import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import BINARY, REGRESSION, binary, measured, numbers, refusal, scored, task

from evalsheet import evaluate
from evalsheet.data import source


def as_parts(frame, path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for number, part in enumerate((frame[:70], frame[:0], frame[70:])):
        part.to_parquet(path / f"part-{number}.snappy.parquet", index=False)


def as_titled_sheet(frame, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Exported in March"]}).to_excel(book, sheet_name="About", index=False)
        frame.to_excel(book, sheet_name="Rows", startrow=3, startcol=1)


SAVERS = {
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.TSV.GZ": lambda frame, path: frame.to_csv(path, sep="\t", decimal=",", encoding="utf-16"),
    "a.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"), indent=2), "utf-8-sig"),
    "lines.json": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.xlsx": as_titled_sheet,
    "parts": as_parts,
    "no suffix": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_serves_the_predictions_and_a_rival(name, tmp_path):
    frame, path = scored().assign(case=range(300)), tmp_path / name
    SAVERS[name](frame, path)
    keys = {"id": "case", "groups": ["g"], "weight": "w"}
    results = evaluate(BINARY | keys | {"compare": {"old": {"file": path, "column": "old"}}}, path)
    assert numbers(results) == numbers(binary(frame, **keys, compare=["old"]))


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_serves_a_history_and_a_suite(name, tmp_path):
    other = pd.DataFrame({"y": np.arange(100) * 2.5, "skill": "a", "check": "b", "ok": np.arange(100) % 4 > 0})
    SAVERS[name](other, path := tmp_path / name)
    suite = {"file": path, "capability": "skill", "test": "check", "passed": "ok"}
    ahead = {"h": [1, 2, 3], "y": [250, 252.5, 255], "p": [255, 257.5, 260]}
    results = task("forecast", ahead, truth="y", prediction="p", horizon="h", history=path, behaviour=suite)
    assert (results.value("mase"), results.value("failure_rate")) == (2, 0.25)


def test_folders_that_name_a_value_supply_its_column_and_can_be_verified(command, tmp_path):
    frame = scored().assign(g=lambda f: f.g.replace({"a": "São Paulo/SP"}))
    frame.to_parquet(tmp_path / "parts", partition_cols=["g"], index=False)
    (tmp_path / "card.yaml").write_text(json.dumps(BINARY | {"groups": ["g"], "predictions": "parts"}))
    assert numbers(evaluate("card.yaml")) == numbers(binary(frame, groups=["g"]))
    command("report", "card.yaml", "--out", "out", "--format", "json")
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0
    next((tmp_path / "parts").rglob("*.parquet")).unlink()
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 1


def test_a_part_that_lacks_a_column_is_named_and_a_delta_table_is_refused(tmp_path):
    as_parts(scored(), folder := tmp_path / "parts")
    scored().drop(columns="p").to_parquet(folder / "stray.parquet")
    assert "stray.parquet: there is no column 'p'" in refusal(BINARY, folder)
    (folder / "_delta_log").mkdir()
    assert "Delta table" in refusal(BINARY, folder)


def test_two_sheets_that_fit_need_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        scored(40).to_excel(book, sheet_name="March", index=False)
        scored(60).assign(p=lambda f: f.p.astype(object).where(f.index != 4, "?")).to_excel(book, sheet_name="April")
    assert "`sheet: March`" in refusal(BINARY, path)
    assert "Did you mean 'March'" in refusal(BINARY | {"sheet": "Marhc"}, path)
    assert "row 6, column 'p': '?' is not a number" in refusal(BINARY | {"sheet": "april"}, path)
    results = evaluate(BINARY | {"sheet": "March"}, path)
    assert (results.setup.n, "“March”" in results.provenance.inputs[0].form) == (40, True)


def test_a_sheets_dates_and_flags_are_read_as_such(tmp_path):
    frame = scored(200).assign(y=lambda f: f.y == 1, day=pd.date_range("2024-03-01", periods=200, freq="12h"))
    frame.to_excel(path := tmp_path / "a.xlsx", index=False)
    assert numbers(evaluate(BINARY | {"time": "day"}, path)) == numbers(binary(frame, time="day"))


def test_cells_merged_down_a_column_each_have_its_value(tmp_path):
    frame = scored().sort_values("g")
    frame.set_index(["g", "w"]).to_excel(path := tmp_path / "a.xlsx", merge_cells=True)
    assert numbers(evaluate(BINARY | {"groups": "g"}, path)) == numbers(binary(frame, groups="g"))


CLASSES = {"name": "Test", "task": "multiclass", "truth": "y"}
CHANCES = np.random.default_rng(0).dirichlet([1, 1, 1], 200).round(4)


@pytest.mark.parametrize("names", [["emu", "cat", "dog"], [2, 0, 1], [0, 1, 2]])
@pytest.mark.parametrize("form", ["frame", "parquet", "json", "csv", "numpy", "xlsx", "mapping", "json mapping"])
def test_a_column_of_lists_is_scores_in_the_order_of_the_classes(form, names, tmp_path):
    truth, path = np.array(names)[np.roll(CHANCES, 1, 0).argmax(1)], tmp_path / f"a.{form.split()[0]}"
    by_name = pd.DataFrame(CHANCES, columns=[f"p_{name}" for name in names]).assign(y=truth)
    rows = [dict(zip(map(str, names), row, strict=True)) if "mapping" in form else row for row in CHANCES.tolist()]
    frame = pd.DataFrame({"y": truth, "probs": list(CHANCES) if form in ("numpy", "frame") else rows})
    save = {"parquet": frame.to_parquet, "xlsx": frame.to_excel, "json": lambda to: frame.to_json(to, orient="records")}
    save.get(form.split()[0], frame.to_csv)(path)
    keys = {"scores": "probs"} | ({} if names == [0, 1, 2] else {"classes": names})
    results = evaluate(CLASSES | keys, frame if form in ("frame", "mapping") else path)
    assert numbers(results) == numbers(evaluate(CLASSES | {"scores": "p_*"}, by_name))


def test_lists_are_never_bound_to_classes_by_a_guess():
    frame, card = pd.DataFrame({"y": ["cat", "dog"], "probs": [[0.1, 0.9], [0.8, 0.2]]}), CLASSES | {"scores": "probs"}
    assert "under `classes`, in the order" in refusal(card, frame)
    assert "3 classes, and each list holds 2" in refusal(card | {"classes": ["cat", "dog", "emu"]}, frame)
    ragged = pd.DataFrame({"y": [0, 1, 1], "probs": [[0.1, 0.9], [0.8, 0.2], [1.0]]})
    assert "row 3, column 'probs': this holds 1 value" in refusal(card, ragged)
    assert "lists" in refusal(BINARY | {"score": "probs", "positive": "cat"}, frame)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv.gz", gzip.compress(b"y,p\n" + b"1,0.5\n" * 500)[:-9], "cut short"),
        ("a.xlsx", b"y,p\n1,0.5\n", "not a whole xlsx"),
        ("a.json", b'[{"y": 1, "p": 0.5},\n{"y": 0', "line 2: the JSON array is broken"),
        ("a.json", b"[[1, 0.5]]", "record 1: this is not a JSON object"),
        ("a.json", b'{"y": {"0": 1}, "p": {"0": 0.5}}', 'orient="records"'),
        ("a.json", b"[]", "empty"),
        ("a.csv", b"y,p\n1,0.5\ny,p\n0,0.2\n", "line 3: this row repeats the header"),
        ("a.csv", b"who;y;p\na;1;0,5\nb;0;0,2\nAverage;1;0,35\n;;\n", "line 4: this row, 'Average', sums up"),
        ("a.csv", b"y,p,note\n1,0.5," + b"x" * 10_000_001 + b"\n0,0.1,\n", "limit of 10,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(BINARY, tmp_path / name)


def test_a_totals_row_is_refused_in_any_task_and_a_series_named_total_is_not(tmp_path):
    grades = [1, 0, 1, 1, 0, 1, 1, 1]
    card = {"name": "Test", "task": "scores", "score": "s"}
    assert "total of other rows" in refusal(card, pd.DataFrame({"s": [*grades, sum(grades)]}))
    frame = measured(40).assign(shop=["North", "Total"] * 20)[["shop", "y", "p"]]
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert evaluate(REGRESSION, tmp_path / "a.csv").setup.n == 40
    frame.assign(shop=[*"x" * 39, "Total"]).to_excel(tmp_path / "a.xlsx", index=False)
    assert "row 41: this row, 'Total'" in refusal(REGRESSION, tmp_path / "a.xlsx")


def test_what_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "FREELY_UNPACKED", 1_000_000)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"y,p\n" + b"1,0\n" * 2_000_000))
    with ZipFile(tmp_path / "a.xlsx", "w", ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 8_000_000)
    pd.DataFrame({"y": 1, "p": 0.5}, range(2_000_000)).to_parquet(tmp_path / "a.parquet")
    for name in ("a.csv.gz", "a.xlsx", "a.parquet"):
        assert "over 100 times its size" in refusal(BINARY, tmp_path / name)


def test_a_stray_value_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    scored(30).to_excel(saved := io.BytesIO(), index=False)
    book = openpyxl.load_workbook(saved)
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    assert "spans over 30,000,000 cells" in refusal(BINARY, tmp_path / "a.xlsx")


def test_names_have_a_limit_and_ids_are_not_groups():
    frame = scored(100).assign(case=[f"c{n}" for n in range(100)])
    assert "too long for a name" in refusal(BINARY | {"groups": "g"}, frame.assign(g="x" * 1001))
    assert "belongs under `id`" in refusal(BINARY | {"groups": "case"}, frame)
    assert "is the id" in refusal(BINARY | {"groups": "g", "id": "g"}, frame)


@pytest.mark.parametrize(
    "form",
    ["[{}; {}; {}]", "[np.float64({}), np.float64({}), np.float64({})]", "tensor([{}, {}, {}], device='cuda:0')"],
)
def test_a_printed_list_is_read_whatever_printed_it(form):
    cells = [form.format(*row).replace(*(".,", "..")[";" not in form]) for row in CHANCES]
    frame = pd.DataFrame({"y": CHANCES.argmax(1), "probs": cells})
    results = evaluate(CLASSES | {"scores": "probs", "score_type": "logit"}, frame)
    assert (results.setup.classes, results.value("accuracy")) == (["0", "1", "2"], 1)


def test_a_number_typed_as_text_does_not_change_the_real_numbers_beside_it(tmp_path):
    frame = pd.DataFrame({"y": [1.43, 2.25, 1.5], "p": [1.43, 2.25, "1,500"]})
    frame.to_excel(path := tmp_path / "a.xlsx", index=False)
    assert "thousands or decimals" in refusal(REGRESSION, path)
    assert evaluate(REGRESSION | {"decimal": "comma"}, path).value("mae") == 0


def test_a_total_is_refused_wherever_it_stands_and_so_is_a_subtotal():
    frame = measured(40)[["y", "p"]]
    for rows in ([frame.sum().to_frame().T, frame], [frame[:20], frame[:20].sum().to_frame().T, frame[20:]]):
        assert "total of other rows" in refusal(REGRESSION, pd.concat(rows))


def test_gzipped_parts_count(tmp_path):
    as_parts(scored(), tmp_path / "parts")
    (tmp_path / "parts/more.parquet.gz").write_bytes(gzip.compress(scored(50).to_parquet()))
    assert evaluate(BINARY, tmp_path / "parts").setup.n == 350


def test_a_header_merged_over_two_rows_and_formulas_with_no_values(tmp_path):
    book = openpyxl.Workbook()
    for row in (["y", "p", "twice"], [], [1, 0.9, "=2*B3"], [0, 0.2, "=2*B4"]):
        book.active.append(row)
    for column in "ABC":
        book.active.merge_cells(f"{column}1:{column}2")
    book.save(tmp_path / "a.xlsx")
    assert evaluate(BINARY, tmp_path / "a.xlsx").setup.n == 2
    assert "formulas" in refusal(BINARY | {"score": "twice"}, tmp_path / "a.xlsx")
