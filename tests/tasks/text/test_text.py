import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
import pandas as pd
import pytest
import sacrebleu
from charts import plotted, undrawn_html
from support import ROOT, Page, codes, numbers, refusal, refused, task

from evalsheet import evaluate
from evalsheet.card.yaml import parse
from evalsheet.tasks.text import sections
from evalsheet.tasks.text.normalise import normalised
from evalsheet.tasks.text.series import Signatures
from simulations.texts import garbled, sentences

KEYS = {"truth": "ref", "prediction": "hyp"}


@cache
def corpus(rows=120):
    rng = np.random.default_rng(0)
    said = sentences(rng, rows)
    texts = {name: garbled(rng, said, rate) for name, rate in (("hyp", 0.15), ("old", 0.3), ("other", 0.2))}
    return pd.DataFrame({"ref": said, **texts, "g": rng.choice(["a", "b"], rows), "w": rng.integers(1, 4, rows)})


def run(kind, frame, **keys):
    return task("text", frame, kind=kind, **KEYS | keys)


def stopped(kind, frame, **keys):
    return refused("text", frame, kind=kind, **KEYS | keys)


@cache
def compared(kind):
    return run(kind, corpus(), compare=["old"], groups=["g"])


def test_error_rates_are_jiwers_over_the_corpus_with_empty_outputs_and_silence():
    frame = corpus().copy()
    frame.loc[:4, "hyp"], frame.loc[4:7, "ref"] = ["", None, " ", "", ""], ""
    results = run("transcript", frame, empty_references=True, missing="drop", groups=["g"])
    for slice, part in (({}, frame), ({"g": "b"}, frame[frame.g == "b"])):
        texts = list(part.ref), list(part.hyp.fillna(""))
        words = jiwer.process_words(*texts)
        length = words.hits + words.substitutions + words.deletions
        expected = {"wer": words.wer, "cer": jiwer.cer(*texts), "deletion_rate": words.deletions / length}
        expected |= {"insertion_rate": words.insertions / length, "substitution_rate": words.substitutions / length}
        assert {key: results.estimate(key, slice=slice).value for key in expected} == pytest.approx(expected)
    assert (results.setup.n, results.value("empty_rate")) == (120, 4 / 120)
    assert "empty_outputs" in codes(results)


def test_a_blank_reference_is_asked_about_or_dropped():
    frame = corpus(20).assign(ref=["", *corpus(20).ref[1:]])
    assert "`empty_references: true`" in stopped("transcript", frame)
    assert run("transcript", frame, missing="drop").setup.dropped == 1


@pytest.mark.parametrize(
    ("keys", "options"), [({}, {}), ({"normalise": "case", "tokenize": "intl"}, {"lowercase": True})]
)
def test_bleu_and_chrf_are_sacrebleus_with_several_references(keys, options):
    frame = corpus(40).assign(hyp=lambda f: f.hyp.str.capitalize() + "!", other=lambda f: f.other.where(f.g == "a"))
    results = run("translation", frame, truth=["ref", "other"], **keys)
    references = [list(frame.ref), [text if isinstance(text, str) else None for text in frame.other]]
    scorers = {"chrf": sacrebleu.CHRF(**options), "bleu": sacrebleu.BLEU(tokenize=keys.get("tokenize"), **options)}
    for key, scorer in scorers.items():
        assert results.value(key) == pytest.approx(scorer.corpus_score(list(frame.hyp), references).score)
    assert Signatures.of(results).labels == [str(scorer.get_signature()) for scorer in scorers.values()]


@pytest.mark.parametrize("said", ["one x two y three z", "one two", "zzz", "on", "one two three four five"])
def test_orders_with_no_match_or_no_text_are_treated_as_sacrebleu_does(said):
    references, outputs = ["one two three four five", "six"], [said, ""]
    results = run("translation", {"ref": references, "hyp": outputs, "w": 1000}, weight="w")
    assert results.value("bleu") == pytest.approx(sacrebleu.corpus_bleu(outputs, [references]).score, abs=1e-9)
    assert results.value("chrf") == pytest.approx(sacrebleu.corpus_chrf(outputs, [references]).score)


def test_the_interval_is_as_wide_as_sacrebleus_bootstrap():
    frame, bleu = corpus(), compared("translation").estimate("bleu")
    resampled = sacrebleu.BLEU().corpus_score(list(frame.hyp), [list(frame.ref)], n_bootstrap=1000)
    assert bleu.high - bleu.low == pytest.approx(2 * resampled._ci, rel=0.15)


