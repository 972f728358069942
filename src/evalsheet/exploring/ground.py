"""What the search stands on: the rows that have a loss, in a random order, and the columns that may slice them."""

from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.order import canonical_order, hash_rows
from evalsheet.exploring.columns import read_features
from evalsheet.exploring.features import Feature
from evalsheet.exploring.restating import Happenings
from evalsheet.predictions.losses import Amounts, Events, HasLosses, RowLosses
from evalsheet.predictions.protocol import HasTruth

FEWEST_ROWS = 10
SCREENED_ROWS = 20_000
RESTATES = "its values follow from the outcome or the prediction"
Losses = TypeVar("Losses", bound=RowLosses)


@dataclass(frozen=True)
class Ground:
    index: Ints
    """The rows, by their rising places in the dataset."""
    shuffled: Ints
    """Places in `index`, in an order that the rows' values and the seed alone decide."""
    features: list[Feature]
    left_out: dict[str, str]
    fewest: int
    """The rows that a slice needs in each half."""


def lay_ground(study: Study[Any, Any], columns: Columns) -> Ground | str:
    """Or why nothing can be searched."""
    if not isinstance(study.model, HasLosses):
        return "This task gives no row a loss of its own."
    if isinstance(losses := study.model.losses(study.rows), str):
        return losses
    fewest, has_loss = max(FEWEST_ROWS, study.dataset.fewest), _has_loss(losses, len(study.rows.index))
    if len(index := study.rows.index[has_loss]) < 4 * fewest:
        return f"Two halves that each hold a slice and some other rows take at least {4 * fewest:,} rows."
    features, left_out = read_features(study, columns, index, fewest)
    # The dataset's order leaves rows that differ only in these columns as the file had them.
    design = [study.rows.weights[has_loss], *(each.codes[index] for each in study.rows.dependence)]
    outputs = [array[index] for model in study.models for array in model.arrays()]
    codes = [each.codes for each in sorted(features, key=lambda feature: feature.column)]
    in_order = canonical_order(hash_rows([*outputs, *design]), codes or design, [])
    shuffled = study.rows.random().permutation(in_order)

    some = shuffled[:SCREENED_ROWS]
    truth = study.model.truth if isinstance(study.model, HasTruth) else None
    classes = truth[index[some]] if truth is not None and truth.ndim == 1 and truth.dtype.kind == "i" else None
    happenings = Happenings(take(losses, np.flatnonzero(has_loss)[some]), classes)
    for feature in features:
        sample = feature.take(some)
        if happenings.are_restated_by(sample) or (study.card.explores_all and happenings.are_foretold_by(sample)):
            left_out[feature.column] = RESTATES
    return Ground(index, shuffled, [each for each in features if each.column not in left_out], left_out, fewest)


def take(losses: Losses, places: Ints) -> Losses:
    def part(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: part(each) for name, each in value.items()}
        return value[places] if isinstance(value, np.ndarray) else value

    return replace(losses, **{each.name: part(getattr(losses, each.name)) for each in fields(losses)})


def _has_loss(losses: RowLosses, rows: int) -> Bools:
    size = (
        losses.scale if isinstance(losses, Amounts) else losses.exposure if isinstance(losses, Events) else losses.size
    )
    return np.broadcast_to(np.greater(size, 0), rows)
