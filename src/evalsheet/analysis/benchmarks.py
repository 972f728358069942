"""The benchmarks of a suite, one by one; and what no interval about a benchmark covers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.results import Record, Skipped


def each_benchmark(study: Study[Any, Any]) -> Iterator[tuple[str, Study[Any, Any]]]:
    """Each one's study alone, with those of the user's own measures that it has values for."""
    for name, alone in study.benchmarks.items():
        measures = {
            metric: {model: column._replace(strata=None) for model, column in columns.items()}
            for metric, columns in study.measures.items()
            if np.isfinite(alone.rows.of(columns["model"].values)).any()
        }
        yield name, replace(alone, measures=measures).on(alone.rows)


def what_benchmarks_leave_out(study: Study[Any, Any]) -> Iterator[Record]:
    for topic, reason in (
        ("Other prompts", "Another wording, format or set of examples can move a score by more than its interval."),
        ("The judge or grader", "Its own mistakes and tastes are in every figure, and no interval covers them."),
        ("Contamination", "If these items, or ones like them, were in the training data, the score is too good."),
    ):
        yield Skipped(topic=topic, reason=reason)
