"""From samples to the table that a task reads."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Floats
from evalsheet.errors import InputError, Problem, quote
from evalsheet.logs.choosing import Graded
from evalsheet.logs.matching import Paired
from evalsheet.logs.runs import BENCHMARK, CLUSTER, EPOCH, FILTER, ITEM, LOG, MODEL, QUESTION, TASK, WEIGHT
from evalsheet.reading.cells import cell_text
from evalsheet.reading.table import Table
from evalsheet.text import printable, tidy

LONGEST_LABEL = 100


def as_table(name: str, model: str, graded: list[Graded], paired: list[Paired]) -> Table:
    parts = [task.ours for task in paired]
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
    if set(weights := _weights(graded, paired)) != {1}:
        columns[WEIGHT] = pa.array(np.repeat(weights, sizes))
    columns |= _scores([{key: part.columns[key] for key in part.scores} for part in parts], sizes)
    for key in dict.fromkeys(key for part in parts for key in part.columns if key not in (*columns, QUESTION)):
        values = np.concatenate([part.columns.get(key, np.full(len(part), None)) for part in parts])
        columns[key] = _labels(values, f"{name}, {quote(key)}")
    starts = np.cumsum([0, *sizes])

    def locate(row: int) -> str:
        return f"sample {row - starts[task_of_row[row]] + 1} of {printable(graded[task_of_row[row]].task)}"

    form = f"logs of {' and '.join(dict.fromkeys(each.run.tool for each in graded))}"
    return Table(name, {key: pa.chunked_array([values]) for key, values in columns.items()}, form, locate)


def rival_table(table: Table, paired: list[Paired], place: int) -> Table:
    """The model's table, with the scores of the rival at this place instead."""
    ours = {key for task in paired for key in task.ours.scores}
    theirs = _scores([task.rivals[place] for task in paired], [len(task.ours) for task in paired])
    labels = {key: values for key, values in table.columns.items() if key not in ours}
    return replace(table, columns=labels | {key: pa.chunked_array([values]) for key, values in theirs.items()})


def _scores(tasks: list[dict[str, Floats]], sizes: list[int]) -> dict[str, pa.Array]:
    """A score is blank in the tasks that lack it."""
    columns = {}
    for key in dict.fromkeys(key for task in tasks for key in task):
        values = np.concatenate([task.get(key, np.full(size, np.nan)) for task, size in zip(tasks, sizes, strict=True)])
        columns[key] = pa.array(values, mask=np.isnan(values))
    return columns


def _labels(values: Any, place: str) -> pa.Array:
    """A field that holds sentences may be the prompt, which a group's name or a message would then show."""
    texts = [cell_text(value) for value in values]
    distinct = set(texts) - {""}
    are_sentences = sum(text.count(" ") > 2 for text in distinct) > sum(map(bool, texts)) / 2
    if are_sentences or max(map(len, distinct), default=0) > LONGEST_LABEL:
        cause = "this field holds passages of text, which are never read from a log."
        raise InputError(Problem(place, cause, "Name a field of short labels, such as a subject."))
    return pa.array(texts, pa.string())


def _weights(graded: list[Graded], paired: list[Paired]) -> list[float]:
    """For each task. They differ only in a group whose figure is the mean of its tasks' figures."""
    sizes = [max(len(set(task.ours.columns[ITEM][task.is_shared])), 1) for task in paired]
    by_benchmark = defaultdict(list)
    for each, size in zip(graded, sizes, strict=True):
        by_benchmark[each.benchmark].append(size)
    return [
        fmean(by_benchmark[each.benchmark]) / size if each.group and each.group.weighs_tasks_equally else 1.0
        for each, size in zip(graded, sizes, strict=True)
    ]
