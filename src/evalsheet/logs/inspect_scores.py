"""From Inspect's grades to numbers: one score for each scorer, each key of a scorer's mapping, and each reducer."""

from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalsheet.logs.runs import ITEM, RESERVED, Samples, Score, agrees, figure

GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
"""Correct, partial, incorrect and no answer."""
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_MEANS = ("accuracy", "mean")
_SPREADS = ("stderr", "bootstrap_stderr", "bootstrap_std", "std", "var", "ci", "ci_wilson")
Record = dict[str, Any]


class _Entry(NamedTuple):
    """One line of the log's results."""

    scorer: str
    key: str | None
    """In a score that is a mapping."""
    reducer: str | None
    metrics: dict[str, float | None]


def with_scores(columns: dict[str, NDArray[Any]], grades: list[Record], log: Record) -> Samples:
    """`grades` has each row's value from each scorer."""
    entries = list(_entries(log, grades))
    scores: dict[str, Score] = {}
    other_metrics = []
    for entry in entries:
        name = _name(entry, entries)
        values = [row.get(entry.scorer) for row in grades]
        if entry.reducer:
            reduced = _reductions(log, entry)
            values = [reduced.get(item) for item in columns[ITEM]]
        if entry.key is not None:
            values = [value.get(entry.key) if isinstance(value, dict) else None for value in values]
        found = [_as_number(value) for value in values]
        means = [metric for metric in entry.metrics if metric in _MEANS]
        # Inspect's own means count any other grade as 0.
        is_numeric = (means or None not in found) and not any(isinstance(value, dict | list) for value in values)
        if is_numeric and not np.isnan(numbers := np.array([each or 0 for each in found], float)).all():
            columns[name] = numbers
            mean = Samples(columns, {name: Score()}).mean(name)
            means += [key for key, own in entry.metrics.items() if own is not None and agrees(mean, own)]
            own = entry.metrics[means[0]] if means else None
            score = Score(own, is_reported=bool(means) or not entry.metrics, is_reduced=bool(entry.reducer))
            scores[name] = max(scores.get(name, score), score, key=lambda each: each.is_reported)
        other_metrics += [
            f"{metric} of {name}" for metric in entry.metrics if name not in scores or metric not in means
        ]
    return Samples(columns, scores, other_metrics)


def _entries(log: Record, grades: list[Record]) -> Iterator[_Entry]:
    """The task's headline comes first. A run that was cut short has scores, and may have no results."""
    results = log.get("results") or {}
    headline, has_epochs = results.get("headline") or {}, (log["eval"].get("config", {}).get("epochs") or 1) > 1
    first = (headline.get("scorer"), headline.get("score"), headline.get("reducer"))
    listed = sorted(results.get("scores", []), key=lambda s: (s["scorer"], s["name"], s.get("reducer")) != first)
    examples = {scorer: value for row in reversed(grades) for scorer, value in row.items() if value == value}
    for score in (score for score in listed if score["metrics"]):
        has_keys = isinstance(example := examples.get(score["scorer"]), dict) and score["name"] in example
        reducer = score.get("reducer") if has_epochs and score.get("reducer") != "mean" else None
        metrics = {_metric_name(name, each): figure(each.get("value")) for name, each in score["metrics"].items()}
        metrics = {name: value for name, value in metrics.items() if name not in _SPREADS}
        yield _Entry(score["scorer"], score["name"] if has_keys else None, reducer, metrics)
    for scorer, example in examples.items() if not listed else ():
        yield from (_Entry(scorer, key, None, {}) for key in (example if isinstance(example, dict) else [None]))


def _metric_name(key: str, metric: Record) -> str:
    """A metric with many figures goes by its own name. Their keys may be a model's answers."""
    name = key.rpartition("/")[2]
    return name if name in _MEANS else metric.get("group") or name


def _name(entry: _Entry, entries: list[_Entry]) -> str:
    """As Inspect shows it, unless another score or a column of ours has that name."""
    name = entry.key or entry.scorer
    is_taken = any(name == (other.key or other.scorer) and other.scorer != entry.scorer for other in entries)
    if is_taken or name in RESERVED:
        name = f"{entry.scorer}/{entry.key or 'score'}"
    return f"{name}/{entry.reducer}" if entry.reducer else name


def _reductions(log: Record, entry: _Entry) -> Record:
    """Each item's value as Inspect reduced it, which serves for a task's own reducer too."""
    kept = log.get("reductions") or (log.get("results") or {}).get("sample_reductions") or []
    found = (each for each in kept if (each["scorer"], each.get("reducer")) == (entry.scorer, entry.reducer))
    return {str(sample["sample_id"]): sample["value"] for each in found for sample in each["samples"]}


def _as_number(value: Any) -> float | None:
    """As Inspect's `value_to_float`. NaN where there is no score, and None for a grade that is no number."""
    if value is None or isinstance(value, int | float):
        return np.nan if value is None else float(value)
    if not isinstance(value, str):
        return None
    try:
        return number if isfinite(number := float(value)) else None
    except ValueError:
        return GRADES.get(value, _WORDS.get(value.lower()))
