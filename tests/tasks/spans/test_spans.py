"""Spans against seqeval, their files in each form, and what their report says and draws."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from seqeval.metrics import classification_report, f1_score
from support import codes, numbers, refusal, refused, task
from taggings import TOKENS, as_lists, tagged

from evalsheet.pipeline import prepare
from evalsheet.tasks.loading import load_card
from evalsheet.tasks.spans import sections
from evalsheet.tasks.spans.series import Outcomes

FRAME = tagged()
EXPECTED, OLD = (f1_score(*as_lists(FRAME, "y", name)) for name in ("p", "old"))
SPANS = {"name": "T", "task": "spans"}
CONLL, LISTS = SPANS | {"predictions": "p.conll"}, SPANS | {"truth": "y", "prediction": "p"}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def results():
    return task("spans", FRAME, **TOKENS, compare=["old"], groups=["g"])


def f1(card, frame=None, rival=None):
    study = prepare(*load_card(card), frame)[0]
    return (study.rivals[rival] if rival else study.scorecard)[study.headline].value(study.headline)


def conll(column="p", documents=False):
    sentences = (
        "".join(f"# NN {y} {p}\n" for y, p in zip(*pair, strict=True))
        for pair in zip(*as_lists(FRAME, "y", column), strict=True)
    )
    return "\n".join("-DOCSTART- -X- O O\n\n" * (documents and not at % 4) + each for at, each in enumerate(sentences))


@pytest.mark.parametrize("prefixes", ["BI", "I", "BIES"])
def test_each_type_matches_seqeval_in_every_scheme(prefixes):
    frame = tagged(prefixes=prefixes)
    results, report = (
        task("spans", frame, **TOKENS),
        classification_report(*as_lists(frame, "y", "p"), output_dict=True),
    )
    for key, theirs in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
        assert results.value(f"micro_{key}") == pytest.approx(report["micro avg"][theirs])
        for name in ("PER", "LOC", "WORK-OF-ART"):
            assert results.value(key, at={"class": name}) == pytest.approx(report[name][theirs])
    assert Outcomes.of(results).true == [report[name]["support"] for name in results.setup.classes]


@pytest.mark.parametrize("letters", ["BILU", "bmes"])
def test_other_letters_for_the_same_places_read_alike(letters):
    frame = tagged(prefixes="BIES")
    relettered = frame.replace({f"^{old}-": f"{new}-" for old, new in zip("BIES", letters, strict=True)}, regex=True)
    assert f1(SPANS | TOKENS, relettered) == pytest.approx(f1_score(*as_lists(frame, "y", "p")))


def test_groups_and_rivals_are_pooled_over_their_own_sentences(results):
    odd = f1_score(*as_lists(FRAME[FRAME.g == "odd"], "y", "p"))
    assert results.estimate("micro_f1", slice={"g": "odd"}).value == pytest.approx(odd)
    assert results.difference("micro_f1", against="old").value == pytest.approx(EXPECTED - OLD)
    assert results.difference("f1", against="old", at={"class": "PER"}).verdict == "better"
    assert results.setup.n == 120


def test_the_order_of_the_sentences_moves_no_number(results):
    backwards = FRAME.sort_values("s", ascending=False, kind="stable")
    assert numbers(task("spans", backwards, **TOKENS, compare=["old"], groups=["g"])) == pytest.approx(numbers(results))


def test_each_kind_of_mistake_is_counted_drawn_and_set_against_chance():
    truth, said = "B-A O B-A O B-A I-A O B-A O O", "B-A O B-B O B-A O O O O B-A"
    results = task("spans", {"y": [truth] * 12, "p": [said] * 12}, truth="y", prediction="p")
    assert [part.number for part in results.summary.breakdown.parts] == ["25"] * 4
    assert results.summary.breakdown.note.startswith("For every 100, it also makes 25 marks")
    # Three true spans of type A and one token, each hit by any of three such marks among ten places.
    assert results.value("micro_recall", model="baseline") == pytest.approx(3 * 3 / 10 / 4)
    bars = plotted(sections.mistakes, results)["Mistakes by type"].axes.patches
    assert [(bar.get_x(), bar.get_width()) for bar in bars] == [(0, 0.25), (0.25, 0.25), (0.5, 0.25)]
    assert "unmatched_types" in codes(results)


def test_the_chart_of_types_plots_their_recall(results):
    bars = plotted(sections.types, results)["Results by type"].segments
    recalls = [results.estimate("recall", at={"class": name}) for name in results.setup.classes]
    assert sorted((start[0], end[0]) for start, end in bars) == sorted((each.low, each.high) for each in recalls)


def test_a_model_that_marks_nothing_gets_no_credit_for_its_tokens():
    results = task("spans", FRAME.assign(p="O"), **TOKENS)
    assert (results.value("micro_f1"), results.value("micro_precision")) == (0, None)
    assert results.findings[0].severity == "critical"
    assert "It marks nothing at all." in results.summary.verdict


def test_a_conll_file_with_a_rival_and_documents_as_clusters():
    Path("p.conll").write_bytes(
        f"# text = a comment\n{conll(documents=True)}".replace("\n", "\r\n").encode("utf-8-sig")
    )
    Path("old.conll").write_text(conll("old").replace(" ", "\t"))
    card = CONLL | {"compare": {"old": {"file": "old.conll"}}}
    assert (f1(card), f1(card, rival="old")) == pytest.approx((EXPECTED, OLD))
    assert prepare(*load_card(card), None)[0].rows.dependence[0].record.units == 30


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_row_for_each_sentence_with_lists_of_tags(suffix, command):
    frame = pd.DataFrame(dict(zip(["labels", "predictions"], as_lists(FRAME, "y", "p"), strict=True)))
    if suffix == "jsonl":
        frame.to_json("p.jsonl", orient="records", lines=True)
    else:
        getattr(frame, f"to_{suffix}")(f"p.{suffix}", index=False)
    assert "for a spans task" in command("init", f"p.{suffix}").output
    assert f1("card.yaml") == pytest.approx(EXPECTED)


def test_numbered_tags_pass_over_padding():
    names = sorted(set(FRAME.y))
    truth, said = ([[names.index(tag) for tag in tags] for tags in side] for side in as_lists(FRAME, "y", "p"))
    frame = pd.DataFrame(
        {"y": [[each[0], -100, *each[1:]] for each in truth], "p": [[each[0], 0, *each[1:]] for each in said]}
    )
    assert f1(LISTS | {"tags": names}, frame) == pytest.approx(EXPECTED)
    assert "list their names under `tags`" in refusal(LISTS, frame)


def test_sentences_named_once_or_by_two_columns_and_a_rival_in_another_order():
    assert f1(SPANS | TOKENS, FRAME.assign(s=FRAME.s.mask(FRAME.s.duplicated()))) == pytest.approx(EXPECTED)
    restarting = FRAME.assign(doc=FRAME.s // 10, s=FRAME.s % 10)
    assert "comes back after others" in refusal(SPANS | TOKENS, restarting)
    restarting.assign(p=FRAME.old).sort_values("s", kind="stable").to_csv("old.csv", index=False)
    card = SPANS | TOKENS | {"sentence": ["doc", "s"], "compare": {"old": {"file": "old.csv"}}}
    assert (f1(card, restarting), f1(card, restarting, "old")) == pytest.approx((EXPECTED, OLD))
    long = pd.concat([FRAME.assign(m="new"), FRAME.assign(m="old", p=FRAME.old)])
    assert f1(SPANS | TOKENS | {"systems": {"column": "m", "ours": "new"}}, long, "old") == pytest.approx(OLD)


def test_a_blank_tag_stops_the_report_or_drops_its_whole_sentence():
    frame = FRAME.assign(p=FRAME.p.mask(FRAME.index == 1))
    assert "row 2, column 'p': the value is blank" in refusal(SPANS | TOKENS, frame)
    assert f1(SPANS | TOKENS | {"missing": "drop"}, frame) == pytest.approx(
        f1_score(*as_lists(FRAME[FRAME.s > 0], "y", "p"))
    )


@pytest.mark.parametrize(
    ("frame", "keys", "message"),
    [
        (FRAME.assign(p=FRAME.p.str.replace("B-", "")), {}, "is not a tag"),
        (FRAME, {"sentence": None}, "Add `sentence`"),
        (FRAME.assign(y="O"), {}, "the truth marks no span"),
        (FRAME.assign(g=np.arange(len(FRAME)) % 2), {"groups": ["g"]}, "which is of the same sentence"),
        ({"y": ["B-A O", "O O"], "p": ["B-A O", "O"]}, {"sentence": None}, "row 2, column 'p': this holds 1 tag"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(frame, keys, message):
    assert message in refused("spans", frame, **TOKENS | keys)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("EU NNP B-NP B-ORG\nrejects VBZ B-VP O\n", "have none in common"),
        ("EU B-ORG\nrejects O\n", "line 1: this line does not end in a true and a predicted tag"),
        ("a B-NP O O\nb B-NP B-X B-X\nc B-NP O\n", "line 3: this line has 3 fields, and most have 4"),
        (conll().replace("# NN O ", "# NN B-PER ", 1), "is not the one that the model's file has"),
        (conll().replace("\n\n", "\n", 1), "it has 120 sentences, and p.conll has 119"),
    ],
    ids=range(5),
)
def test_a_faulty_conll_file_is_refused_with_its_cause(text, message):
    Path("p.conll").write_text(text)
    Path("old.conll").write_text(conll("old") if len(text) > 100 else text)
    assert message in refusal(CONLL | {"compare": {"old": {"file": "old.conll"}}})


def test_init_knows_a_conll_file_and_columns_of_tags(command):
    Path("p.conll").write_text(conll())
    names = {"s": "sentence_id", "y": "gold", "p": "flair", "old": "elmo"}
    FRAME.rename(columns=names).assign(row_id=range(len(FRAME))).to_csv("p.csv", index=False)
    for name in ("p.conll", "p.csv"):
        assert "for a spans task" in command("init", name, "--out", f"{name}.yaml").output
        assert f1(f"{name}.yaml") == pytest.approx(EXPECTED)
    assert f1("p.csv.yaml", rival="elmo") == pytest.approx(OLD)


def test_tags_do_not_pass_for_classes():
    assert "`task: spans`" in refused("multiclass", FRAME, truth="y", prediction="p")
    inside = FRAME[FRAME.y != "O"]
    results = task("multiclass", FRAME, truth="y", prediction="p", ignore="O")
    assert results.value("accuracy") == pytest.approx((inside.y == inside.p).mean())
    blood = {"y": ["O", "B-", "B+", "A"] * 5, "p": ["O", "B-", "A", "A"] * 5}
    assert task("multiclass", blood, truth="y", prediction="p").value("accuracy") == 0.75


@pytest.mark.parametrize(
    "box", [{"bbox": [[1, 2, 3, 4]] * 6}, dict.fromkeys(["x_min", "y_min", "x_max", "y_max"], range(6))]
)
def test_object_detections_are_refused(box, command):
    frame = pd.DataFrame({"image_id": range(6), "category_id": [1, 2, 3] * 2, "score": np.linspace(0.1, 0.9, 6)} | box)
    frame.to_json("found.json", orient="records")
    refused_by_init = command("init", "found.json")
    assert refused_by_init.exit_code == 2
    card = {"name": "T", "predictions": "found.json"}
    as_binary = card | {"task": "binary", "truth": "category_id", "score": "score"}
    for message in (refused_by_init.output, *map(refusal, [card | {"task": "detection"}, card | SPANS, as_binary])):
        assert "object detections are not supported" in " ".join(message.split())
