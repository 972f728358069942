"""What needs attention. Each rule reads the results alone."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_args

from evalsheet.analysis.findings import calibration, changes, groups, performance, protocol, weak_spots
from evalsheet.results import Finding, Results, Severity
from evalsheet.wording.markup import keys_in_quotes

Rule = Callable[[Results[Any]], Iterator[Finding]]

# Within a severity, what makes the numbers wrong comes before what the numbers say.
_BEFORE_A_TASKS_OWN: tuple[Rule, ...] = (
    performance.inverted_score,
    protocol.failed_checks,
    performance.too_good,
    performance.no_better_than_baseline,
    protocol.rows_dropped,
    groups.group_shortcut,
    performance.worse_than_rival,
    performance.worse_on_own_measures,
    changes.worse_than_previous,
    performance.shift_drop,
    changes.population_shift,
    protocol.overfit,
    performance.miscalibrated,
    performance.narrow_intervals,
)
_AFTER_THEM: tuple[Rule, ...] = (
    calibration.understated_grades,
    calibration.sites_differ,
    performance.miscalibrated_slices,
    groups.worse_than_rival,
    weak_spots.weak_spot,
    protocol.dependent_rows,
)


def find(results: Results, own: Iterable[Rule]) -> list[Finding]:
    """Worst first."""
    first = [finding for rule in (*_BEFORE_A_TASKS_OWN, *own) for finding in rule(results)]
    findings = [finding for finding in first if finding.code != "subgroup_gap"]
    findings += groups.subgroup_gap(results, [finding for finding in first if finding.code == "subgroup_gap"])
    findings += (finding for rule in _AFTER_THEM for finding in rule(results))
    findings.sort(key=lambda finding: get_args(Severity).index(finding.severity))
    return [_for_the_page(finding) for finding in findings]


def _for_the_page(finding: Finding) -> Finding:
    return finding.model_copy(update={key: keys_in_quotes(getattr(finding, key)) for key in ("message", "advice")})
