"""Every format gives what a plain CSV gives, for every file that a card can name."""

import gzip
import io
import json
from decimal import Decimal
from functools import cache
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter
from support import BINARY, REGRESSION, binary, numbers, refusal, regression, scored, task

from evalsheet import evaluate
from evalsheet.reading import source
from evalsheet.reading.read import read_table
from evalsheet.reading.table import Request


def as_parts(frame, path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for number, part in enumerate((frame[:70], frame[:0], frame[70:])):
        part.to_parquet(path / f"part-{number}.snappy.parquet", index=False)


def as_titled_sheet(frame, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Exported in March"]}).to_excel(book, sheet_name="About", index=False)
        frame.to_excel(book, sheet_name="Rows", startrow=3, startcol=1)


def as_zstd(frame, path):
    path.write_bytes(pa.compress(frame.to_csv().encode(), "zstd", asbytes=True))


def as_zip_from_a_mac(frame, path):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("out/rows.jsonl", frame.to_json(orient="records", lines=True))
        archive.writestr("__MACOSX/out/._rows.jsonl", b"\0")


def as_r_table(separator, quote='"'):
    def save(frame, path):
        rows = [[f"{quote}{name}{quote}" for name in frame]]
        rows += [[f"{quote}{n}{quote}", *map(str, row)] for n, row in enumerate(frame.to_numpy(object), 1)]
        path.write_text("".join(separator.join(row) + "\n" for row in rows))

    return save


def with_numeric_flags(frame):
    return frame.astype(dict.fromkeys(frame.select_dtypes(bool), int))


SAVERS = {
    "a.csv.zst": as_zstd,
    "a.zip": as_zip_from_a_mac,
    "a.csv.bz2": lambda frame, path: frame.to_csv(path),
    "a.feather": lambda frame, path: frame.to_feather(path),
    "a.dta": lambda frame, path: frame.to_stata(path),
    "a.sav": lambda frame, path: pyreadstat.write_sav(with_numeric_flags(frame), path),
    "a.xpt": lambda frame, path: pyreadstat.write_xport(with_numeric_flags(frame), path),
    "r spaces.txt": as_r_table(" "),
    "r tabs.txt": as_r_table("\t"),
    "r unquoted.txt": as_r_table("\t", quote=""),
    "columns.json": lambda frame, path: frame.to_json(path),
    "index.json": lambda frame, path: frame.to_json(path, orient="index", indent=2),
    "split.json": lambda frame, path: frame.to_json(path, orient="split"),
    "table.json": lambda frame, path: frame.to_json(path, orient="table"),
    "lists.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("list"))),
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.TSV.GZ": lambda frame, path: frame.to_csv(path, sep="\t", decimal=",", encoding="utf-16"),
    "a.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"), indent=2), "utf-8-sig"),
    "lines.json": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.xlsx": as_titled_sheet,
    "parts": as_parts,
    "no suffix": lambda frame, path: frame.to_parquet(path),
}


@pytest.fixture(scope="module")
def plain_numbers():
    return numbers(regression(scored(80).assign(key=range(80)), id="key", groups=["g"], weight="w", compare=["old"]))


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_serves_the_predictions_and_a_rival(name, tmp_path, plain_numbers):
    SAVERS[name](scored(80).assign(key=range(80)), path := tmp_path / name)
    keys = {"id": "key", "groups": ["g"], "weight": "w", "compare": {"old": {"file": path, "column": "old"}}}
    assert numbers(evaluate(REGRESSION | keys, path)) == plain_numbers


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_gives_up_its_columns_when_none_is_named(name, tmp_path):
    SAVERS[name](scored(), tmp_path / name)
    table = read_table(tmp_path / name, Request({}, lambda *_: True))
    assert (len(table), {"y", "p", "old", "g", "w"} - set(table.columns)) == (300, set())


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_serves_a_history_and_a_suite(name, tmp_path):
    other = pd.DataFrame({"y": np.arange(100) * 2.5, "skill": "a", "check": "b", "ok": np.arange(100) % 4 > 0})
    SAVERS[name](other, path := tmp_path / name)
    suite = {"file": path, "capability": "skill", "test": "check", "passed": "ok"}
    ahead = {"h": [1, 2, 3], "y": [250, 252.5, 255], "p": [255, 257.5, 260]}
    results = task("forecast", ahead, truth="y", prediction="p", horizon="h", history=path, behaviour=suite)
    assert (results.value("mase"), results.value("failure_rate")) == (2, 0.25)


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
    assert numbers(evaluate(REGRESSION | {"groups": "g"}, path)) == numbers(regression(frame, groups="g"))