@pytest.mark.parametrize(("kind", "key"), [("transcript", "wer"), ("translation", "bleu")])
def test_weights_count_as_copies_and_the_order_of_rows_does_not_matter(kind, key):
    frame = corpus(30)
    weighted = run(kind, frame, weight="w")
    assert weighted.value(key) == pytest.approx(run(kind, frame, count="w").value(key))
    assert numbers(run(kind, frame.sample(frac=1, random_state=0), weight="w")) == pytest.approx(numbers(weighted))


def test_answers_are_read_as_they_were_written(tmp_path):
    pairs = ["None,None", "NA,NA", "null,NA", "007,7", "007,007", "7,7.0", "-5,5", "1.5,15", "The Hague,hague.", "x,"]
    (tmp_path / "p.csv").write_text("\n".join(["ref,hyp", *pairs]))
    results = evaluate({"name": "T", "task": "text", "kind": "answer", **KEYS}, tmp_path / "p.csv")
    assert [results.value(key) for key in ("exact_match", "lenient_match", "empty_rate")] == [0.3, 0.5, 0.1]
    assert results.value("exact_match", model="baseline") == 0.2


@pytest.mark.parametrize("form", ["jsonl", "parquet", "python", "numpy", "columns"])
def test_any_of_several_answers_is_right_however_they_are_saved(form, tmp_path):
    lists = [["Paris", "paris, France"], ["007"], ["it's", 'a "b"', "c"], ["x", "y"]]
    frame, truth = pd.DataFrame({"ref": lists, "hyp": ["paris, France", "007", 'a "b"', "xy"]}), "ref.*"
    path = tmp_path / f"p.{form if form in ('jsonl', 'parquet') else 'csv'}"
    if form == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif form == "parquet":
        frame.to_parquet(path)
    elif form == "columns":
        pd.DataFrame([dict(enumerate(row)) for row in lists]).add_prefix("ref_").assign(hyp=frame.hyp).to_csv(
            path, index=False
        )
        truth = "ref_*"
    else:
        frame.assign(ref=frame.ref.map(np.array if form == "numpy" else list)).to_csv(path, index=False)
    card = {"name": "T", "task": "text", "kind": "answer", "prediction": "hyp"}
    assert evaluate(card | {"truth": truth}, path).value("exact_match") == 0.75
    if form == "python":
        assert "`truth: ref.*`" in refusal(card | {"truth": "ref"}, path)


def test_each_step_of_normalisation():
    text = "The  ＡB [noise] costs $1,000.00, <unk> isn’t it?"  # noqa: RUF001
    assert normalised([text], [], "transcript") == [text]
    steps = ["articles", "punctuation", "numbers", "tags", "case", "unicode"]
    assert normalised([text], steps, "transcript") == ["ab costs $1000 isnt it"]
    assert normalised([text], ["punctuation"], "transcript") == [" ".join(jiwer.RemovePunctuation()(text).split())]
    assert normalised(["A", "1.0.3", "a b"], [*steps, "spaces"], "answer") == ["a", "1.0.3", "b"]


def test_errors_that_are_only_formatting_are_named_and_can_be_ignored():
    frame = corpus().assign(hyp=lambda f: f.hyp.str.title() + ".")
    strict = run("transcript", frame, compare=["old"])
    assert "Most of the model’s errors are only in how the text is written" in strict.summary.verdict
    assert f"by “{strict.measures['lenient_error_rate'].plain.lower()}”, it beats" in strict.summary.verdict
    assert "capitals and punctuation count" in strict.summary.rows
    lenient = run("transcript", frame, normalise=["case", "punctuation"])
    assert lenient.value("wer") == strict.value("lenient_error_rate") == compared("transcript").value("wer")
    assert "ignores capitals and punctuation" in lenient.summary.rows
    assert codes(lenient) == []


def in_script(first, column):
    """Each letter becomes a character of that script, and the spaces go."""
    return column.map(lambda text: "".join(chr(ord(first) + ord(c) - ord("a")) for c in text.replace(" ", "")))


