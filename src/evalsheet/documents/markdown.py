"""A summary in Markdown, for release notes or a pull request."""

from collections.abc import Iterable, Iterator

from evalsheet.report.blocks import Cell
from evalsheet.results import Measured, Results
from evalsheet.tasks.outline import additions_of
from evalsheet.wording.gates import status_word
from evalsheet.wording.markup import as_markdown
from evalsheet.wording.phrases import capital, date_of, quantity, title_of
from evalsheet.wording.rivals import against

MOST_FINDINGS = 10
MOST_RIVALS = 5


def render_markdown(results: Results) -> str:
    return "\n\n".join([f"## {as_markdown(title_of(results))}", *summary_blocks(results)]) + "\n"


def summary_blocks(results: Results) -> Iterator[str]:
    summary, origin = results.summary, results.provenance
    if marking := results.settings.report.marking:
        yield f"**{as_markdown(marking)}**"
    yield as_markdown(summary.verdict)
    if results.gates:
        rows = ([status_word(gate), gate.title, f"{gate.observed}. {gate.reason}"] for gate in results.gates)
        yield _table(["Release check", "Condition", "Result"], rows)
    if tables := additions_of(results.settings).front_tables(results):
        yield _table(list(map(_in_full, tables[0].head)), (list(map(_in_full, row.cells)) for row in tables[0].rows))
        yield as_markdown(" ".join(tables[0].notes))
    else:
        rows = (_measure(results, key) for key in results.setup.key_metrics)
        yield _table(["Measure", "Model", "Baseline", "Model is"], rows)
    answers = {"Which rows": summary.rows, "Which measure": summary.measure, "Compared with what": summary.baseline}
    rivals = [("Rival", against(results, name)) for name in list(results.setup.rivals)[:MOST_RIVALS]]
    yield "\n".join(f"- **{label}.** {as_markdown(text)}" for label, text in (*answers.items(), *rivals))
    if findings := results.findings[:MOST_FINDINGS]:
        yield "### Needs attention"
        yield "\n".join(f"- **{capital(finding.severity)}.** {as_markdown(finding.message)}" for finding in findings)
    if left_out := len(results.findings) - len(findings):
        yield f"Another {left_out:,} are in the full report."
    if summary.caveat:
        yield as_markdown(summary.caveat)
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

    difference = results.difference(key)
    model, baseline = results.estimate(key), results.estimate(key, model="baseline")
    return [
        results.measures[key].label,
        shown(model, bare=False),
        shown(baseline, bare=True),
        capital(difference.verdict or "–") if difference else "–",
    ]


def _in_full(cell: Cell) -> str:
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *(list(map(as_markdown, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
