"""A file as people save it gives the numbers of a clean one, or a message that names the cause."""

import unicodedata
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import BINARY, LABELS, REGRESSION, binary, labelled, measured, numbers, refusal, regression, scored

from evalsheet import InputError, evaluate
from evalsheet.reading.read import read_table
from evalsheet.reading.table import Request
from evalsheet.text import decode

FRAME = scored(60)[["y", "p", "g"]].replace({"g": {"a": "Köln €£", "b": "São Paulo", "c": "NA"}})
CARD = BINARY | {"groups": ["g"]}
QUICK = REGRESSION | {"groups": ["g"]}
"""For the same columns, with less to work out."""
CLEAN = FRAME.to_csv(index=False)


@pytest.fixture(scope="module")
def clean_numbers():
    return numbers(evaluate(QUICK, FRAME))


@pytest.fixture(scope="module")
def binary_numbers():
    return numbers(evaluate(CARD, FRAME))


@pytest.fixture
def save(tmp_path):
    def write(content, name="predictions.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def with_line(number, text):
    lines = CLEAN.splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


SAVINGS = {
    "clean": CLEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "unicode text": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "european": FRAME.to_csv(index=False, sep=";", decimal=","),
    "pipes": FRAME.to_csv(index=False, sep="|"),
    "quoted": FRAME.to_csv(index=False, quoting=1),
    "quoted with spaces": FRAME.to_csv(index=False, quoting=1).replace('","', '", "'),
    "index column": FRAME.to_csv(),
    "title": 'Export of "March", final\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n", 3) + "\n \n",
    "trailing separators": "y,p,g\n" + CLEAN.split("\n", 1)[1].replace("\n", ",\n"),
    "some trailing separators": CLEAN.replace("\n", ",,\n", 17),
    "header case": CLEAN.replace("y,p,g", " Y , P,G "),
    "percentages": FRAME.assign(p=[f"{100 * p:.1f}%" for p in FRAME.p]).to_csv(index=False),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "one name in capitals": CLEAN.replace("São Paulo", "SÃO  PAULO", 2),
    "line breaks in a cell": FRAME.assign(note='first\n"second"').to_csv(index=False),
}  # fmt: skip


@pytest.mark.parametrize("saving", SAVINGS)
def test_ways_of_saving_give_the_same_numbers(save, saving, clean_numbers):
    assert numbers(evaluate(QUICK, save(SAVINGS[saving]))) == clean_numbers


def test_mixed_spellings_of_the_labels_give_the_same_numbers(save, binary_numbers):
    spellings = [["no", "FALSE", "0.0"], ["Yes ", "true", "1"]]
    mixed = FRAME.assign(y=[spellings[y][i % 3] for i, y in enumerate(FRAME.y)])
    assert numbers(evaluate(CARD, save(mixed.to_csv(index=False)))) == binary_numbers


def test_parquet_gives_the_same_numbers(tmp_path, binary_numbers):
    FRAME.astype({"y": bool, "p": "float32", "g": "category"}).to_parquet(tmp_path / "p.parquet")
    assert numbers(evaluate(CARD, tmp_path / "p.parquet")) == binary_numbers


def test_a_float32_score_on_the_threshold_is_flagged():
    assert binary({"y": [1, 0], "p": np.float32([0.7, 0.1])}, threshold=0.7).value("tp") == 1


def test_pandas_own_types_and_a_named_index():
    frame = scored().assign(band=lambda f: pd.cut(f.p, [-1, 0.5, 1]), mixed=[1, "one", None] * 100)
    results = binary(frame.convert_dtypes().set_index("g"), groups=["g", "band", "mixed"])
    for slice, rows in (({"g": "a"}, frame.g == "a"), ({"band": "(0.5, 1.0]"}, frame.p > 0.5)):
        assert results.estimate("accuracy", slice=slice).n == rows.sum()
    assert results.estimate("accuracy", slice={"mixed": "(missing)"}).n == 100


@pytest.mark.parametrize(
    ("content", "keys", "mae"),
    [
        ('y,p\n"1,200.5",1000\n"2,000",2000\n', {}, 100.25),
        ("y;p\n1.200,5;1000\n2.000;2 000\n", {}, 100.25),
        ("y;p\n1.200;1000\n2;2\n", {"decimal": "comma"}, 100),
        ("y;p\n1.200;1\n2;2\n", {"decimal": "point"}, 0.1),
        ("y\tp\n1.268\t1.168\n989\t889\n", {"decimal": "comma"}, 100),
        ("y\tp\n1.268\t1.168\n0.989\t0.889\n", {}, 0.1),
        ("y,p\n1.268,1.168\n2.989,2.889\n", {}, 0.1),
        ("y,p\n−1.5,1e0\n+2,2.\n", {}, 1.25),
    ],
)
def test_number_formats(save, content, keys, mae):
    assert evaluate(REGRESSION | keys, save(content)).value("mae") == pytest.approx(mae)


@pytest.mark.parametrize(
    "content",
    ['y,p\n"1,200",900\n5,6\n', *(f"y{s}p\n1.200{s}900\n5{s}6\n" for s in ";\t| "), "y,p\n1.268,900\n989,6\n"],
)
def test_a_number_that_reads_both_ways_is_not_guessed(save, content):
    message = refusal(REGRESSION, save(content))
    assert "line 2" in message
    assert "decimal: comma" in message


BROKEN = {
    "blank score": (with_line(17, "1,,NA"), ["line 17", "'p'", "missing: drop"]),
    "blank truth": (with_line(9, ",0.5,NA"), ["line 9", "'y'", "missing: drop"]),
    "nan": (with_line(9, "1,NaN,NA"), ["line 9", "blank"]),
    "infinite": (with_line(9, "1,inf,NA"), ["line 9", "infinite"]),
    "words": (with_line(9, "1,high,NA"), ["line 9", "'high' is not a number"]),
    "logit": (with_line(9, "1,-2.2,NA"), ["line 9", "score_type"]),
    "third label": (with_line(9, "maybe,0.5,NA"), ["line 9", "'maybe' is a third label"]),
    "extra field": (with_line(23, "1,0.5,NA,x"), ["line 23", "4 fields"]),
    "short row": (with_line(23, "1,0.5"), ["line 23", "2 fields"]),
    "open quote": (with_line(29, '1,0.5,"NA'), ["line 29", "quote"]),
    "two open quotes": (with_line(29, '1,0.5,"NA') + '\n1,0.5,"NA', ["line 29", "quote"]),
    "after a title and a gap": ("Title\n" + with_line(9, "\n1,,NA"), ["line 11"]),
    "after a cell of two lines": ('y,p,g\n1,0.5,"a\nb",\n0,0.5,"c\n\nd"\n1,0.5\n1\n', ["line 7", "line 8"]),
    "duplicate header": (with_line(1, "y,p,p"), ["line 1", "columns 2 and 3"]),
    "misspelt header": (with_line(1, "y,p,gg"), ["line 1", "no column 'g'", "`groups`", "'gg'"]),
    "empty": ("", ["empty"]),
    "header only": ("y,p,g\n", ["no rows"]),
    "not text": (bytes(range(256)), ["not text"]),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_file_is_refused_with_its_line_and_cause(save, fault):
    content, words = BROKEN[fault]
    message = refusal(CARD, save(content))
    assert all(word in message for word in ["predictions.csv", "Fix:", *words]), message


def test_between_tabs_quotes_are_text_unless_they_were_written_to_quote(save):
    said = ['"Hello," he said.', '"Open, and never closed', 'a 5" disk', '"Yes."']
    by_hand = "n\tsaid\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(said))
    for content in (by_hand, pd.DataFrame({"said": said}).to_csv(sep="\t", index_label="n")):
        assert read_table(save(content), Request({"said": "truth"})).columns["said"].to_pylist() == said


def test_a_value_of_several_lines_is_kept_whole_beside_ragged_rows(save):
    table = read_table(save('n,said\n1,"a, ""b""\n\nc",\n\n2, "d,e"\n3,f,,\n'), Request({"said": "truth"}))
    assert table.columns["said"].to_pylist() == ['a, "b"\n\nc', "d,e", "f"]
    assert [table.locate(row) for row in range(3)] == ["line 2", "line 6", "line 7"]


def test_a_frames_hash_follows_its_values_and_not_their_layout():
    whole, request = pa.table(FRAME.assign(p=FRAME.p.where(FRAME.y == 1))), Request({"p": "score", "g": "groups"})
    pieces = pa.concat_tables([whole[:7], whole[:9][7:], whole[9:]])
    assert read_table(pieces, request).sha256 == read_table(whole, request).sha256
    assert read_table(whole[1:], request).sha256 != read_table(whole[:-1], request).sha256


def test_files_that_are_not_there_or_not_what_they_claim(save, tmp_path):
    assert "cannot be read" in refusal(CARD, tmp_path / "absent.csv")
    assert "not a whole Parquet file" in refusal(CARD, save(CLEAN, "p.parquet"))
    assert "not a whole xlsx" in refusal(CARD, save(CLEAN, "p.xlsx"))
    assert "DataFrame" in refusal(CARD, [1, 2])


def test_several_faults_are_reported_at_once():
    frame = {"y": [1, 0, None], "p": [0.5, 7, 0.5], "w": [-1, 1, 1]}
    message = refusal(BINARY | {"weight": "w"}, pd.DataFrame(frame))
    assert all(f"row {row}" in message for row in (1, 2, 3))


def test_blank_rows_are_dropped_only_on_request_and_counted(save):
    results = evaluate(CARD | {"missing": "drop"}, save(with_line(2, "1,,NA")))
    assert numbers(results) == numbers(evaluate(CARD, FRAME[1:]))
    assert (results.setup.n, results.setup.dropped) == (59, 1)
    assert "rows_dropped" in [finding.code for finding in results.findings]


def test_a_row_with_only_unread_columns_filled_is_a_blank_and_not_an_empty_line(save):
    assert "line 3" in refusal(BINARY, save("y,p,note\n1,0.5,a\n,,b\n0,0.1,c\n"))


def test_word_labels_need_a_positive_class_that_exists():
    frame = pd.DataFrame({"y": ["fraud", "ok", "ok"], "said": ["FRAUD ", "fraud", "ok"]})
    assert "`positive: fraud`" in refusal(LABELS, frame)
    assert "Did you mean 'fraud'" in refusal(LABELS | {"positive": "fraudd"}, frame)
    assert labelled(frame, positive="Fraud").value("precision") == 0.5


@pytest.mark.parametrize("negative", ["ok", "None"])
def test_na_is_a_blank_however_common_it_is(negative):
    frame = {"y": ["fraud", negative, "NA", "NA", "NA"], "p": [0.9, 0.1, 0.8, 0.8, 0.8]}
    results = binary(frame, positive="fraud", missing="drop")
    assert (results.setup.dropped, results.value("tn"), results.value("fp")) == (3, 1, 0)


def test_labels_that_do_not_match_the_truths_are_blamed_where_they_stand():
    for truth in (["spam", "ham"], ["spam", "spam"]):
        frame = pd.DataFrame({"y": truth, "said": [1, 0]})
        assert "row 1, column 'said'" in refusal(LABELS | {"positive": "spam"}, frame)
    rule = scored(5).assign(rule=["yes", "no", "no", "yes", "maybe"])
    assert "row 5, column 'rule': 'maybe'" in refusal(BINARY | {"baseline": {"column": "rule"}}, rule)


def test_a_positive_class_may_be_absent_but_not_misspelt():
    assert binary(scored().assign(y="normal"), positive="abnormal").value("base_rate") == 0
    assert "Did you mean 'fraud'" in refusal(BINARY | {"positive": "frod"}, scored().assign(y="fraud"))


@pytest.mark.parametrize("content", ["y,p\n12%,12.5\n14%,13.5\n", "y;p\n1.234;1200.5\n2.500;2400.25\n"])
def test_columns_written_in_different_styles_are_refused(save, content):
    assert "different styles" in refusal(REGRESSION, save(content))


def test_a_decimal_comma_never_touches_a_typed_number():
    assert regression({"y": ["1,1", "2,2"], "p": np.float32([1.125, 2.125])}).value("mae") == pytest.approx(0.05)


@pytest.mark.parametrize("as_parquet", [False, True])
def test_stored_integers_never_pass_for_numbers_or_names(tmp_path, as_parquet):
    months = pd.period_range("2024-01", periods=2, freq="M").repeat(10)
    source = measured(20).assign(
        wait=pd.to_timedelta(range(20), "D"), month=months, who=[UUID(int=n) for n in range(20)]
    )
    if as_parquet:
        source.to_parquet(tmp_path / "p.parquet")
        source = tmp_path / "p.parquet"
    assert "is not a number" in refusal(REGRESSION | {"truth": "wait"}, source)
    results = evaluate(REGRESSION | {"groups": ["month"], "id": "who"}, source)
    assert results.estimate("mae", slice={"month": "2024-02"}).n == 10


def test_odd_objects_in_a_dataframe_are_read_as_they_print():
    frame = scored(20).assign(g=pd.Series([["a"], "b\udcff"] * 10, dtype=object), p=lambda f: f.p.astype(np.longdouble))
    frame.index = pd.MultiIndex.from_arrays([range(20)] * 2, names=["twin", "twin"])
    assert binary(frame, groups=["g"]).estimate("brier", slice={"g": "['a']"}).n == 10


def test_scores_given_as_labels_are_refused():
    assert "`score`" in refusal(LABELS | {"prediction": "p"}, scored())


NATIONAL = {"cp1251": "Москва", "gbk": "北京", "shift_jis": "東京", "cp1250": "Łódź", "cp1253": "Αθήνα"}


@pytest.mark.parametrize("encoding", NATIONAL)
def test_a_national_encoding_is_asked_for_and_then_serves_every_file(save, encoding):
    city = NATIONAL[encoding]
    frame = scored(60).assign(g=city, case=[f"{city}{n}" for n in range(60)])
    path, card = save(frame.to_csv().encode(encoding)), QUICK | {"id": "case"}
    assert "`encoding" in refusal(card, path)
    rivals = {
        "alike": {"file": save(frame.to_csv().encode(encoding), "alike.csv"), "column": "old"},
        "unicode": {"file": save(frame.to_csv(), "unicode.csv"), "column": "old"},
        "own": {"file": save(frame.to_csv().encode("utf-16-le"), "own.csv"), "column": "old", "encoding": "utf-16-le"},
    }
    results = evaluate(card | {"encoding": encoding, "compare": rivals}, path)
    assert results.estimate("mae", slice={"g": city}).n == 60
    assert "no encoding 'klingon'" in refusal(card | {"encoding": "klingon"}, path)


WESTERN = (
    "Zürich Málaga Besançon £10–20 Città Västerås it’s Tromsø Bodø Genève naïve Århus Reykjavík Sigtýrsson cœur "
    "São Jyväskylä ÉTÉ à Ø µg m³ nº °C ½ €€€ «oui» „gut“ ¿Qué Nestlé®"
)
OTHER_SCRIPTS = {
    "cp1251": ["Москва", "да", "нет", "м", "Ж", "Уфа", "Windows-версия"],
    "gbk": ["北京", "男", "是", "否", "高", "1班"],
    "shift_jis": ["東京", "男", "女", "はい", "カタカナ", "日", "前田", "日曜日"],
    "cp1250": ["Łódź", "Michał", "Dvořák Přemysl Třebíč Litoměřice"],
}


@pytest.mark.parametrize("word", [*WESTERN.split(), WESTERN])
def test_western_text_needs_no_encoding(word):
    text = f"y,g\n1,{word}\n"
    assert decode(text.encode("cp1252"), "a.csv") == (text, "Windows-1252")


@pytest.mark.parametrize(("encoding", "word"), [(e, word) for e, words in OTHER_SCRIPTS.items() for word in words])
def test_one_word_in_another_encoding_is_enough_to_ask(encoding, word):
    with pytest.raises(InputError, match="`encoding: gbk`"):
        decode(f"y,g\n1,{word}\n".encode(encoding), "a.csv")


def test_a_card_and_a_short_file_in_windows_1252_keep_their_names(save):
    save(FRAME.assign(g="Tromsø").to_csv().encode("cp1252"))
    card = "name: Bodø\ntask: binary\npredictions: predictions.csv\ntruth: y\nscore: p\ngroups: [g]\n"
    results = evaluate(save(card.encode("cp1252"), "card.yaml"))
    assert (results.settings.name, results.estimate("roc_auc", slice={"g": "Tromsø"}).n) == ("Bodø", 60)


HEADERLESS = {
    "a TREC run": "301 Q0 FBIS3-10082 1 12.5 bm25\n301 Q0 LA070789-0011 2 11.25 bm25\n302 Q0 FT921-7 1 -0.5 bm25\n",
    "TREC judgements": "q1\t0\td1\t1\nq1\t0\td2\t0\n",
    "numbers": "1,0.9\n0,0.25\n",
    "words": "cat,dog\ncat,cat\ndog,dog\n",
}


@pytest.mark.parametrize("kind", HEADERLESS)
@pytest.mark.parametrize("wanted", [{"y": "truth", "p": "score"}, {}], ids=["for a card", "for init"])
def test_a_file_with_no_header_is_told_so(save, kind, wanted):
    with pytest.raises(InputError, match="line 1: there is no header"):
        read_table(save(HEADERLESS[kind]), Request(wanted, lambda *_: True))


def test_a_sheet_with_no_header_is_told_so(tmp_path):
    FRAME[["y", "p"]].to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert "row 1: there is no header" in refusal(BINARY, tmp_path / "a.xlsx")


@pytest.mark.parametrize("header", ["0,1,2", ",0,1", "y,0.1,0.9", "y1,y2,y3", "y,2023,2024"])
def test_names_that_look_like_values_are_still_a_header(save, header):
    assert len(read_table(save(f"{header}\n1,0.5,0.5\n0,0.2,0.8\n"), Request({}, lambda *_: True))) == 2


def test_a_row_is_a_second_header_only_if_it_is_so_in_every_column(save):
    request = Request({"c": "capability", "t": "test", "ok": "passed"})
    assert len(read_table(save("c,t,ok\nc,t,yes\nc,u,no\n"), request)) == 2
    with pytest.raises(InputError, match="line 3: this row repeats the header"):
        read_table(save(",c,t,ok\n0,c,t,yes\n,C,T,OK\n"), request)


def test_nul_padding_changes_no_id_cluster_or_group(save):
    frame = FRAME.assign(case=[f"c{n // 2}" for n in range(60)])
    padded = frame.copy()
    padded.loc[::2, ["g", "case"]] += "\0\0"
    for key in ("id", "cluster"):
        results = evaluate(QUICK | {key: "case"}, save(padded.to_csv(index=False)))
        assert [each.units for each in results.setup.dependence] == [30]
        assert numbers(results) == numbers(evaluate(QUICK | {key: "case"}, frame))


def test_a_few_crossed_quantiles_are_sorted_and_counted_but_swapped_columns_are_refused():
    frame, keys = measured(), {"prediction_intervals": {0.8: ["low", "high"]}}
    crossed = frame.copy()
    crossed.loc[:2, ["low", "high"]] = frame.loc[:2, ["high", "low"]].to_numpy()
    results = regression(crossed, **keys)
    assert numbers(results) == numbers(regression(frame, **keys))
    assert "80% prediction interval were crossed on 3 rows" in " ".join(results.setup.notes)
    assert "[low, high]" in refusal(REGRESSION | {"prediction_intervals": {0.8: ["high", "low"]}}, frame)


def test_a_card_may_merge_mappings(save):
    save(scored().to_csv())
    card = """
    <<: [{task: binary, name: First}, {name: Second, truth: y, score: old}]
    score: p
    predictions: predictions.csv
    compare:
      a: &rival {column: old, threshold: 0.3}
      b: {<<: *rival, threshold: 0.6}
    """
    stored = evaluate(save(card, "card.yaml")).card
    assert (stored["name"], stored["score"], stored["compare"]["b"]["column"]) == ("First", "p", "old")
    assert stored["compare"]["a"]["threshold"] != stored["compare"]["b"]["threshold"]
    assert "line 1: `<<` merges mappings" in refusal(save("<<: text", "card.yaml"))


def test_nothing_left_to_score():
    assert "no row is left" in refusal(BINARY | {"weight": "w"}, scored().assign(w=0))


def test_where_matches_any_spelling_and_refuses_a_value_that_no_row_has():
    frame = scored().assign(live=lambda f: f.g == "a", day=pd.Timestamp("2024-01-01"))
    assert binary(frame, where={"live": "yes", "day": "2024-01-01"}).setup.n == frame.live.sum()
    assert "'bb'" in refusal(BINARY | {"where": {"g": ["a", "bb"]}}, frame)


def test_where_keeps_apart_codes_that_differ_by_a_trailing_zero():
    frame = scored(60).assign(code=["250", "250.0", "401.0"] * 20)
    assert [binary(frame, where={"code": code}).setup.n for code in ("250", "250.0", "401")] == [20, 20, 20]
