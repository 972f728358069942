"""Which of the harness's groups are benchmarks. Counted singly, MMLU's 57 subjects would outweigh all the others."""

from itertools import chain
from statistics import fmean
from typing import Any

from evalsheet.logs.runs import Group, agrees, figure


def find_groups(results: dict[str, Any]) -> dict[str, Group]:
    """For each task, the largest group that has one figure for all of its tasks."""
    members = {name: inner for name, inner in results.get("group_subtasks", {}).items() if inner}

    def tasks_in(name: str) -> list[str]:
        return [task for inner in members[name] for task in tasks_in(inner)] if name in members else [name]

    def groups_in(name: str) -> dict[str, Group]:
        if name not in members:
            return {}
        if group := _as_benchmark(name, tasks := list(dict.fromkeys(tasks_in(name))), results):
            return dict.fromkeys(tasks, group)
        return {task: group for inner in members[name] for task, group in groups_in(inner).items()}

    nested = set(chain.from_iterable(members.values()))
    return {task: group for name in members if name not in nested for task, group in groups_in(name).items()}


def _as_benchmark(name: str, tasks: list[str], results: dict[str, Any]) -> Group | None:
    """The results do not say how a group's tasks were weighted, but its figure shows it."""
    figures = results["results"]
    sizes = [results.get("n-samples", {}).get(task, {}).get("effective") or 1 for task in tasks]
    over_items, over_tasks = [], []
    for key, value in figures.get(name, {}).items():
        parts = [part for task in tasks if (part := figure(figures.get(task, {}).get(key))) is not None]
        metric = key.rpartition(",")[0]
        if metric and "_stderr" not in metric and figure(value) is not None and len(parts) == len(tasks):
            over_items += [metric] * agrees(fmean(parts, sizes), value)
            over_tasks += [metric] * agrees(fmean(parts), value)
    return Group(name, tuple(over_items or over_tasks), not over_items) if over_items or over_tasks else None
