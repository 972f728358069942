"""The release checks."""

from typing import get_args

from evalsheet.report.blocks import Cell, Row, Section, Table, lead
from evalsheet.report.links import claim_of
from evalsheet.results import Gate, Results, Status
from evalsheet.wording.gates import STATUS_WORDS, gates_outcome
from evalsheet.wording.numbers import percent

_STYLES: dict[Status, str] = {"pass": "word", "inconclusive": "word strong", "fail": "word alert"}


def most_pressing(gates: list[Gate], most: int) -> list[Gate]:
    """In the card's order."""
    ranked = sorted(range(len(gates)), key=lambda at: (not gates[at].blocks, -get_args(Status).index(gates[at].status)))
    return [gates[at] for at in sorted(ranked[:most])]


def gates(results: Results) -> Section | None:
    if not results.gates:
        return None
    rows = [
        Row(
            [
                Cell(gate.title, gate.rule),
                Cell(
                    STATUS_WORDS[gate.status], "warning only" if gate.severity == "warn" else "", _STYLES[gate.status]
                ),
                Cell(gate.observed, gate.reason, "word wrap", link=claim_of(results, gate)),
            ],
            id=f"gate-{number}",
        )
        for number, gate in enumerate(results.gates, 1)
    ]
    note = (
        f"A check passes when its whole {percent(results.settings.intervals.level, 4)} interval clears it, and fails "
        "when the whole interval misses it. Otherwise it is inconclusive, which blocks a release too. So is one whose "
        "interval is known to be too narrow. A check on several test sets or groups takes the status of the worst."
    )
    head = [Cell("Check"), Cell("Status", style="word"), Cell("Result", style="word")]
    table = Table("Every release check", head, rows, [note], "checklist")
    return Section("gates", "Release checks", [lead(gates_outcome(results.gates)), table])