@pytest.mark.parametrize(("first", "tokenizer"), [("一", "zh"), ("あ", "char"), ("ก", "char")])
def test_a_script_without_spaces_is_scored_by_characters(first, tokenizer):
    frame = corpus(20)[["ref", "hyp"]].apply(lambda column: in_script(first, column))
    heard, translated = run("transcript", frame), run("translation", frame)
    assert (heard.setup.headline, heard.estimate("wer")) == ("cer", None)
    assert heard.value("cer") == pytest.approx(jiwer.cer(list(frame.ref), list(frame.hyp)))
    expected = sacrebleu.corpus_bleu(list(frame.hyp), [list(frame.ref)], tokenize=tokenizer).score
    assert translated.value("bleu") == pytest.approx(expected)
    assert f"tok:{tokenizer}" in Signatures.of(translated).labels[1]


def test_japanese_among_other_languages_has_no_bleu():
    spaced = corpus(20)[["ref", "hyp"]]
    results = run("translation", pd.concat([spaced, spaced.apply(lambda column: in_script("あ", column))]))
    assert (results.setup.headline, results.estimate("bleu")) == ("chrf", None)
    assert "BLEU" in Page(undrawn_html(results)).text.split("What was not assessed")[-1]


def test_measures_that_disagree_on_the_winner_are_both_on_page_one():
    frame = corpus().assign(hyp=lambda f: f.ref.str.replace(r"(\w+ \w+) ", r"\1s ", regex=True))
    results = run("translation", frame, compare=["old"])
    said = results.summary.comparison[0].text
    assert said.startswith("Worse. It does worse than “old”.")
    assert said.endswith("But the measures disagree: by “letters shared with the reference”, it beats “old”.")


def test_outputs_that_slip_by_a_line_stop_the_run_and_shuffled_ones_get_no_verdict():
    frame = corpus()
    slipped = frame.assign(old=[*frame.old[:50], *frame.old[51:], ""])
    message = stopped("translation", slipped, compare=["old"])
    assert "row 51, column 'old': from about here on, the outputs follow the reference one row below" in message
    shuffled = frame.assign(old=np.random.default_rng(0).permutation(frame.old))
    results = run("translation", shuffled, compare=["old"])
    assert (codes(results), results.difference("bleu", against="old").verdict) == (["unrelated_outputs"], None)
    assert run("transcript", shuffled, prediction="old").findings[0].severity == "critical"


def test_a_rivals_file_is_joined_and_its_references_are_checked(tmp_path):
    frame = corpus(30).assign(n=range(30))
    theirs = frame.assign(hyp=frame.old, ref=frame.ref.str.upper())[::-1]
    keys = {"id": "n", "compare": {"old": {"file": str(tmp_path / "old.csv")}}}
    theirs.to_csv(tmp_path / "old.csv")
    expected = jiwer.wer(list(frame.ref), list(frame.old))
    assert run("transcript", frame, **keys).value("wer", model="old") == pytest.approx(expected)
    theirs.assign(n=range(30)).to_csv(tmp_path / "old.csv")
    assert "not the one that the predictions give" in stopped("transcript", frame, **keys)


@pytest.mark.parametrize("kind", ["transcript", "translation", "answer"])
def test_a_copy_of_the_references_is_too_good(kind):
    assert codes(run(kind, corpus(40).assign(hyp=lambda f: f.ref))) == ["too_good"]


def test_a_set_of_silences_has_no_error_rate_and_counts_the_silent_outputs():
    results = run("transcript", {"ref": [""] * 20, "hyp": ["", "", "", "thank you"] * 5}, empty_references=True)
    assert (results.value("wer"), results.value("exact_match"), codes(results)) == (None, 0.75, [])


def test_a_few_runaway_outputs_keep_a_gate_from_passing():
    frame = corpus().copy()
    assert run("transcript", frame, gates="wer <= 90%").gates[0].status == "pass"
    frame.loc[:1, "hyp"] = "thank you " * 40
    assert "a few large misses" in run("transcript", frame, gates="wer <= 90%").gates[0].reason


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("translation", {"gates": "bleu >= 0.3"}, "Write 0.3 as 30"),
        ("transcript", {"gates": "wer <= 10"}, "10 means 1000%"),
        ("transcript", {"baseline": {"value": 12.5}}, "wer is a fraction"),
        ("transcript", {"truth": ["ref", "other"]}, "one reference"),
        ("translation", {"truth": ["ref", "other"], "compare": ["other"]}, "both the truth and"),
        ("answer", {"tokenize": "zh"}, "only translations"),
        ("answer", {"normalise": "stems"}, "'case'"),
        ("answer", {"prediction": "blank"}, "every output is blank"),
        ("transcript", {"prediction": "long"}, "limit of 200,000 characters"),
    ],
)
def test_bad_input_is_refused_with_its_cause(kind, keys, cause):
    assert cause in stopped(kind, corpus(20).assign(blank="", long="a" * 200_001), **keys)


