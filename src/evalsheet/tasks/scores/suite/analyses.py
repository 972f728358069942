"""Each benchmark alone: its score, and how that stands against chance and each rival."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from evalsheet.analysis.benchmarks import each_benchmark
from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.overall import overall
from evalsheet.analysis.records import adjusted
from evalsheet.analysis.repeats import folds, runs
from evalsheet.card.gates import BENCHMARK
from evalsheet.reading.keys import set_apart
from evalsheet.results import Benchmark, Difference, Estimate, Measure, Record, Skipped
from evalsheet.tasks.scores.analyses import pass_at_k
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.study import ScoresStudy, tries_of_items
from evalsheet.tasks.scores.suite.predictions import SuitePredictions
from evalsheet.tasks.scores.suite.words import named
from evalsheet.wording.numbers import number


def by_benchmark(study: ScoresStudy) -> Iterator[Record]:
    """One correction covers every benchmark and rival on a measure, so that a long suite shows no more false losses."""
    families = defaultdict(list)
    for name, alone in each_benchmark(study):
        assert isinstance(alone, ScoresStudy)
        tries, ids = tries_of_items(alone.model, alone.rows), alone.dataset.ids
        yield Benchmark(
            name=name,
            scored_by=", ".join(_scoring(study.card, name)),
            # An item is the same one in every run, and under every prompt.
            items=len(tries if ids is None else np.unique(set_apart(alone.rows.of(ids)))),
            most_samples=int(tries.max()),
            is_averaged=_is_averaged(study, name),
            measures={each.key: Measure.model_validate(each, from_attributes=True) for each in alone.scorecard},
        )
        for record in _measured(alone):
            record = record.model_copy(update={"slice": {BENCHMARK: name}, "slice_kind": BENCHMARK})
            if isinstance(record, Difference) and (record.against in alone.rivals or alone.models.baseline):
                families[record.metric, *record.at.items()].append(record)
            else:
                yield record
    for differences in families.values():
        yield from adjusted(differences, study.card.intervals.level)
    if study.dataset.groupings and (apart := [name for name in study.benchmarks if not _is_averaged(study, name)]):
        reason = "Groups are compared on the overall score. With `where`, a report can be of one benchmark alone."
        yield Skipped(topic=f"Subgroups in {named(apart)}", reason=reason)


def _measured(alone: ScoresStudy) -> Iterator[Estimate | Difference]:
    """What a report on this benchmark alone would give on all its rows."""
    # Its scorecard has pass@k for the most tries. A whole curve for each benchmark is given only if it is asked for.
    tries = pass_at_k(replace(alone, ks=alone.ks if alone.card.k else []))
    for record in chain(overall(alone), comparison(alone), tries, folds(alone), runs(alone)):
        if isinstance(record, Estimate | Difference) and not record.slice:
            yield record


def _scoring(card: ScoresCard, name: str) -> Iterator[str]:
    own = card.settings_of(name)
    yield f"{own.score or card.score}" + (f" out of {number(own.out_of)}" if own.out_of else "")
    yield from (f"{column} {' or '.join(values)}" for column, values in own.where.items())


def _is_averaged(study: ScoresStudy, name: str) -> bool:
    if not isinstance(model := study.model, SuitePredictions):
        return True
    assert study.dataset.benchmarks
    return bool(model.strata.counted[study.dataset.benchmarks.names.index(name)])
