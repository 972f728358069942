"""One model on one dataset, ready for any analysis."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from evalsheet.card.schema import Card
from evalsheet.data.dataset import Dataset
from evalsheet.metrics.metric import Metric
from evalsheet.models.model import Baselines, Model
from evalsheet.results import Record
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Scorecard

TaskCard = TypeVar("TaskCard", bound=Card)
TaskModel = TypeVar("TaskModel", bound=Model)


@dataclass(frozen=True)
class Study(Generic[TaskCard, TaskModel]):
    card: TaskCard
    dataset: Dataset
    rows: Rows
    model: TaskModel
    scorecard: Scorecard
    baselines: Baselines
    headline: Metric[Any]
    judged_on: list[Metric[Any]]
    key_metrics: list[Metric[Any]]
    """The few that page one draws."""
    group_metrics: list[Metric[Any]]
    """Those on which each group is tested against the rest."""
    setup: dict[str, Any] = field(default_factory=dict)
    """The task's own fields of `Setup`."""


Analysis = Callable[[Study[Any, Any]], Iterable[Record]]