CLASSES = {"name": "Test", "task": "multiclass", "truth": "y"}
CHANCES = np.random.default_rng(0).dirichlet([1, 1, 1], 30).round(4)


def truth_among(names):
    return np.array(names)[np.roll(CHANCES, 1, 0).argmax(1)]


@cache
def with_a_column_each(*names):
    frame = pd.DataFrame(CHANCES, columns=[f"p_{name}" for name in names]).assign(y=truth_among(names))
    return numbers(evaluate(CLASSES | {"scores": "p_*"}, frame))


@pytest.mark.parametrize("names", [["emu", "cat", "dog"], [2, 0, 1], [0, 1, 2]])
@pytest.mark.parametrize("form", ["frame", "parquet", "json", "csv", "numpy", "xlsx", "mapping", "json mapping"])
def test_a_column_of_lists_is_scores_in_the_order_of_the_classes(form, names, tmp_path):
    truth, path = truth_among(names), tmp_path / f"a.{form.split()[0]}"
    rows = [dict(zip(map(str, names), row, strict=True)) if "mapping" in form else row for row in CHANCES.tolist()]
    frame = pd.DataFrame({"y": truth, "probs": list(CHANCES) if form in ("numpy", "frame") else rows})
    save = {"parquet": frame.to_parquet, "xlsx": frame.to_excel, "json": lambda to: frame.to_json(to, orient="records")}
    save.get(form.split()[0], frame.to_csv)(path)
    keys = {"scores": "probs"} | ({} if names == [0, 1, 2] else {"classes": names})
    results = evaluate(CLASSES | keys, frame if form in ("frame", "mapping") else path)
    assert numbers(results) == with_a_column_each(*names)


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
        ("a.json", b'[{"y": 1, "p": 0.5},\n{"y": 0', "line 2: this is not a whole JSON array"),
        ("a.json", b"[[1, 0.5]]", "record 1: this is not a JSON object"),
        ("a.json", b'{\n  "accuracy": 0.9,\n  "model": "v2"\n}', "one JSON object, which holds no lists of rows"),
        ("a.jsonl", b'{"y": 1, "p": 0.5}\n\n{"y": 0, "p": 0.', "line 3: this is not a whole JSON object"),
        ("a.jsonl", b"{'y': 1, 'p': 0.5}\n", "not valid JSON"),
        ("a.json", b'{\n"y": 1\n}\n{\n"y": 0\n}', "line 4: this is not valid JSON, with one value to a line"),
        ("a.zst", pa.compress(b"y,p\n" + b"1,0.5\n" * 500, "zstd", asbytes=True)[:-3], "cut short"),
        ("a.dta", b"y,p\n1,0.5\n", "not a whole Stata file"),
        ("a.sas7bdat", b"y,p\n1,0.5\n", "not a whole SAS file"),
        ("a.csv", b"y,p\n11,1,5\n12,0,25\n", "line 2: this row has 3 fields"),
        ("a.json", b"[]", "empty"),
        ("a.csv", b"y,p\n1,0.5\ny,p\n0,0.2\n", "line 3: this row repeats the header"),
        ("a.csv", b"who;y;p\na;1;0,5\nb;0;0,2\nAverage;1;0,35\n;;\n", "line 4: this row sums up"),
        ("a.csv", b"y,p,note\n1,0.5," + b"x" * 21_000_000 + b"\n0,0.1,\n", "limit of 10,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(BINARY, tmp_path / name)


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


@pytest.mark.parametrize("calculated", [False, True])
def test_formulas_that_a_script_stored_as_zero_are_refused(calculated, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write_formula("B2", "=1+1")
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "p", "unread"])
        for row, y in enumerate([0, 10, 30], 1):
            sheet.write(row, 0, y)
            sheet.write_formula(row, 1, f"=2*A{row + 1}", value=2 * y if calculated else 0)
            sheet.write_formula(row, 2, f"=3*A{row + 1}")
    if calculated:
        assert evaluate(REGRESSION, tmp_path / "a.xlsx").value("mae") == pytest.approx(40 / 3)
    else:
        assert "column 'p': its formulas have never been calculated" in refusal(REGRESSION, tmp_path / "a.xlsx")


