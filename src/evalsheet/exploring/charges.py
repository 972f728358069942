"""What each kind of loss lets a model be suspected of."""

from functools import cached_property
from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.exploring.features import Feature
from evalsheet.exploring.ground import Ground, take
from evalsheet.exploring.predicted import fit_of, of_predictions, overconfidence, simple_formula
from evalsheet.exploring.suspicions import Charges, high_loss, of_grades
from evalsheet.predictions.losses import Grades, Outcomes, RowLosses


class Examiner:
    """Its methods take places in the ground's `index`."""

    def __init__(self, study: Study[Any, Any], ground: Ground, searched: Ints) -> None:
        self.rows = study.rows.other(ground.index)
        self._features, self._searched = ground.features, searched
        self.losses: RowLosses = study.model.losses(self.rows)
        others = study.models.rivals | ({"baseline": study.models.baseline} if study.models.baseline else {})
        theirs = {name: other.losses(self.rows) for name, other in others.items()}
        self._rivals = {name: each for name, each in theirs.items() if _are_alike(self.losses, each)}

    @property
    def has_only_grades(self) -> bool:
        return isinstance(self.losses, Grades)

    @property
    def could_be_flawless(self) -> bool:
        """With no other model to show which rows are hard, a high loss is then all that there is to go by."""
        return isinstance(self.losses, Grades) and not self.losses.is_noisy and not self._rivals

    def weights(self, places: Ints) -> Floats:
        weights = self.rows.weights[places]
        return np.asarray(weights / weights.mean())

    def features(self, places: Ints) -> list[Feature]:
        return [feature.take(places) for feature in self._features]

    def faults(self, places: Ints) -> Charges:
        losses, weights = take(self.losses, places), self.weights(places)
        rivals = {name: take(each, places) for name, each in self._rivals.items()}
        if not (grades := _as_grades(losses)):
            return of_predictions(losses, weights, self._formula[places], rivals)  # type: ignore[arg-type]
        bars = {name: theirs.loss for name, each in rivals.items() if (theirs := _as_grades(each))}
        charges = of_grades(grades, weights, bars)
        if isinstance(losses, Outcomes):
            charges.suspicions.append(overconfidence(losses, weights))
        return charges

    def high_losses(self, places: Ints) -> Charges:
        assert isinstance(self.losses, Grades)
        grades, weights = take(self.losses, places), self.weights(places)
        return of_grades(grades, weights, {})._replace(suspicions=[high_loss(grades, weights)])

    @cached_property
    def _formula(self) -> Floats:
        assert not isinstance(self.losses, Grades)
        fit = fit_of(take(self.losses, self._searched), self.weights(self._searched))
        return simple_formula(fit, self.features(self._searched), self._features)


def _as_grades(losses: RowLosses) -> Grades | None:
    """None for a model that predicts its outcomes."""
    if isinstance(losses, Outcomes) and losses.of_being_right:
        return Grades(1 - losses.happened, losses.size)
    return losses if isinstance(losses, Grades) else None


def _are_alike(ours: RowLosses, theirs: RowLosses | str) -> bool:
    return not isinstance(theirs, str) and bool(_as_grades(ours)) == bool(_as_grades(theirs))
