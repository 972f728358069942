"""A summary in Markdown, for release notes or a pull request."""

from collections.abc import Iterable, Iterator

from evalsheet.report.blocks import Cell
from evalsheet.results import Measured, Results, Severity
from evalsheet.tasks.outline import additions_of
from evalsheet.wording.gates import status_word
from evalsheet.wording.markup import as_markdown
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import date_of, joined, quantity, title_of
from evalsheet.wording.rivals import against
from evalsheet.wording.status import headline
from evalsheet.wording.summary import HOW_OFTEN, page_one, questions, small_print

MOST_POINTS = 10
MOST_RIVALS = 5
_LABELS: dict[Severity | None, str] = {"critical": "**Serious.** ", "warning": "**Warning.** "}


def render_markdown(results: Results) -> str:
    return "\n\n".join([f"## {as_markdown(title_of(results))}", *summary_blocks(results)]) + "\n"


def summary_blocks(results: Results) -> Iterator[str]:
    summary, origin = page_one(results), results.provenance
    if marking := results.settings.report.marking:
        yield f"**{as_markdown(marking)}**"
    yield f"**{headline(summary)}** {as_markdown(joined([summary.reason, summary.release]))}"
    yield f"### {HOW_OFTEN}"
    yield as_markdown(joined([summary.opening, summary.detail]))
    if breakdown := summary.breakdown:
        parts = "; ".join(f"{part.number} {part.label}" for part in breakdown.parts)
        yield as_markdown(joined([f"{breakdown.title}: {parts}.", breakdown.note]))
    for question, points in questions(results).items():
        yield f"### {question}"
        yield "\n".join(f"- {_LABELS.get(each.severity, '')}{as_markdown(each.text)}" for each in points[:MOST_POINTS])
        if left_out := len(points[MOST_POINTS:]):
            yield f"Another {left_out:,} are in the full report."
    yield "### The evidence"
    if results.gates:
        rows = ([status_word(gate), gate.title, f"{gate.observed}. {gate.reason}"] for gate in results.gates)
        yield _table(["Release check", "Condition", "Result"], rows)
    with readers_words(results.settings.names):
        tables = additions_of(results.settings).front_tables(results)
    if tables:
        yield _table(list(map(_in_full, tables[0].head)), (list(map(_in_full, row.cells)) for row in tables[0].rows))
        yield as_markdown(" ".join(tables[0].notes))
    else:
        rows = (_measure(results, key) for key in results.setup.key_metrics)
        yield _table(["Measure", "Model", "Baseline"], rows)
    answers = small_print(results)
    rivals = [("Rival", against(results, name)) for name in list(results.setup.rivals)[:MOST_RIVALS]]
    yield "\n".join(f"- **{label}.** {as_markdown(text)}" for label, text in (*answers.items(), *rivals))
    if not results.summary.status:
        yield f"As first worded: {as_markdown(summary.verdict)}"
    if approvals := results.settings.approvals:
        signed = (" · ".join(filter(None, [each.name, each.role, each.date])) for each in approvals)
        yield f"**Sign-off.** {as_markdown('; '.join(signed))}"
    level = f"{100 * results.settings.intervals.level:g}%"
    yield (
        f"Ranges are {level} intervals. Made on {date_of(results)} by evalsheet "
        f"{as_markdown(origin.versions['evalsheet'])}, with fingerprint `{origin.fingerprint}`."
    )
    if footer := results.settings.report.footer:
        yield as_markdown(footer)


def _measure(results: Results, key: str) -> list[str]:
    def shown(record: Measured | None, *, bare: bool) -> str:
        if record is None:
            return "–"
        return quantity(results, record, bare=bare) or "undefined"

    model, baseline = results.estimate(key), results.estimate(key, model="baseline")
    return [results.measures[key].label, shown(model, bare=False), shown(baseline, bare=True)]


def _in_full(cell: Cell) -> str:
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *(list(map(as_markdown, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
