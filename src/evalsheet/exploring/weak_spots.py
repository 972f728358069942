"""Search one half, confirm on the other, set those rows aside, and search again.

The first slice that is not confirmed ends it. Tests in such a fixed sequence need no correction for their number.
"""

from collections.abc import Callable, Iterator
from math import comb, isqrt
from typing import Any

import numpy as np

from evalsheet.analysis.periods import period_subsets
from evalsheet.analysis.slices import Subset, slice_estimates
from evalsheet.analysis.study import Study
from evalsheet.arrays import Ints
from evalsheet.dataset.groups import Group, group_of_row
from evalsheet.dataset.overlaps import small_cuts
from evalsheet.estimators.rows import Rows
from evalsheet.exploring.charges import Examiner
from evalsheet.exploring.confirmation import cost_of, p_value
from evalsheet.exploring.ground import FEWEST_ROWS, Ground
from evalsheet.exploring.halves import halve
from evalsheet.exploring.search import Search, rows_inside
from evalsheet.exploring.suspicions import Charges
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Amounts
from evalsheet.results import Exploration, Record, Skipped, WeakSpot
from evalsheet.wording.weak_spots import TOPIC, in_words

MOST_SPOTS = 3
MOST_WORK = 50_000_000
"""Rows times pairs of columns. Past that, a sample of the first half is searched."""
MOST_SEARCHED, LEAST_SAMPLE = 250_000, 10_000


def weak_spots(study: Study[Any, Any], ground: Ground | str) -> Iterator[Record]:
    if isinstance(ground, str):
        yield Skipped(topic=TOPIC, reason=ground)
    elif "model" in study.inverted:
        yield Skipped(topic=TOPIC, reason="The predictions point the wrong way on all the rows.")
    elif not ground.features:
        why = "".join(f" “{name}”: {reason}." for name, reason in list(ground.left_out.items())[:5])
        yield Skipped(topic=TOPIC, reason=f"No column is left to search.{why}")
    else:
        yield from _explore(study, ground)


def _explore(study: Study[Any, Any], ground: Ground) -> Iterator[Record]:
    searched, confirming = halve(study.rows.other(ground.index), ground.shuffled)
    if min(len(searched), len(confirming)) < 2 * ground.fewest:
        reason = "The rows do not fall into two halves that share no cluster and no time, and are each large enough."
        yield Skipped(topic=TOPIC, reason=reason)
        return
    searched = searched[: np.clip(MOST_WORK // comb(len(ground.features) + 1, 2), LEAST_SAMPLE, MOST_SEARCHED)]
    examiner = Examiner(study, ground, searched)
    hunt = _Hunt(study, ground, examiner, searched, confirming)
    yield from hunt.find(examiner.faults)
    high = list(hunt.find(examiner.high_losses)) if examiner.has_only_grades else []
    yield from high if examiner.could_be_flawless else ()
    yield Exploration(
        columns=[feature.column for feature in ground.features],
        left_out=ground.left_out,
        searched=len(searched),
        confirmed_on=len(confirming),
        kept_apart=sorted({each.record.kind for each in study.rows.dependence}),
        hard_spots=[] if examiner.could_be_flawless else high,
    )


class _Hunt:
    """Holds the rows of each half that are in no spot yet, as shuffled places in the ground's `index`."""

    def __init__(
        self, study: Study[Any, Any], ground: Ground, examiner: Examiner, searched: Ints, confirming: Ints
    ) -> None:
        self._study, self._ground, self._examiner = study, ground, examiner
        self._searched, self._confirming = searched, confirming
        self._whole_weight = float(examiner.rows.weights[confirming].sum())
        self._whole_loss: float | None = None
        self._shown: list[Group] = []

    def find(self, charge: Callable[[Ints], Charges]) -> Iterator[WeakSpot]:
        while len(self._shown) < MOST_SPOTS and (spot := self._next(charge)):
            yield spot

    def _next(self, charge: Callable[[Ints], Charges]) -> WeakSpot | None:
        examiner, fewest = self._examiner, self._ground.fewest
        features, suspicions = examiner.features(self._searched), charge(self._searched).suspicions
        # A slice that only just reaches a large `min_group` here would often fall short in the other half.
        ample = fewest + 3 * isqrt(fewest - FEWEST_ROWS)
        best = Search(features, suspicions, examiner.weights(self._searched), ample).best() if suspicions else None
        if not best:
            return None
        inside = rows_inside(best.slice, self._ground.features)[self._confirming]
        rows = self._study.rows.other(self._ground.index[self._confirming[inside]])
        if not fewest <= rows.n <= len(inside) - fewest or self._exposes_a_few(rows):
            return None
        charges, weights = charge(self._confirming), examiner.rows.weights[self._confirming]
        suspicion = charges.suspicions[best.suspicion]
        if (p := p_value(suspicion, inside, rows)) > (1 - rows.options.level) / 2:
            return None

        self._whole_loss = self._whole_loss or float(weights @ charges.loss)
        diagnosis = suspicion.diagnose(inside)
        conditions = [features[position].condition(levels) for position, levels in best.slice.items()]
        subset = Subset(
            "weak spot", {each.column: in_words(each) for each in conditions}, rows.other(np.sort(rows.index))
        )
        metrics = _metrics(self._study)
        spot = WeakSpot(
            conditions=conditions,
            slice=subset.slice,
            n=rows.n,
            share=float(rows.weights.sum()) / self._whole_weight,
            p_value=p,
            unit="target" if isinstance(examiner.losses, Amounts) else "share",
            loss=charges.loss_name,
            estimates=list(slice_estimates(self._study, [subset], metrics, beside=metrics)),
            **{key: value for key, value in diagnosis._asdict().items() if key != "saved"},
            **cost_of(diagnosis.saved, rows, self._whole_loss),
        )
        self._shown.append(Group(subset.slice, rows.index))
        self._searched, self._confirming = self._searched[~rows_inside(best.slice, features)], self._confirming[~inside]
        return spot

    def _exposes_a_few(self, rows: Rows) -> bool:
        """Whether the slice nearly matches some groups or periods, so that subtracting would leave a few rows."""
        study, dataset = self._study, self._study.dataset
        nobody, counted = Group({}, np.arange(0)), dataset.counted[: dataset.scored]
        ours = group_of_row([nobody, *self._shown, Group({}, rows.index)], dataset.scored)[counted]
        periods = [Group(part.slice, part.rows.index) for part in period_subsets(study)]
        divisions = (group_of_row(groups, dataset.scored)[counted] for groups in (*dataset.divisions, periods))
        return any(small_cuts(ours, theirs, dataset.fewest) for theirs in divisions)


def _metrics(study: Study[Any, Any]) -> list[Metric[Any]]:
    """Those of page one, and any that a gate rests on."""
    gated = {gate.metric for gate in study.card.gates}
    wanted = [study.headline, *study.key_metrics, *(metric for metric in study.scorecard if metric.key in gated)]
    return list(dict.fromkeys(wanted))
