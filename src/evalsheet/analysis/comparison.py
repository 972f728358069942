"""The model against its rivals, on the same rows: overall, row by row, and in each group."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.records import adjusted, difference, estimate, estimates, series
from evalsheet.analysis.study import Study
from evalsheet.metrics.decisions import ACCURACY, BASE_RATE, RIGHT
from evalsheet.results import Difference, Record, Skipped
from evalsheet.samples.decisions import Decisions


def comparison(study: Study[Any, Any]) -> Iterator[Record]:
    if not study.rivals:
        yield Skipped(topic="Other models", reason="The card names none under `compare`.")
        return
    level = study.card.intervals.level
    by_metric = defaultdict(list)
    for name, scorecard in study.rivals.items():
        yield from estimates(scorecard, model=name)
        for metric, sample in scorecard.items():
            if metric is not BASE_RATE:
                by_metric[metric].append(difference(metric, study.scorecard[metric], sample, name))
        ours, theirs = study.scorecard.get(ACCURACY), scorecard.get(ACCURACY)
        if isinstance(ours, Decisions) and isinstance(theirs, Decisions):
            outcomes = zip(("both_wrong", "broken", "fixed", "both_right"), ours.agreement(theirs, RIGHT), strict=True)
            yield series("agreement", dict(outcomes), name)
    for differences in by_metric.values():
        yield from adjusted(differences, level)
    yield from _in_groups(study)


def _in_groups(study: Study[Any, Any]) -> Iterator[Record]:
    """One correction covers every rival, group and metric together."""
    differences: list[Difference] = []
    for group in (group for groups in study.dataset.groupings.values() if len(groups) > 1 for group in groups):
        rows = study.rows.other(group.index)
        ours = study.model.on(rows)
        for name, theirs in study.rivals_on(rows).items():
            for metric in study.judges(name):
                yield estimate(metric, theirs[metric], model=name, slice=group.slice)
                differences.append(difference(metric, ours[metric], theirs[metric], name, slice=group.slice))
    yield from adjusted(differences, study.card.intervals.level)
