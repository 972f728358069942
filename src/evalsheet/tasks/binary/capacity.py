"""A model that flags as many cases as there is capacity for: the top share of its own scores."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Ints, rows_by_code
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.binary.top_share import Levels, TopShare, cut_tops

_LEVELS = 3
"""In each queue: under the cut, tied at it, and above it."""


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
    shared: tuple[float, ...]
    """For each queue, how much of a flag a case gets that is tied at the cut."""
    margins: tuple[float, ...]
    sizes: tuple[int, ...]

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

    def _decider(self, rows: Rows) -> TopShare:
        level = rows.of(self.level)
        found = np.bincount(level // _LEVELS, minlength=len(self.sizes))
        sets_the_cut = found.any() and ((found == 0) | (found == self.sizes)).all()
        return TopShare(
            Levels(rows, 2 * level + rows.of(self.truth), _LEVELS * len(self.sizes)),
            np.array([(0, shared, 1) for shared in self.shared]).ravel(),
            self.stakes,
            float(np.average(self.margins, weights=found)) if sets_the_cut else None,
        )


def at_capacity(model: TwoClassPredictions, share: float, queues: list[Rows]) -> AtCapacity:
    if isinstance(model, AtCapacity) and model.share == share:
        return model
    assert model.scores is not None
    # The training rows may have no scores, and are then not measured.
    scored = [rows for rows in queues if np.isfinite(rows.of(model.scores)).all()]
    cuts = [cut_tops(Scores(rows, model.truth, model.scores), [share])[0] for rows in scored]
    level = np.zeros(len(model.truth), np.int32)
    for queue, (rows, cut) in enumerate(zip(scored, cuts, strict=True)):
        level[rows.index] = _LEVELS * queue + np.searchsorted([cut.some, cut.every], rows.of(model.scores), "right")
    undecided = replace(model, threshold=None, labels=None, held_out=None, stakes=replace(model.stakes, risk=nan))
    return AtCapacity(
        **_plain_fields(undecided),
        share=share,
        level=level,
        shared=tuple(cut.shared for cut in cuts),
        margins=tuple(cut.margin for cut in cuts),
        sizes=tuple(len(rows.index) for rows in scored),
    )


def _plain_fields(model: TwoClassPredictions) -> dict[str, Any]:
    return {field.name: getattr(model, field.name) for field in fields(TwoClassPredictions)}
