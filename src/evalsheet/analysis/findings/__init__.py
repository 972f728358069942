"""What needs attention. Each rule reads the records alone, so it serves any task that has them."""

from collections.abc import Callable, Iterator
from typing import get_args

from evalsheet.analysis.findings import groups, judging, labels, performance, protocol
from evalsheet.results import Finding, Results, Severity

# Within a severity, what makes the numbers wrong comes before what the numbers say.
_RULES: tuple[Callable[[Results], Iterator[Finding]], ...] = (
    performance.inverted_score,
    protocol.failed_checks,
    performance.too_good,
    performance.no_better_than_baseline,
    protocol.rows_dropped,
    groups.group_shortcut,
    performance.worse_than_rival,
    performance.shift_drop,
    judging.position_bias,
    judging.length_bias,
    judging.behaviour_failure,
    protocol.overfit,
    performance.miscalibrated,
    labels.miscalibrated,
    performance.narrow_intervals,
    performance.large_misses,
    groups.subgroup_gap,
    performance.miscalibrated_slices,
    groups.worse_than_rival,
    protocol.dependent_rows,
    performance.constant_history,
    performance.rare_positives,
)


def find(results: Results) -> list[Finding]:
    """Worst first."""
    findings = [finding for rule in _RULES for finding in rule(results)]
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))
