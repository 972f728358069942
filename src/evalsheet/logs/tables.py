"""From samples to the table that a task reads."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Floats
from evalsheet.errors import InputError, Problem, quote
from evalsheet.logs.choosing import Graded
from evalsheet.logs.runs import BENCHMARK, CLUSTER, EPOCH, FILTER, ITEM, LOG, MODEL, QUESTION, TASK, Samples
from evalsheet.reading.cells import cell_text
from evalsheet.reading.table import Table
from evalsheet.text import printable, tidy

LONGEST_LABEL = 100


def as_table(name: str, model: str, graded: list[Graded], parts: list[Samples]) -> Table:
    """A score is blank in the tasks that lack it."""
    sizes = [len(part) for part in parts]
    task_of_row = np.repeat(np.arange(len(parts)), sizes)
    of_tasks = {
        BENCHMARK: [each.benchmark for each in graded],
        TASK: [each.task for each in graded],
        FILTER: [each.filter for each in graded],
        LOG: [each.run.label for each in graded],
        MODEL: [model] * len(graded),
    }
    columns = {key: pa.array(list(map(tidy, values))).take(task_of_row) for key, values in of_tasks.items()}
    columns[EPOCH] = pa.array(np.concatenate([part.columns[EPOCH] for part in parts]))
    # Where a task has no clusters, each item is its own.
    for key in (ITEM, CLUSTER) if any(CLUSTER in part.columns for part in parts) else (ITEM,):
        ids = [part.columns.get(key, part.columns[ITEM]) for part in parts]
        columns[key] = pa.array([f"{g.task}/{id}" for g, own in zip(graded, ids, strict=True) for id in own])
    scores = {key for part in parts for key in part.scores}
    for key in dict.fromkeys(key for part in parts for key in part.columns if key not in (*columns, QUESTION)):
        blank = np.nan if key in scores else None
        values = np.concatenate([part.columns.get(key, np.full(len(part), blank)) for part in parts])
        columns[key] = pa.array(values, from_pandas=True) if key in scores else _labels(values, f"{name}, {quote(key)}")
    starts = np.cumsum([0, *sizes])

    def locate(row: int) -> str:
        return f"sample {row - starts[task_of_row[row]] + 1} of {printable(graded[task_of_row[row]].task)}"

    form = f"logs of {' and '.join(dict.fromkeys(each.run.tool for each in graded))}"
    return Table(name, {key: pa.chunked_array([values]) for key, values in columns.items()}, form, locate)


def _labels(values: Any, place: str) -> pa.Array:
    """A field that holds sentences may be the prompt, which a group's name or a message would then show."""
    texts = [cell_text(value) for value in values]
    distinct = set(texts) - {""}
    are_sentences = sum(text.count(" ") > 2 for text in distinct) > sum(map(bool, texts)) / 2
    if are_sentences or max(map(len, distinct), default=0) > LONGEST_LABEL:
        cause = "this field holds passages of text, which are never read from a log."
        raise InputError(Problem(place, cause, "Name a field of short labels, such as a subject."))
    return pa.array(texts, pa.string())


def task_weights(graded: list[Graded], models: list[list[Samples]], scores: list[list[str]]) -> Floats | None:
    """For a group whose figure is the mean of its tasks' figures. `models` and `scores` are by model, then by task."""
    counts = []
    for task, ours in enumerate(models[0]):
        is_kept = ~np.isnan(
            [parts[task].columns[names[task]] for parts, names in zip(models, scores, strict=True)]
        ).any(0)
        counts.append(max(len(set(ours.columns[ITEM][is_kept])), 1))
    tasks, items = Counter(each.benchmark for each in graded), Counter[str]()
    for each, size in zip(graded, counts, strict=True):
        items[each.benchmark] += size
    weights = [
        items[each.benchmark] / tasks[each.benchmark] / size if each.group and each.group.weighs_tasks_equally else 1
        for each, size in zip(graded, counts, strict=True)
    ]
    return None if set(weights) == {1} else np.repeat(weights, [len(part) for part in models[0]]).astype(float)
