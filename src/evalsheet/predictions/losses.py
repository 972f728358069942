"""What a model shows of each row, for the search for weak spots.

A high loss may only mean that a row is hard. So a task gives the most that it can: a prediction beside its outcome,
which shows a fault by itself, or else a loss, which needs something to be held against.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, sum_by
from evalsheet.estimators.rows import Rows


@dataclass(frozen=True)
class Grades:
    """A loss, and no prediction of it."""

    loss: Floats
    """Lower is better, and 0 is flawless. Where there is no such thing, minus a score will do."""
    size: Floats | float = 1
    """How much each row counts, such as the words that its loss is a mean over. A row of size 0 is left out."""
    strata: Ints | None = None
    """Codes for sets of rows that are known to differ in difficulty. Rows are compared only within them."""
    is_noisy: bool = False
    """Even the best possible model has a loss, so a higher one in some rows is no fault."""
    bars: Mapping[str, Floats | float] = field(default_factory=dict)
    """Losses that the best possible model stays under in every slice. Each name completes "It does worse than …"."""
    sides: Bools | None = None
    """If given, it only stays under a bar on one or the other: the slice's rows that are marked here, or the rest."""


@dataclass(frozen=True)
class Outcomes:
    """Whether something happened, and how likely the model made it."""

    happened: Floats
    """From 0 to 1."""
    score: Floats
    is_probability: bool = True
    """Otherwise the score only ranks the rows."""
    of_being_right: bool = False
    """What happened is that the model was right, and the score is its confidence."""
    size: Floats | float = 1
    """How many tries `happened` is a share of. A row of size 0 is left out."""


@dataclass(frozen=True)
class Amounts:
    truth: Floats
    prediction: Floats
    scale: Floats | float = 1
    """What each row's error is measured against. A row whose scale is not above 0 is left out."""


@dataclass(frozen=True)
class Events:
    """For rows that were watched for different lengths of time. `exposure` times a rate is expected of each."""

    happened: Floats
    exposure: Floats
    """A row of none is left out."""
    score: Floats
    is_rate: bool = True
    """Otherwise the score only ranks the rows."""


RowLosses = Grades | Outcomes | Amounts | Events


@runtime_checkable
class HasLosses(Protocol):
    def losses(self, rows: Rows) -> RowLosses | str:
        """Each array is for these rows alone, as `rows.of` gives them. A sentence says why the rows have no loss."""


def grade_labels(truth: Ints | Bools, said: Ints | Bools, weights: Floats, prices: Floats | float = 1) -> Grades:
    """`prices` are of a mistake on each row.

    Where its threshold is not known, the best model of two classes can be wrong on most of a slice. But the rows that
    it flags there are always likelier than those that it clears, so it cannot be worse than guessing on both.
    """
    wrong, shares = (truth != said).astype(float), sum_by(truth.astype(np.intp), weights * prices, int(said.max()) + 1)
    by_chance = (shares / shares.sum())[said.astype(np.intp)]
    if np.count_nonzero(shares) <= 2:
        return Grades(wrong, prices, is_noisy=True, bars={"guessing": 1 - by_chance}, sides=said == said.max())
    return Grades(wrong, prices, is_noisy=True, bars={"guessing": 1 - np.minimum(by_chance, 1 / len(shares))})
