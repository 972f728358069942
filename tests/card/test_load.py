import numpy as np
import pytest
from support import BINARY, refusal, scored

from evalsheet.tasks.loading import load_card

HEAD = "name: Test\ntask: binary\npredictions: p.csv\ntruth: y\nscore: p\n"


@pytest.fixture
def card(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "card.yaml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_values_stay_as_they_were_typed(card):
    loaded, _ = load_card(card(HEAD + "positive: no\nmodel: {version: 1.10, date: 2026-03-04}\nunit:\n"))
    assert (loaded.positive, loaded.model.version, loaded.model.date, loaded.unit) == ("no", "1.10", "2026-03-04", None)


def test_short_forms_mean_the_long_ones(card):
    short = HEAD + "threshold: 0.3\nheadline: recall\ngroups: g\nprevalence: 0.1\nmissing: Drop\n"
    long = HEAD + "threshold: {value: 0.3}\nheadline: {metric: recall}\ngroups: [[{column: g}]]\n"
    long += "prevalence: [0.1]\nmissing: drop\n"
    assert load_card(card(short))[0] == load_card(card(long))[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_card_from_windows_or_a_web_page(card, encoding):
    text = (HEAD + "model:\n\u00a0\u00a0owner:\u00a0Café\n").replace("\n", "\r\n")
    assert load_card(card(text, encoding))[0].model.owner == "Café"


def test_lists_and_mappings_in_prose_become_bullets(card):
    loaded, _ = load_card(card(HEAD + "limitations:\n  - One\n  - Note: two\nmodel:\n  links: {code: here}\n"))
    assert (loaded.limitations, loaded.model.links) == ("- One\n- Note: two", "- code: here")


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("treshold: 0.3", ["line 6", "'treshold'", "Did you mean 'threshold'"]),
        ("threshold:\n  value: 0.3\n  cost: 1", ["line 8", "Did you mean 'costs'"]),
        ("groups:\n  - g\n  - {column: g, bin: [1]}", ["line 8", "Did you mean 'bins'"]),
        ("truth: z", ["line 6", "already set on line 4"]),
        ("threshold: 30", ["line 6", "outside 0 to 1", "score_type"]),
        ("threshold: 0,3", ["line 6", "'0,3'", "decimal point"]),
        ("threshold: .nan", ["line 6", "threshold"]),
        ("threshold: {costs: {miss: 5}}", ["line 6", "threshold.costs.false_alarm"]),
        ("threshold: {target: [a]}", ["line 6", "{recall: 0.9}"]),
        ("gates: {rule: recall >= 0.5, at: {k: [1, 2]}}", ["line 6", "`at.k` is not one value"]),
        ("score_type: probs", ["line 6", "'logit'"]),
        ("prevalence: [0.1, 5]", ["line 6", "less than 1"]),
        ("baseline: 0.2", ["line 6", "{key: value}", "'column'"]),
        ("baseline: {value: 0.2, column: b}", ["line 6", "Keep one"]),
        ("groups: [{column: age, bins: [45, 25]}]", ["line 6", "do not rise"]),
        ("prediction: Y", ["both the truth and the prediction"]),
        ("groups: [a, b", ["line 6", "not valid YAML"]),
        ("model: {{ name }}", ["line 6", "Put quotes"]),
        ("factors: &a [*a]", ["expands past"]),
        ("factors: " + "[" * 3000, ["not valid YAML"]),
        ("# " + "x" * 1_000_000, ["over 1 MB"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_fault_names_its_line_cause_and_fix(card, extra, words):
    message = refusal(card(HEAD + extra + "\n"))
    assert all(word in message for word in ["card.yaml", "Fix:", *words]), message


def test_aliases_cannot_blow_up_a_card(card):
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert "expands past" in refusal(card(HEAD + "k0: &k0 x\n" + levels))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a card"),
        ("y,p\n1,0.5\n", "not a card"),
        ("name: x\n", "`task` is missing"),
        ("task: binery\n", "Did you mean 'binary'"),
        ("name: x\ntask: binary\ntruth: y\n", "Add `score`"),
        ("name: x\ntask: binary\ntruth: y\nscore: p\n", "Add `predictions`"),
        ("name: x\ntask: regression\ntruth: y\nprediction: p\nthreshold: 1\n", "a regression card has no key"),
    ],
)
def test_an_incomplete_card(card, text, words):
    assert words in refusal(card(text))


def test_several_faults_are_reported_at_once(card):
    assert refusal(card(HEAD + "wieght: w\nmin_group: few\n")).count("Fix:") == 2


def test_numpy_values_in_a_mapping_mean_what_they_print():
    keys = {"positive": np.int64(1), "threshold": {"value": np.float32(0.3), "table": np.linspace(0, 1, 11)}}
    loaded, _ = load_card(BINARY | keys)
    assert (loaded.positive, loaded.threshold.value) == ("1", 0.3)
    assert loaded.threshold.table == [tenth / 10 for tenth in range(11)]


@pytest.mark.parametrize(
    ("written", "setting"),
    [
        ("{threshold: 0.7}", {"threshold": 0.7}),
        ("{class: 1, over: Folds}", {"class": "1", "over": "folds"}),
        ("{iou: .5, size: small}", {"iou": 0.5, "size": "small"}),
        ("{threshold: null, k: 3, class: null}", {"k": 3}),
    ],
)
def test_a_gate_may_be_at_any_setting(card, written, setting):
    loaded, _ = load_card(card(HEAD + f"gates: {{rule: recall >= 0.5, at: {written}}}\n"))
    assert loaded.gates[0].setting == setting


def test_arguments_in_the_wrong_order():
    assert "the predictions second" in refusal(scored(), BINARY)


def test_a_headline_must_be_a_metric_that_the_input_supports():
    assert "Did you mean 'recall'" in refusal(BINARY | {"headline": "recal"}, scored())
    assert "'brier' is not a metric" in refusal(BINARY | {"headline": "brier", "score_type": "ranking"}, scored())


@pytest.mark.parametrize(
    "text",
    ["ethics: &a " + "x" * 500_000 + "\nfactors: [" + "*a," * 9 + "]", "ethics: [" + "a," * 110_000 + "]"],
    ids=len,
)
def test_a_card_past_its_limits_is_refused(text, tmp_path):
    (tmp_path / "card.yaml").write_text(f"name: A\ntask: binary\ntruth: y\nscore: p\n{text}")
    assert "the limit of 50,000 values" in refusal(tmp_path / "card.yaml")
