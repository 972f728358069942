"""A folder, a glob or a list of files is one table."""

import json

import pytest
from support import BINARY, REGRESSION, numbers, refusal, regression, scored

from evalsheet import evaluate
from evalsheet.reading.parts import find_parts

FRAME = scored(120)


@pytest.fixture
def folder(tmp_path):
    """As Spark writes CSV, under a name that a glob would misread."""
    (out := tmp_path / "run [1]/out").mkdir(parents=True)
    for name in ("_SUCCESS", ".part-0.csv.crc", "README.md", "part-3.csv"):
        (out / name).write_text("" if name.startswith("part") else "notes")
    FRAME[:100].to_csv(out / "part-0.csv", index=False)
    FRAME[:0].to_csv(out / "part-1.csv", index=False)
    FRAME[100:].iloc[:, ::-1].to_csv(out / "part-2.csv", index=False)
    return out


@pytest.mark.parametrize("named", ["out", "out/part-[012].csv", "o*", ["out/part-0.csv", "out/*2.csv"]])
def test_parts_are_read_and_verified_and_no_path_is_kept(named, folder, command):
    (card := folder.parent / "card.yaml").write_text(json.dumps(REGRESSION | {"predictions": named}))
    results = evaluate(card)
    assert numbers(results) == numbers(regression(FRAME))
    assert "/" not in results.card["predictions"] + results.provenance.inputs[0].name
    command("report", str(card), "--out", "report", "--format", "json")
    assert command("verify", "report", "--inputs", str(card)).exit_code == 0
    FRAME[1:100].to_csv(folder / "part-0.csv", index=False)
    assert "SHA-256 differs" in command("verify", "report", "--inputs", str(card)).output


def test_a_bad_row_gives_its_file_and_line_among_the_rows_chosen(folder):
    (folder / "part-1.csv").write_text("g,y,p\nb,1,0.5\n\na,1,high\n")
    assert "line 4 of part-1.csv, column 'p'" in refusal(BINARY | {"where": {"g": "a"}}, folder)
    assert "no file" in refusal(BINARY, folder / "*.tsv")


def test_parts_may_differ_in_format_and_be_named_for_a_value(tmp_path):
    for (name, part), suffix in zip(FRAME.groupby("g"), ("csv", "parquet", "json"), strict=True):
        (tmp_path / f"G={name}").mkdir()
        getattr(part.drop(columns="g"), f"to_{suffix}")(tmp_path / f"G={name}/rows.{suffix}")
    assert numbers(evaluate(REGRESSION | {"groups": "g"}, tmp_path / "*/rows.*")) == numbers(
        regression(FRAME, groups="g")
    )


@pytest.mark.parametrize("named", ["", "data", "data/*.parquet"])
@pytest.mark.parametrize(
    ("kind", "log"), [("Delta", "_delta_log/0.json"), ("Iceberg", "metadata/v1.metadata.json"), ("Hudi", ".hoodie/a")]
)
def test_a_table_that_keeps_replaced_files_is_refused(kind, log, named, tmp_path):
    for path in (tmp_path / log, tmp_path / "data/a.parquet"):
        path.parent.mkdir()
        FRAME.to_parquet(path)
    assert f"{kind} table" in refusal(BINARY, tmp_path / named)


def test_folders_that_name_a_value_supply_its_column_and_can_be_verified(command, tmp_path):
    frame = scored().assign(g=lambda f: f.g.replace({"a": "São Paulo/SP"}))
    frame.to_parquet(tmp_path / "parts", partition_cols=["g"], index=False)
    (tmp_path / "card.yaml").write_text(json.dumps(REGRESSION | {"groups": ["g"], "predictions": "parts"}))
    assert numbers(evaluate("card.yaml")) == numbers(regression(frame, groups=["g"]))
    command("report", "card.yaml", "--out", "out", "--format", "json")
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0
    next((tmp_path / "parts").rglob("*.parquet")).unlink()
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 1


def test_a_report_written_among_the_parts_is_not_one_of_them(tmp_path):
    scored().to_csv(tmp_path / "part-0.csv")
    first = evaluate(BINARY, tmp_path)
    first.write(tmp_path / "report", formats=["json"])
    assert evaluate(BINARY, tmp_path).provenance.inputs == first.provenance.inputs


def test_a_folder_named_for_a_checkpoints_path_is_not_hidden(tmp_path):
    for name in ("__models__v2/samples_a.jsonl", ".__v1/results_b.json", "__MACOSX/c.csv", "_temporary/0/d.csv"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("x")
    assert set(find_parts([tmp_path])) == {"__models__v2/samples_a.jsonl", ".__v1/results_b.json"}
