"""How a task is evaluated, from its columns to page one's words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from evalsheet.analysis.checklist import checklist
from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.findings import Rule
from evalsheet.analysis.order_statistics import Cut
from evalsheet.analysis.overall import overall
from evalsheet.analysis.periods import periods
from evalsheet.analysis.repeats import folds, runs
from evalsheet.analysis.shift import shift
from evalsheet.analysis.splits import splits
from evalsheet.analysis.stability import score_bands
from evalsheet.analysis.study import Analysis, Study
from evalsheet.analysis.subgroups import subgroups
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.merged import Merging
from evalsheet.dataset.opening import open_predictions
from evalsheet.metrics.metric import Metric
from evalsheet.reading.read import PredictionsSource
from evalsheet.results import Results, Summary
from evalsheet.results.stability import ScoreBands


@dataclass(frozen=True)
class Evaluation:
    metrics: tuple[Metric[Any], ...]
    prepare: Callable[[Any, Columns], Study[Any, Any]]
    """From the task's card and its columns to a study."""
    summarise: Callable[[Results[Any]], Summary]
    analyses: tuple[Analysis, ...] = ()
    """Its own, beside those that every task gets."""
    findings: tuple[Rule, ...] = ()
    """Likewise."""
    open: Callable[[PredictionsSource, Any, CardSource], Columns] = open_predictions
    """From the predictions to the columns that `prepare` takes, with a row for each case. A task replaces it to read a
    kind of file of its own, or to gather a file's lines into cases."""
    recover_bands: Callable[[Results[Any]], ScoreBands | None] = lambda _: None
    """How the scores were spread, for a report that is too old to have stored that."""
    merging: Callable[[Any], Merging] | None = None
    """From the card to what must be kept of rows that are too many to hold. Without it, the task needs them all."""
    cuts: Callable[[Any, Merging], Iterable[Cut]] = lambda *_: ()
    """From a study of merged rows to the places where its own figures cut them."""

    @property
    def every_analysis(self) -> tuple[Analysis, ...]:
        shared = subgroups, comparison, splits, folds, runs, periods, shift, score_bands
        return overall, checklist, *self.analyses, *shared
