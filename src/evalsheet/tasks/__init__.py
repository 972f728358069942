"""The table of tasks. Each has a package of its own, whose `TASK` gives all its parts."""

from importlib import import_module

from evalsheet.card.schema import Card
from evalsheet.tasks.task import Task

TASKS = {
    "binary": "evalsheet.tasks.binary",
    "multiclass": "evalsheet.tasks.multiclass",
    "multilabel": "evalsheet.tasks.multilabel",
    "regression": "evalsheet.tasks.regression",
    "forecast": "evalsheet.tasks.forecast",
    "survival": "evalsheet.tasks.survival",
    "scores": "evalsheet.tasks.scores",
    "perplexity": "evalsheet.tasks.perplexity",
    "pairwise": "evalsheet.tasks.pairwise",
    "behaviour": "evalsheet.tasks.behaviour",
    "text": "evalsheet.tasks.text",
    "ranking": "evalsheet.tasks.ranking",
    "spans": "evalsheet.tasks.spans",
}
OTHER_SPELLINGS = {"behavior": "behaviour"}


def find_task(name: str) -> Task:
    task: Task = import_module(TASKS[name]).TASK
    return task


def tasks_of(card: Card) -> list[Task]:
    """The card's own, and that of a test suite attached to it."""
    names = [card.task, card.attachment.task] if card.attachment else [card.task]
    return [find_task(name) for name in dict.fromkeys(names)]
