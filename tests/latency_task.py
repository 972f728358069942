"""A whole task in one file: how long a model takes to answer, against a limit."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows
from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.card.fields import Text
from evalsheet.card.schema import Card
from evalsheet.estimators.means import Means, mean_of
from evalsheet.estimators.scorecard import measure
from evalsheet.guessing.guess import Guess, Guesser
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue
from evalsheet.predictions.protocol import Models, PerRow, Skill, fixed_baselines
from evalsheet.report.blocks import Section, lead
from evalsheet.results import Column, Finding, Shape, cite
from evalsheet.tasks.task import Task
from evalsheet.wording.phrases import quantity
from evalsheet.wording.summary import summarise


class LatencyCard(Card):
    seconds: Text
    limit: float = 2

    def task_columns(self):
        return {self.seconds: "seconds"}

    def rival_columns(self, rival):
        return [rival.column]


_timing = Catalogue(formula=mean, family="Timing", better="lower")
WAIT = _timing(
    "wait", label="Mean wait", plain="Seconds waited", meaning="The mean time to an answer.",
    tally=Totals, unit="number", bounds=NON_NEGATIVE, per_row=lambda seconds: seconds,
)  # fmt: skip
LATE = _timing(
    "late", label="Late rate", plain="Answers that are late", meaning="The share that take longer.", tally=Proportion
)


@dataclass(frozen=True)
class Timings(PerRow):
    seconds: np.ndarray
    skill = Skill(WAIT, 0)

    def on(self, rows):
        return measure(_timing.metrics, self, {Totals: partial(Means.of_metric, rows, rows.of(self.seconds))})

    def errors(self, rows):
        return [rows.of(self.seconds)]

    def distributions(self):
        return []


class Deciles(Shape):
    name = "deciles"
    seconds: Column


def _prepare(card, columns):
    names = {"model": card.seconds} | {name: rival.column for name, rival in card.compare.items()}
    dataset, models = sort_rows(
        columns, Models.named({key: Timings(columns.numbers(name)) for key, name in names.items()})
    )
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, WAIT)

    def the_limit(scorecard):
        return fixed_baselines(scorecard, "the limit", {WAIT: card.limit})

    return Study(card, dataset, rows, models, scorecard, the_limit, headline, [headline], [headline], [headline])


def _tail(study):
    yield Deciles(seconds=np.quantile(study.rows.of(study.model.seconds), [0.5, 0.9])).stored()
    for patience in (1, 3):
        yield estimate(LATE, mean_of(study.rows, study.model.seconds > patience), at={"patience": patience})


def _slow_tail(results):
    if (deciles := Deciles.of(results)).seconds[-1] > results.settings.limit:
        message, advice = "One answer in ten is over the limit.", "Profile the slow ones."
        yield Finding(
            code="slow_tail", severity="warning", message=message, advice=advice, evidence="tail", records=cite(deciles)
        )


def _summary(results):
    return summarise(results, f"The model answers in {quantity(results, results.estimate('wait'))} seconds.", "", None)


def _section(results):
    return Section("tail", "The slowest answers", [lead(f"Half take under {Deciles.of(results).seconds[0]:.1f} s.")])


def _guess(file):
    yield from (Guess(9, {"task": "latency", "seconds": c.name}, output=c) for c in file.columns if c.name == "wait_s")


TASK = Task(
    LatencyCard,
    "other",
    lambda: Evaluation(_timing.metrics, _prepare, _summary, analyses=(_tail,), findings=(_slow_tail,)),
    lambda: {"tail": _section},
    lambda: Guesser(_guess),
)
