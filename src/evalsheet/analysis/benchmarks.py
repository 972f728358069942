"""What no interval about a benchmark covers."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.results import Record, Skipped


def what_benchmarks_leave_out(study: Study[Any, Any]) -> Iterator[Record]:
    for topic, reason in (
        ("Other prompts", "Another wording, format or set of examples can move a score by more than its interval."),
        ("The judge or grader", "Its own mistakes and tastes are in every figure, and no interval covers them."),
        ("Contamination", "If these items, or ones like them, were in the training data, the score is too good."),
    ):
        yield Skipped(topic=topic, reason=reason)
