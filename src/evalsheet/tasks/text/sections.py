"""The section on where the texts differ, and what Methods says of how they were compared."""

from collections.abc import Iterator
from math import isfinite

from evalsheet.report.blocks import Block, Cell, Facts, Figure, Figures, Row, Section, Table, Text, lead
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results
from evalsheet.tasks.text.card import TextCard
from evalsheet.tasks.text.charts import length_chart, spread_chart
from evalsheet.tasks.text.series import ByLength, Overlap, Reading, Signatures, Spread
from evalsheet.tasks.text.summary import normalisation, opening
from evalsheet.wording.numbers import fixed, number, percent
from evalsheet.wording.phrases import lower

FEWEST_POINTS, MOST_RIVALS = 3, 3
_EDITS = {"substitution_rate": "replaced", "deletion_rate": "left out", "insertion_rate": "added"}
_BY_DEFAULT = {
    "transcript": "jiwer trims each text, and parts words at spaces. Spaces inside a text count as characters.",
    "translation": "sacreBLEU parts words for BLEU as its signature says, and ignores spaces for chrF.",
    "answer": "White space at either end is trimmed.",
}


def texts(results: Results[TextCard]) -> Section:
    blocks: list[Block] = [lead(opening(results), _commonest_error(results)), Text(normalisation(results.settings))]
    blocks += [Facts(signatures)] if (signatures := list(_signatures(results))) else []
    blocks += _bleu_parts(results)
    blocks += [Figures([figure]) for figure in _figures(results)]
    return Section("texts", "Where the texts differ", blocks)


def _commonest_error(results: Results[TextCard]) -> str:
    key = max(_EDITS, key=lambda key: results.value(key) or 0)
    return f"The commonest error is a {Reading.of(results).unit} that is {_EDITS[key]}." if results.value(key) else ""


def _bleu_parts(results: Results[TextCard]) -> Iterator[Table]:
    names = list(results.setup.rivals)[:MOST_RIVALS]
    if parts := [found for name in ("model", *names) if (found := Overlap.find(results, name))]:
        runs = ("Single tokens", "Runs of two", "Runs of three", "Runs of four")
        lines = [[run, *(fixed(100 * each.precision[n], 1) + "%" for each in parts)] for n, run in enumerate(runs)]
        lines.append(["Brevity penalty", *(fixed(each.brevity_penalty, 3) for each in parts)])
        head, *rows = ([*map(Cell, line)] for line in (["Also in the reference", "Model", *names], *lines))
        note = "BLEU is the geometric mean of the four shares, times the penalty."
        yield Table("What BLEU is made of", head, [*map(Row, rows)], [note])


def _figures(results: Results[TextCard]) -> Iterator[Figure]:
    cases = results.setup.cases
    if (spread := Spread.find(results)) and len(spread.value) >= FEWEST_POINTS:
        measure = results.measures[spread.labels[0]]
        best, worst = (_figure(results, measure.key, spread.value[end]) for end in (0, -1))
        ends = f"the best {percent(spread.share[0])} and the worst {percent(1 - spread.share[-1])}"
        caption = (
            f"Each is scored alone, and {measure.better} is better. Each line has its own order. So that no single one "
            f"shows, the lines leave out {ends}."
        )
        alt = f"Leaving out {ends} of the {cases}, {lower(measure.label)} runs from {best} to {worst}."
        yield Figure(f"{measure.label} across the {cases}", spread_chart(results, spread), caption, alt, wide=True)
    if (bands := ByLength.find(results)) and any(map(isfinite, bands.value)):
        measure = results.measures[results.task_headline]
        short, long = (_figure(results, measure.key, bands.value[end]) for end in (0, -1))
        caption = f"Each dot pools the {cases} of about that length. The band is the model’s likely range."
        alt = f"{measure.label} is {short} for the shortest references, and {long} for the longest."
        yield Figure(f"{measure.label} by length", length_chart(results, bands), caption, alt, wide=True)


def _figure(results: Results[TextCard], key: str, value: float) -> str:
    if not isfinite(value):
        return "undefined"
    return percent(value) if results.measures[key].unit == "share" else number(value, 2)


def _signatures(results: Results[TextCard]) -> Iterator[tuple[str, str]]:
    if found := Signatures.find(results):
        yield from reversed([*zip(("chrF signature", "BLEU signature"), found.labels, strict=False)])


def _outcome(results: Results[TextCard]) -> Iterator[tuple[str, str]]:
    card = results.settings
    script = ""
    if not Reading.of(results).has_words and card.kind != "answer":
        script = " Spaces do not part the words of these references, so lengths and errors are in characters."
    yield "Normalisation", f"{normalisation(card)} {_BY_DEFAULT[card.kind]}{script} An empty output is scored."


def _methods(results: Results[TextCard]) -> Iterator[tuple[str, str]]:
    if library := {"transcript": "jiwer", "translation": "sacreBLEU"}.get(results.settings.kind):
        yield (
            "Corpus scores",
            f"Each row’s counts come from {library}. They are summed before the score is taken, so it is not the mean "
            "of the rows’ own scores. Intervals and tests keep each row’s counts together.",
        )


def _group_notes(results: Results[TextCard]) -> Iterator[str]:
    if results.settings.kind == "translation":
        yield (
            "Each group has other references, and some languages and subjects allow more ways to say one thing. So a "
            "gap in these scores need not be a gap in quality. A rival’s score on the same group is the fairer test."
        )


SECTIONS: Sections = {"texts": texts}
ADDITIONS = Additions(outcome=_outcome, methods=_methods, group_notes=_group_notes)
