"""What the studies of numbers share: their baseline for quantiles, and the metrics that not every report prints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from evalsheet.analysis.preparation import supported
from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study, TaskCard
from evalsheet.card.numeric import NumericCard
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import WAPE
from evalsheet.metrics.quantiles import INTERVAL_SCORE, MEAN_PINBALL
from evalsheet.predictions.protocol import TaskPredictions
from evalsheet.results import Record


@dataclass(frozen=True, kw_only=True)
class NumericStudy(Study[TaskCard, TaskPredictions]):
    spread_baseline: tuple[str, TaskPredictions] | None
    """The rule and the predictions of a baseline with quantiles and ranges, where the report scores those."""


Numeric = TypeVar("Numeric", bound=NumericStudy[Any, Any])


def usual_headline(card: NumericCard, of_one_number: Metric[Any]) -> Metric[Any]:
    return MEAN_PINBALL if card.predicted_level else of_one_number


def with_quantiles(study: Numeric) -> Numeric:
    """The quantiles join page one and the tests of groups. A high or low one alone is not meant to miss by little."""
    card, own = study.card, supported(study.scorecard, study.headline, MEAN_PINBALL)
    return replace(
        study,
        key_metrics=supported(study.scorecard, *own, *(study.key_metrics if card.predicts_the_middle else ()))[:4],
        group_metrics=supported(study.scorecard, *own, *(study.group_metrics if card.predicts_the_middle else ())),
        setup=study.setup | {"unprinted": [m.key for m in (WAPE, INTERVAL_SCORE) if not card.asks_for(m.key)]},
    )


def unprinted_wape(study: Study[Any, Any]) -> Iterator[Record]:
    """results.json has it for every model of numbers."""
    if WAPE not in study.scorecard:
        yield estimate(WAPE, study.model.relative_errors(study.rows))