@pytest.mark.parametrize("kind", ["transcript", "translation", "answer"])
def test_no_text_reaches_the_results_or_the_page(kind):
    results = run(kind, corpus(60).assign(ref=lambda f: f.ref + " zebra", hyp=lambda f: f.hyp + " zebra"))
    assert "zebra" not in results.to_json().decode() + undrawn_html(results)


def test_the_charts_plot_each_rows_score_and_each_lengths():
    frame, charts = corpus(), plotted(sections.texts, compared("transcript"))
    lengths = frame.ref.str.split().str.len()
    for name, column in (("Model", frame.hyp), ("old", frame.old)):
        shares, rates = charts["Word error rate across the transcripts"].line(name)
        own = [jiwer.wer(*pair) for pair in zip(frame.ref, column, strict=True)]
        assert rates == pytest.approx(np.quantile(own, shares, method="averaged_inverted_cdf"), abs=0.02)
        means, rates = charts["Word error rate by length"].line(name)
        shortest = next(lengths <= n for n in range(99) if lengths[lengths <= n].mean() == pytest.approx(means[0]))
        assert rates[0] == pytest.approx(jiwer.wer(list(frame.ref[shortest]), list(column[shortest])))


def test_the_page_gives_the_signature_and_what_bleu_is_made_of():
    page = Page(undrawn_html(compared("translation"))).text
    expected = sacrebleu.corpus_bleu(list(corpus().hyp), [list(corpus().ref)])
    assert "nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp" in page
    assert f"{expected.precisions[3]:.1f}%" in page.split("Runs of four")[1][:10]


def test_a_script_with_no_main_guard_gets_the_same_counts_from_several_processes(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/tokenize.py").write_text("raise SystemExit('This is not the library.')")
    (tmp_path / "script.py").write_text(
        "from functools import partial\n"
        "from evalsheet.tasks.text import counting\n"
        "counting.LETTERS_FOR_A_PROCESS = counting.BATCH_LETTERS = 4\n"
        "rows = [counting.Row(('a b c',), (said,)) for said in ('a b c', 'a', 'a b c', 'a x c d')]\n"
        "print(counting.count(partial(counting.edits, 'words'), rows)[0].T.tolist())\n"
    )
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], cwd=tmp_path / "work")
    assert json.loads(printed) == [[3, 0, 0, 0], [1, 0, 2, 0], [3, 0, 0, 0], [2, 1, 0, 1]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            {"ref": "sentence", "hyp": "whisper_output", "g": "accent"},
            {"kind": "transcript", "truth": "sentence", "prediction": "whisper_output", "groups": ["accent"]},
        ),
        (
            {"ref": "ref1", "other": "ref2", "old": "baseline", "hyp": "mt", "g": "lp"},
            {"kind": "translation", "truth": ["ref1", "ref2"], "prediction": "mt", "baseline": {"column": "baseline"}},
        ),
        ({"ref": "reference", "hyp": "prediction"}, {"kind": {"choose": ["transcript", "translation", "answer"]}}),
    ],
)
def test_init_finds_the_texts(command, names, expected):
    corpus(60)[list(names)].rename(columns=names).to_csv("p.csv", index=False)
    command("init", "p.csv")
    card = parse(Path("card.yaml").read_text(), "card")[0]
    assert {key: card[key] for key in ("task", *expected)} == expected | {"task": "text"}


def test_init_finds_lists_of_answers(command):
    words = corpus().ref.str.split()
    frame = pd.DataFrame({"question": corpus().other, "answers": words.str[:3], "prediction": words.str[2].fillna("")})
    frame.to_json("p.jsonl", orient="records", lines=True)
    assert command("init", "p.jsonl").exit_code == 0
    assert evaluate("card.yaml").value("exact_match") == (words.str.len() > 2).mean()


@pytest.fixture(scope="module")
def speech():
    return evaluate(ROOT / "examples/speech-to-text/card.yaml")


def test_error_rates_keep_a_decimal(speech):
    assert "against 10.3%" in speech.summary.comparison[0].text
    assert speech.summary.opening.startswith("The model makes 8.8 errors for every 100 words")


def test_the_report_says_what_the_bar_and_the_chart_leave_out(speech):
    assert "adds 1 word that should not be there. All three kinds count" in speech.summary.breakdown.note
    assert "the lines leave out the best 2% and the worst 2%" in Page(undrawn_html(speech)).text
