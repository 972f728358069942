"""One model on one dataset, ready for any analysis."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from evalsheet.card.gates import Gate
from evalsheet.card.schema import Card
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.groups import Group, split_by
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ratios import Ratios, has_a_true_zero, ratio_of
from evalsheet.predictions.measures import Column
from evalsheet.predictions.protocol import Baselines, Models, TaskPredictions, column_baselines
from evalsheet.reading.labels import Labels
from evalsheet.results import Check, Gap, Record

TaskCard = TypeVar("TaskCard", bound=Card)


def training_rows(dataset: Dataset, rows: Rows) -> Rows | None:
    return rows.other(dataset.training.index) if dataset.training and dataset.training.has_truth else None


def parts_of(rows: Rows, columns: dict[str, Labels]) -> list[Group]:
    """Every combination of these columns that occurs in the rows, however small."""
    parts = split_by({name: labels.take(rows.index) for name, labels in columns.items()})
    return [Group(part.slice, rows.index[part.index]) for part in parts]


class Doubt(NamedTuple):
    cause: str
    """Completes "This range is too narrow to rely on: …"."""
    cuts_both_ways: bool = False
    """Most causes are a reason to distrust a pass only. This one could make a failure, too."""


@dataclass(frozen=True)
class Study(Generic[TaskCard, TaskPredictions]):
    card: TaskCard
    dataset: Dataset
    rows: Rows
    """Those that are scored."""
    models: Models[TaskPredictions]
    scorecard: Scorecard
    simple_baselines: Callable[[Scorecard], Baselines]
    """The rules that never look at a case, on the rows of any of the model's scorecards. No rule is refitted there."""
    headline: Metric[Any]
    judged_on: list[Metric[Any]]
    key_metrics: list[Metric[Any]]
    """The few that page one draws."""
    group_metrics: list[Metric[Any]]
    """Those on which each group is tested against the rest."""
    setup: dict[str, Any] = field(default_factory=dict)
    """The task's own fields of `Setup`."""
    checks: tuple[Check, ...] = ()
    """Items of the checklist that the task can settle better than the shared checks."""
    by_period: bool = True
    doubt: Callable[[Gate], Doubt | None] = lambda _: None
    """Why the interval that a gate rests on is too narrow, where only the task can know."""
    period_stand_in: Metric[Any] | None = None
    """Measured and drawn in each period, if the headline misleads on a short stretch of time."""
    own_ratios: Ratios = field(default_factory=dict)
    """The task's own ratios against a reference group, beside those of the `group_metrics`."""
    is_stark: Callable[[Gap], bool] = lambda _: False
    """Whether a gap that is neither better nor worse is large enough for its cause to be looked for."""
    census: str | None = None
    """A column of clusters that are all that the model is for, and no sample of others."""
    measures: dict[Metric[Any], dict[str, Column]] = field(default_factory=dict)
    """The user's own, for each model that has them."""
    benchmarks: dict[str, "Study[Any, Any]"] = field(default_factory=dict)
    """For a suite: each benchmark's study alone, which has its own metric and baseline."""

    @property
    def model(self) -> TaskPredictions:
        return self.models.model

    @property
    def task_headline(self) -> Metric[Any]:
        """The headline, or where that is one of the user's own measures, the first of the task's."""
        return next(metric for metric in (self.headline, *self.judged_on) if metric not in self.measures)

    @property
    def training(self) -> Rows | None:
        return training_rows(self.dataset, self.rows)

    def scorecard_on(self, rows: Rows, model: str = "model") -> Scorecard:
        """The task's metrics and the user's own measures, for the model or a rival."""
        own = {metric: columns[model].on(rows) for metric, columns in self.measures.items() if model in columns}
        return (self.model if model == "model" else self.models.rivals[model]).on(rows) | own

    def of_the_task(self, scorecard: Scorecard) -> Scorecard:
        """Without the user's own measures."""
        return {metric: estimator for metric, estimator in scorecard.items() if metric not in self.measures}

    @cached_property
    def baselines(self) -> Baselines:
        return self.baselines_for(self.scorecard)

    def baselines_for(self, scorecard: Scorecard) -> Baselines:
        scorecard = self.of_the_task(scorecard)
        baselines, rule = self.simple_baselines(scorecard), self.models.baseline
        if rule and (column := self.card.baseline.column):
            baselines |= column_baselines(column, rule.on(scorecard[self.task_headline].rows))
        return {metric: baselines[metric] for metric in scorecard if metric in baselines}

    @cached_property
    def ratios(self) -> Ratios:
        """Of the metrics that groups are tested on, and of any other whose ratio a gate names."""
        if not self.card.references:
            return {}
        gated = {gate.metric for gate in self.card.gates}
        every = {ratio_of(metric): metric for metric in self.scorecard if has_a_true_zero(metric)}
        usual = [metric for metric in self.group_metrics if metric not in self.own_ratios.values()]
        return self.own_ratios | {ratio: of for ratio, of in every.items() if of in usual or ratio.key in gated}

    @cached_property
    def rivals(self) -> dict[str, Scorecard]:
        return self.rivals_on(self.rows)

    def rivals_on(self, rows: Rows) -> dict[str, Scorecard]:
        """Each rival's scorecard, cut to the metrics that the model has too."""
        scorecards = {name: self.scorecard_on(rows, name) for name in self.models.rivals}
        return {name: {m: card[m] for m in self.scorecard if m in card} for name, card in scorecards.items()}

    def on(self, rows: Rows) -> "Study[TaskCard, TaskPredictions]":
        """The same models and baselines on other rows, which are not broken down any further."""
        card, dataset = self.card, self.dataset
        runs = {card.run: dataset.runs} if card.run and dataset.runs else {}
        folds = runs | {card.fold: dataset.folds} if card.fold and dataset.folds else {}
        repetitions = {over: parts_of(rows, by) for over, by in (("runs", runs), ("folds", folds)) if by}
        dataset = replace(dataset, groupings={}, sets=[], reference=None, divisions=[], repetitions=repetitions)
        return replace(self, dataset=dataset, rows=rows, scorecard=self.scorecard_on(rows))

    @cached_property
    def inverted(self) -> list[str]:
        """The models whose predictions are clearly worse than chance, which is a sign of a mix-up."""
        scorecards = {"model": self.scorecard, **self.rivals}
        return [name for name, scorecard in scorecards.items() if _is_inverted(scorecard)]

    def can_judge(self, rival: str) -> bool:
        """With a score that is upside down, the better model would look the worse."""
        return not {"model", rival} & set(self.inverted)

    def judges(self, rival: str) -> list[Metric[Any]]:
        """The metrics on which the model is judged against a rival. The first carries the verdict."""
        shared = [m for m in self.rivals[rival] if m.better in ("higher", "lower")]
        own_first = sorted(self.judged_on, key=lambda metric: metric not in self.measures)
        judged = [metric for metric in own_first if metric in shared]
        return judged or [metric for metric in (self.model.skill.metric, *shared) if metric in shared][:1]


def _is_inverted(scorecard: Scorecard) -> bool:
    metrics = {metric.key: metric for metric in scorecard}
    key, chance = ("roc_auc", 0.5) if "roc_auc" in metrics else ("mcc", 0)
    if not (metric := metrics.get(key)) or not scorecard[metric].value(metric) < chance:
        return False
    return scorecard[metric].interval(metric).high < chance


Analysis = Callable[[Any], Iterable[Record]]
"""Takes a `Study`, or the task's own subclass of it."""
