"""The findings as page one says them: each under the question that it answers, and those about one group as one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from evalsheet.card.gates import BENCHMARK
from evalsheet.results import Finding, Point, Results, Severity
from evalsheet.wording.changes import subject_slice
from evalsheet.wording.names import as_words
from evalsheet.wording.phrases import for_whom, listing

_OF_COMPARISONS = ("no_better_than_baseline", "worse_than_rival", "worse_than_previous")
MOST_NAMED = 4


def point_of(finding: Finding) -> Point:
    text = finding.brief or finding.message
    return Point(text=text, severity=finding.severity, evidence=finding.evidence, slice=finding.slice)


def about_comparisons(results: Results) -> list[Finding]:
    return [each for each in results.findings if each.code in _OF_COMPARISONS and not _is_of_a_group(results, each)]


def who_is_served_worse(results: Results, tasks_own: Iterable[Point]) -> list[Point]:
    points = merged([*(point_of(each) for each in results.findings if _is_of_a_group(results, each)), *tasks_own])
    # The worst served of each column come before the second worst of any.
    seen = Counter[tuple[str, ...]]()
    turns = {}
    for point in points:
        turns[point.text] = seen[tuple(point.slice)]
        seen[tuple(point.slice)] += 1
    points.sort(key=lambda point: (gravity(point), turns[point.text]))
    if all(point.severity == "note" for point in points):
        points.insert(0, Point(text=_nobody_is(results), evidence="subgroups"))
    return points


def what_could_be_wrong(results: Results, caveats: Iterable[Point]) -> list[Point]:
    others = (each for each in results.findings if each.code not in _OF_COMPARISONS)
    return merged([*(point_of(each) for each in others if not _is_of_a_group(results, each)), *caveats])


def gravity(point: Point) -> int:
    """Lowest for the gravest. A plain statement comes after the warnings, and before the notes."""
    return get_args(Severity).index(point.severity) * 2 if point.severity else 3


def merged(points: Iterable[Point]) -> list[Point]:
    """Gravest first. What is said twice is said once, and what is about one group makes one point."""
    by_subject: dict[object, Point] = {}
    for point in sorted(points, key=gravity):
        subject = frozenset(point.slice.items()) or point.text
        first = by_subject.setdefault(subject, point)
        more = point.text.replace(for_whom(point.slice), "there") if point.slice else point.text
        if point.text not in first.text and more not in first.text:
            by_subject[subject] = first.model_copy(update={"text": _continued(first.text, more)})
    return list(by_subject.values())


def _continued(text: str, more: str) -> str:
    """A threshold that opens the last sentence is not given again."""
    threshold, _, claim = more.partition(", it ")
    is_repeated = claim and text.rpartition(". ")[2].startswith(f"{threshold}, it ")
    return f"{text} It also {claim}" if is_repeated else f"{text} {more}"


def _is_of_a_group(results: Results, finding: Finding) -> bool:
    """Another test set counts as a group, but not the one that the report is about, nor a benchmark."""
    is_benchmark = results.suite and finding.slice.keys() == {BENCHMARK}
    is_subject = finding.slice == subject_slice(results)
    return finding.code == "weak_spot" or (bool(finding.slice) and not (is_benchmark or is_subject))


def _nobody_is(results: Results) -> str:
    if not results.gaps:
        return "This was not checked, so it could serve some group badly without that showing here."
    if "model" in results.setup.inverted:
        return "The groups were not tested, because the score points the wrong way."
    columns = list(dict.fromkeys(_columns(results)))
    by = f" Results were compared by {listing(columns)}." if len(columns) <= MOST_NAMED else ""
    return f"No group is shown to be served worse.{by} A gap in a small group could have gone unseen."


def _columns(results: Results) -> Iterator[str]:
    return (as_words(column) for gap in results.gaps for column in gap.slice)
