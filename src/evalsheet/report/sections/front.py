"""Page one, which stands alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from evalsheet.report.blocks import Block, Breakdown, Callout, Part
from evalsheet.report.sections.findings import callouts
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.sections.subgroups import groups_conclusion
from evalsheet.results import Finding, Results
from evalsheet.wording.numbers import number, setting, show
from evalsheet.wording.phrases import frequency_base

MOST_FINDINGS = 5
MOST_SUMMARY_LETTERS = 240
ROOM_FOR_TEXT = 312
"""The height in points that the printed page has left, after its figure and its headings."""


@dataclass(frozen=True)
class Front:
    purpose: str
    charts: list[Block]
    findings: list[Callout]
    more_findings: int
    groups: str


def front_page(results: Results) -> Front:
    purpose = (results.card["model"]["summary"] or "").split("\n\n")[0]
    purpose = purpose if len(purpose) <= MOST_SUMMARY_LETTERS else ""
    shown = results.findings[:MOST_FINDINGS]
    while len(shown) > 1 and _height(results, purpose, shown) > ROOM_FOR_TEXT:
        shown = shown[:-1]
    return Front(
        purpose,
        [scoreboard(results), *_outcomes(results), *_misses(results)],
        callouts(results, shown, with_advice=False),
        len(results.findings) - len(shown),
        groups_conclusion(results),
    )


def _height(results: Results, purpose: str, findings: list[Finding]) -> float:
    """About how tall the text will print: for each part, its lines times their height."""
    summary = results.summary
    answers = max(map(len, (summary.rows, summary.measure, summary.baseline)))
    parts = [
        (len(results.card["name"]), 60, 17),
        (len(purpose), 105, 13),
        (len(summary.verdict), 68, 17),
        (answers, 28, 12),
    ]
    parts += [(len(finding.message) + 18, 92, 16) for finding in findings]
    return sum(ceil(letters / letters_a_line) * height for letters, letters_a_line, height in parts)


def _outcomes(results: Results) -> Iterator[Breakdown]:
    if not results.estimate("tp"):
        return
    counts = {key: results.value(key) or 0 for key in ("tp", "fn", "fp", "tn")}
    shares = {key: value / sum(counts.values()) for key, value in counts.items()}
    base = max(frequency_base(share) for share in shares.values())
    whole = {key: round(share * base) for key, share in shares.items()}
    # The verdict quotes the false alarms, so another part takes up the rounding.
    whole[max(("tp", "fn", "tn"), key=lambda key: shares[key])] += base - sum(whole.values())
    styles = {"tp": "good", "fn": "bad", "fp": "poor", "tn": "fair"}
    parts = [Part(f"{whole[key]:,}", results.measures[key].label.lower(), shares[key], styles[key]) for key in counts]
    yield Breakdown(f"Out of every {base:,} {results.setup.cases}", parts, " ".join(_reading(results)))


def _reading(results: Results) -> Iterator[str]:
    threshold = results.setup.threshold
    scoring = "" if threshold is None else f", with a score of {setting(threshold)} or more"
    yield f"A case is flagged when the model predicts “{results.setup.positive}”{scoring}."
    if (fpr := results.estimate("fpr")) and fpr.value:
        yield f"The false alarms fall on {show(results, fpr).value} of the cases that should be cleared."


def _misses(results: Results) -> Iterator[Breakdown]:
    sizes, median, largest = results.series.get("miss_sizes"), results.estimate("median_ae"), results.value("max_error")
    if not (sizes and median and largest) or results.setup.n < 10:
        return
    unit = f" {results.setup.unit}" if results.setup.unit else ""
    half, most = show(results, median).value, number(sizes.numbers("size")[1], whole=False)
    parts = [
        Part("50", f"miss by up to {half}{unit}", 0.5, "good"),
        Part("40", f"miss by {half} to {most}{unit}", 0.4, "fair"),
        Part("10", f"miss by {most} to {number(largest, whole=False)}{unit}", 0.1, "bad"),
    ]
    yield Breakdown("Out of every 100 predictions", parts)
