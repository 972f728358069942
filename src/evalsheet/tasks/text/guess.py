"""Free text beside other text that follows it."""

from collections.abc import Iterator
from statistics import median

from evalsheet.guessing import names
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys
from evalsheet.guessing.pairs import NO_OUTPUT, NO_TRUTH, precedence
from evalsheet.guessing.survey import Column, Survey
from evalsheet.reading.labels import as_text
from evalsheet.tasks.text.pairing import CLEARLY_CLOSER, Pairing

REFERENCE = f"{names.TRUTH} {names.TRUTH_ALONE} references refs target targets tgt"
_PERHAPS_REFERENCE = "answer answers label labels text sentence transcript transcription human"
OUTPUT = f"{names.PREDICTION} hypothesis hypotheses hyp output generated generation response completion decoded new"
_PERHAPS_OUTPUT = f"{names.MODEL} {names.RIVAL} system sys mt asr ocr translation transcript transcription answer"
_INPUT = "source src question prompt input context query passage"
_KINDS = {
    "transcript": "audio wav speaker spk utt utterance duration transcript transcription asr ocr whisper accent",
    "translation": "source src tgt mt translation lang lp pair",
    "answer": "answer answers question",
}
SENTENCE_BYTES, MOST_CLASSES, MOST_COLUMNS = 20, 20, 12


def guess(file: Survey) -> Iterator[Guess]:
    texts = [column for column in file.columns if _is_free_text(column)][:MOST_COLUMNS]
    lists = [column for column in file.list_cells if _as_reference(column)]
    places = [place for column in lists for place in file.lists[column.name]]
    texts = [column for column in texts if column.name not in {place.name for place in places}]
    if not (candidates := [*lists, *texts]):
        return
    truth = max(candidates, key=_as_reference)
    others = [c for c in texts if c is not truth and _as_reference(c) == 2 and c.words == truth.words]
    outputs = [c for c in texts if c not in (truth, *others) and _as_reference(c) < 2 and _follows(truth, c, lists)]
    if not outputs:
        return
    model, *rivals = sorted(outputs, key=lambda column: (-_as_output(column), precedence(column)))
    are_sentences = median(len(text.encode()) for text in _texts(model) if text) >= SENTENCE_BYTES
    # A short text could as well be one of many classes, unless something marks it as an answer.
    is_answer = truth in lists or bool(file.named(_KINDS["answer"]))
    if not (are_sentences or is_answer or len(truth.levels) > len(truth.values) / 2):
        return
    named = f"{truth.name}.*" if truth in lists else [truth.name, *(c.name for c in others)] if others else truth.name
    knows_output = _as_output(model) or (len(outputs) == 1 and _as_reference(truth))
    keys: Keys = {
        "task": "text",
        "kind": _kind(file, several=truth in lists or bool(others), are_sentences=are_sentences),
        "truth": named if _as_reference(truth) else Choice([column.name for column in (truth, *outputs)], NO_TRUTH),
        "prediction": model.name if knows_output else Choice([column.name for column in outputs], NO_OUTPUT),
    }
    for name in (rival.name for rival in rivals if knows_output):
        if name.lower() == "baseline":
            keys["baseline"] = {"column": name}
        else:
            keys.setdefault("compare", []).append(name)
    evidence = 2 + _as_reference(truth) + _as_output(model)
    yield Guess(evidence, keys, None if truth in lists else truth, model, [*others, *rivals, *places])


def _texts(column: Column) -> list[str]:
    return list(as_text(column.values[:500]).to_pylist())


def _is_free_text(column: Column) -> bool:
    if column.is_date or column.is_named(f"{names.BOOKKEEPING} path file") or column.is_named_only(f"{_INPUT} text"):
        return column.is_named_only("text")
    if column.is_numeric and not (column.is_named("answer") or column.is_named(OUTPUT)):
        return False
    return not column.has_fractions and len(column.levels) > min(MOST_CLASSES, len(column.values) / 2)


def _as_reference(column: Column) -> int:
    if column.is_named(OUTPUT) or column.is_named(names.MODEL):
        return 0
    return 2 if column.is_named(REFERENCE) else 1 if column.is_named(_PERHAPS_REFERENCE) else 0


def _as_output(column: Column) -> int:
    return 2 if column.is_named(OUTPUT) else 1 if column.is_named(_PERHAPS_OUTPUT) else 0


def _follows(truth: Column, output: Column, lists: list[Column]) -> bool:
    """By its name, or by being much more like its own row's reference than like another's."""
    if truth.is_numeric and not truth.is_named("answer"):
        return False
    if _as_output(output) == 2 and _as_reference(truth):
        return truth in lists or truth.is_numeric or not output.is_numeric
    if truth in lists:
        return _as_output(output) > 0 and not output.is_numeric
    return Pairing(_texts(truth), _texts(output)).lead > CLEARLY_CLOSER / 2


def _kind(file: Survey, *, several: bool, are_sentences: bool) -> str | Choice:
    kinds = [kind for kind in _KINDS if kind != "transcript" or not several]
    shown = [k for k in kinds if any(c.is_named(_KINDS[k]) for c in (*file.columns, *file.list_cells))]
    if len(shown) == 1 or not (shown or are_sentences):
        return shown[0] if shown else "answer"
    return Choice(shown or kinds, "The file does not show which")


GUESSER = Guesser(
    guess,
    meanings={"kind": "transcript, translation or answer, which decides the measures"},
    examples=("normalise: [case, punctuation]",),
)
