"""How close the model's text is to the reference, in plain words."""

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.text.card import Step, TextCard
from evalsheet.tasks.text.series import Reading
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import count, number, show
from evalsheet.wording.phrases import capital, frequency_base, joined, likely, listing, plain, quantity
from evalsheet.wording.summary import summarise

_IGNORED: dict[Step, str] = {
    "unicode": "other Unicode forms of a character",
    "case": "capitals",
    "tags": "tags in square or angle brackets",
    "numbers": "a number’s commas and final .0",
    "punctuation": "punctuation",
    "articles": "the words “a”, “an” and “the”",
    "spaces": "spaces",
}
_CAVEATS = {
    "transcript": "Every error counts the same, so this does not show how often the meaning is changed.",
    "translation": "These scores count shared wording, not meaning. Even a good translation scores far below 100, so "
    "they can be compared only with others on the same text.",
    "answer": "A right answer in other words counts as wrong, so the model may be better than it scores.",
}


def text_summary(results: Results[TextCard]) -> Summary:
    card, reading = results.settings, Reading.of(results)
    detail = "" if card.kind == "answer" else f"Their references hold {count(reading.length, reading.unit)}."
    detail = joined([detail, normalisation(card)])
    return summarise(results, opening(results), detail, _breakdown(results), _CAVEATS[card.kind])


def normalisation(card: TextCard) -> str:
    if not card.normalise:
        return "The texts are compared as written, so capitals and punctuation count."
    return f"The comparison ignores {listing(words for step, words in _IGNORED.items() if step in card.normalise)}."


def opening(results: Results[TextCard]) -> str:
    key, cases = results.task_headline, results.setup.cases
    estimate = results.estimate(key)
    assert estimate
    if estimate.value is None:
        return f"The model cannot be scored, because {estimate.reason}."
    figure, hedge = show(results, estimate).value.removesuffix("%"), likely(results, estimate).replace("%", "")
    errors = f"The model makes {figure} error{'' if figure == '1' else 's'} for every 100"
    sentences = {
        "wer": f"{errors} words{hedge}.",
        "cer": f"{errors} characters{hedge}.",
        "lenient_error_rate": f"{errors} {Reading.of(results).unit}s{hedge}, ignoring capitals and punctuation.",
        "bleu": f"Its {cases} score {figure} out of 100 for wording shared with the references{hedge}.",
        "chrf": f"Its {cases} score {figure} out of 100 for likeness to the references{hedge}.",
        "exact_match": f"The model matches the reference exactly on {figure} of every 100 {cases}{hedge}.",
        "lenient_match": f"Ignoring format, {figure} of every 100 {cases} are as expected{hedge}.",
    }
    return sentences.get(key, f"{capital(plain(results, key))}: {quantity(results, estimate, named=True)}.")


def _breakdown(results: Results[TextCard]) -> Breakdown | None:
    parts: dict[str, tuple[float, Style]]
    if results.settings.kind == "answer":
        exact, empty = results.value("exact_match") or 0, results.value("empty_rate") or 0
        alike = results.value("lenient_match") or exact
        parts = {
            "as expected": (exact, "good"),
            "only written differently": (alike - exact, "fair"),
            "different": (1 - alike - empty, "bad"),
            "empty": (empty, "poor"),
        }
        shown = {label: part for label, part in parts.items() if part[0] > 1e-9 or label == "different"}
        return out_of_every(results.setup.cases, shown, exact="as expected")
    replaced, left_out, added = (results.value(f"{edit}_rate") for edit in ("substitution", "deletion", "insertion"))
    if replaced is None or left_out is None or added is None:
        return None
    parts = {"right": (1 - replaced - left_out, "good"), "replaced": (replaced, "bad"), "left out": (left_out, "poor")}
    base = max(frequency_base(share) for share, _ in parts.values())
    unit, extra = Reading.of(results).unit, number(base * added, 1)
    note = (
        f"The model also adds {extra} {unit}{'s' * (extra != '1')} that should not be there. All three kinds count "
        "as errors: replaced, left out and added."
    )
    return out_of_every(f"{unit}s of the true text", parts, note if added else "")
