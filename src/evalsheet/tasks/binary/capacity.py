"""A model that flags as many cases as there is capacity for: the top share of its own scores."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from math import nan
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, rows_by_code
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.tally import count_cells
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.binary.top_share import (
    GroupAtCapacity,
    Levels,
    PartOfTopShare,
    SharedFlags,
    TopCut,
    TopShare,
    cut_tops,
)

_LEVELS = 3
"""In each queue: under the cut, tied at it, and above it."""
_MOVES_THE_CUT = 0.1
"""A group with no more than this share of the rows takes the cut as given."""


def queues(dataset: Dataset, rows: Rows) -> list[Rows]:
    """The sets of rows that each have a top share of their own: every test set and part of a split, in every run."""
    others = (*dataset.sets[1:], dataset.training, dataset.validation)
    found = [rows, *(rows.other(each.index) for each in others if each)]
    if runs := dataset.runs:
        found = [rows.other(each.index[run]) for each in found for run in rows_by_code(each.of(runs.codes))]
    return [each for each in found if len(each.index)]


@dataclass(frozen=True, kw_only=True)
class AtCapacity(TwoClassPredictions):
    share: float
    level: Ints
    """Each row's queue and its place in that, as one number."""
    is_near: Bools
    """Whether a row is in the margin of its queue's cut."""
    queues: list[Rows]
    cuts: list[TopCut]

    @property
    def decides(self) -> bool:
        return True

    @cached_property
    def flags(self) -> Bools:
        return self.decision_bands > 0

    @property
    def decision_bands(self) -> Ints:
        return self.level % _LEVELS

    def at(self, threshold: float, held_out: Bools | None = None) -> TwoClassPredictions:
        return TwoClassPredictions(**_plain_fields(self)).at(threshold, held_out)

    def _decider(self, rows: Rows) -> SharedFlags:
        level = rows.of(self.level)
        levels = Levels(rows, 2 * level + rows.of(self.truth), len(self._flags))
        found = np.bincount(level // _LEVELS, minlength=len(self.queues))
        sizes = np.array([len(queue.index) for queue in self.queues]) * (found > 0)
        if found.any() and (found == sizes).all():
            margin = np.average([cut.margin for cut in self.cuts], weights=found)
            return TopShare(levels, self._flags, self.stakes, float(margin))
        if found.sum() <= _MOVES_THE_CUT * sizes.sum():
            return SharedFlags(levels, self._flags, self.stakes)
        return GroupAtCapacity(levels, self._flags, self.stakes, partial(self._among_all, rows, np.flatnonzero(found)))

    def _among_all(self, group: Rows, its_queues: Ints) -> PartOfTopShare:
        rows = group.other(np.sort(np.concatenate([self.queues[each].index for each in its_queues])))
        is_inside = np.zeros(len(self.truth), bool)
        is_inside[group.index] = True
        level, truth, inside = rows.of(self.level), rows.of(self.truth), rows.of(is_inside)
        near = rows.of(self.is_near)
        margins = count_cells((2 * inside + truth)[near], 4, rows.weights[near])
        levels = Levels(rows, 2 * (level + len(self._flags) * inside) + truth, 2 * len(self._flags))
        return PartOfTopShare(levels, self._flags, self.stakes, np.nan_to_num(ratio(margins[2:], margins.sum())))

    @cached_property
    def _flags(self) -> Floats:
        return np.array([(0, cut.shared, 1) for cut in self.cuts], float).ravel()


def at_capacity(model: TwoClassPredictions, share: float, queues: list[Rows]) -> AtCapacity:
    if isinstance(model, AtCapacity) and model.share == share:
        return model
    assert model.scores is not None
    # The training rows may have no scores, and are then not measured.
    scored = [rows for rows in queues if np.isfinite(rows.of(model.scores)).all()]
    cuts = [cut_tops(model, Scores(rows, model.truth, model.scores), [share])[0] for rows in scored]
    level, is_near = np.zeros(len(model.truth), np.int32), np.zeros(len(model.truth), bool)
    for queue, (rows, cut) in enumerate(zip(scored, cuts, strict=True)):
        scores = rows.of(model.scores)
        level[rows.index] = _LEVELS * queue + (scores >= cut.some) + (scores >= cut.every)
        is_near[rows.index] = (cut.near[0] <= scores) & (scores <= cut.near[1])
    undecided = replace(model, threshold=None, labels=None, held_out=None, stakes=replace(model.stakes, risk=nan))
    return AtCapacity(**_plain_fields(undecided), share=share, level=level, is_near=is_near, queues=scored, cuts=cuts)


def _plain_fields(model: TwoClassPredictions) -> dict[str, Any]:
    return {field.name: getattr(model, field.name) for field in fields(TwoClassPredictions)}
