"""Each benchmark alone: its score, and how that stands against chance and each rival."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from evalsheet.analysis.benchmarks import each_benchmark
from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.overall import overall
from evalsheet.analysis.records import adjusted
from evalsheet.analysis.repeats import folds, runs
from evalsheet.card.gates import BENCHMARK
from evalsheet.results import Benchmark, Difference, Estimate, Measure, Record
from evalsheet.tasks.scores.analyses import pass_at_k
from evalsheet.tasks.scores.study import ScoresStudy, tries_of_items
from evalsheet.tasks.scores.suite.predictions import SuitePredictions


def by_benchmark(study: ScoresStudy) -> Iterator[Record]:
    """One correction covers every benchmark and rival on a measure, so that a long suite shows no more false losses."""
    families = defaultdict(list)
    for name, alone in each_benchmark(study):
        assert isinstance(alone, ScoresStudy)
        tries = tries_of_items(alone.model, alone.rows)
        yield Benchmark(
            name=name,
            items=len(tries),
            most_samples=int(tries.max()),
            is_averaged=_is_averaged(study, name),
            measures={each.key: Measure.model_validate(each, from_attributes=True) for each in alone.scorecard},
        )
        for record in _measured(alone):
            record = record.model_copy(update={"slice": {BENCHMARK: name}, "slice_kind": BENCHMARK})
            if isinstance(record, Difference) and record.against in alone.rivals:
                families[record.metric, *record.at.items()].append(record)
            else:
                yield record
    for differences in families.values():
        yield from adjusted(differences, study.card.intervals.level)


def _measured(alone: ScoresStudy) -> Iterator[Estimate | Difference]:
    """What a report on this benchmark alone would give on all its rows."""
    # Its scorecard has pass@k for the most tries. A whole curve for each benchmark is given only if it is asked for.
    tries = pass_at_k(replace(alone, ks=alone.ks if alone.card.k else []))
    for record in chain(overall(alone), comparison(alone), tries, folds(alone), runs(alone)):
        if isinstance(record, Estimate | Difference) and not record.slice:
            yield record


def _is_averaged(study: ScoresStudy, name: str) -> bool:
    if not isinstance(model := study.model, SuitePredictions):
        return True
    assert study.dataset.benchmarks
    return bool(model.strata.counted[study.dataset.benchmarks.names.index(name)])