def test_a_zip_of_several_files_names_them(tmp_path):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("train.csv", "test.csv"):
            archive.writestr(name, scored().to_csv())
    assert "holds 'train.csv', 'test.csv'" in refusal(BINARY, tmp_path / "a.zip")


@pytest.mark.parametrize("scale", [0, 9])
def test_long_decimal_ids_stay_apart(scale, tmp_path):
    ids = pa.array([Decimal(10**20 + n) for n in range(300)], pa.decimal128(38, scale))
    scores = pa.array([Decimal(str(p)) for p in scored().p], pa.decimal128(4, 3))
    pq.write_table(pa.table({"y": scored().y, "p": scores, "case": ids}), tmp_path / "a.parquet")
    scored().assign(case=[str(10**20 + n) for n in range(300)])[::-1].to_csv(tmp_path / "old.csv")
    rival = {"old": {"file": tmp_path / "old.csv", "column": "old"}}
    results = evaluate(REGRESSION | {"id": "case", "compare": rival}, tmp_path / "a.parquet")
    assert numbers(results) == numbers(regression(scored(), compare=["old"]))


@pytest.mark.parametrize("name", ["a.parquet", "a.feather"])
def test_ids_in_a_range_index_join_a_rival(name, tmp_path):
    frame = scored().set_axis(pd.RangeIndex(1000, 1600, 2, name="case"))
    (frame.to_parquet if "parquet" in name else frame.to_feather)(tmp_path / name)
    frame[::-1].to_csv(tmp_path / "old.csv")
    rival = {"old": {"file": tmp_path / "old.csv", "column": "old"}}
    results = evaluate(REGRESSION | {"id": "case", "compare": rival}, tmp_path / name)
    assert numbers(results) == numbers(regression(scored(), compare=["old"]))


def test_value_labels_name_the_groups_and_statas_floats_are_as_they_print(tmp_path):
    frame = pd.DataFrame({"y": [1, 0] * 20, "p": np.float32([0.7, 0.1] * 20), "sex": [1] * 15 + [2] * 25})
    labels = {"sex": {1: "female", 2: "male"}}
    frame.to_stata(tmp_path / "a.dta", value_labels=labels)
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    for name in ("a.dta", "a.sav"):
        results = evaluate(BINARY | {"groups": "sex"}, tmp_path / name)
        assert results.estimate("roc_auc", slice={"sex": "female"}).n == 15
    assert evaluate(BINARY | {"threshold": 0.7}, tmp_path / "a.dta").value("tp") == 20


@pytest.mark.parametrize(
    "convert",
    [
        pa.table,
        lambda frame: pl.from_pandas(frame).cast({"g": pl.Categorical, "p": pl.Float32}),
        lambda frame: frame.to_dict("list"),
        lambda frame: {"y": frame.y.set_axis(frame.index[::-1]), "p": frame.p, "g": pa.array(frame.g)},
    ],
)
def test_arrays_and_arrow_tables_are_read_by_position(convert):
    assert numbers(evaluate(REGRESSION | {"groups": "g"}, convert(scored(40)))) == numbers(
        regression(scored(40), groups="g")
    )


def test_an_array_of_two_dimensions_is_a_column_of_lists_and_lengths_must_agree():
    arrays = {"y": CHANCES.argmax(1), "probs": CHANCES}
    for table in (arrays, pl.DataFrame(arrays)):
        assert evaluate(CLASSES | {"scores": "probs"}, table).value("accuracy") == 1
    assert "differ in length: {'y': 2, 'p': 1}" in refusal(BINARY, {"y": [0, 1], "p": [0.5]})
