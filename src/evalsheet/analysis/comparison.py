"""The model against its rivals, on the same rows: overall, row by row, and in each group."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from evalsheet.analysis.records import adjusted, difference, estimate, estimates
from evalsheet.analysis.slices import Subset, subsets
from evalsheet.analysis.study import Study
from evalsheet.cores import MANY_SMALL_JOBS, share
from evalsheet.estimators.counts import Proportions, Rates
from evalsheet.metrics.decisions import BASE_RATE, RIGHT
from evalsheet.results import Agreement, Difference, Estimate, Record, Series, Skipped

NO_VERDICT = {"verdict": None, "rows_needed": None}


def comparison(study: Study[Any, Any]) -> Iterator[Record]:
    if not study.rivals:
        yield Skipped(topic="Other models", reason="The card names none under `compare`.")
        return
    families = defaultdict(list)
    for name, scorecard in study.rivals.items():
        yield from estimates(scorecard, model=name)
        for metric, estimator in scorecard.items():
            if metric is not BASE_RATE:
                # Any of the user's own measures can raise a finding, so they are corrected together.
                family = "own" if metric in study.measures else metric
                families[family].append(difference(metric, study.scorecard[metric], estimator, name))
        yield from _agreement(study, name)
    for differences in families.values():
        yield from judged(study, differences)
    yield from _in_groups(study)


def _agreement(study: Study[Any, Any], rival: str) -> Iterator[Series]:
    """McNemar's table, for the first metric that is simply right or wrong on each row."""
    for metric, theirs in study.rivals[rival].items():
        ours = study.scorecard[metric]
        if metric in study.measures or not (metric.better and isinstance(ours, Rates) and isinstance(theirs, Rates)):
            continue
        if (rate := ours.rate(metric)) and ours.is_paired(rate) and (rate == RIGHT or isinstance(ours, Proportions)):
            counts = ours.agreement(theirs, rate).tolist()
            both_wrong, broken, fixed, both_right = counts if metric.better == "higher" else reversed(counts)
            found = Agreement(
                both_wrong=both_wrong, broken=broken, fixed=fixed, both_right=both_right, labels=[metric.key]
            )
            yield found.stored(rival)
            return


def _in_groups(study: Study[Any, Any]) -> Iterator[Record]:
    """One correction covers every rival, group and metric together."""
    groups = (group for groups in study.dataset.groupings.values() if len(groups) > 1 for group in groups)
    by_group = share(partial(_in_group, study), subsets(study, "group", groups), fewest=MANY_SMALL_JOBS)
    yield from (theirs for pairs in by_group for theirs, _ in pairs)
    yield from judged(study, [change for pairs in by_group for _, change in pairs])


def _in_group(study: Study[Any, Any], group: Subset) -> list[tuple[Estimate, Difference]]:
    ours = study.scorecard_on(group.rows)
    return [
        (
            estimate(metric, theirs[metric], model=name, **group.identity),
            difference(metric, ours[metric], theirs[metric], name, **group.identity),
        )
        for name, theirs in study.rivals_on(group.rows).items()
        for metric in study.judges(name)
    ]


def judged(study: Study[Any, Any], differences: list[Difference]) -> Iterator[Difference]:
    """One family of tests against rivals, corrected together."""
    for record in adjusted(differences, study.card.intervals.level):
        yield record if study.can_judge(record.against) else record.model_copy(update=NO_VERDICT)
