"""Sums by cell, kept only for the cells that hold a row."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints, sum_by

_EXTREMES = {"smallest": np.fmin, "largest": np.fmax}
"""Fields that are not summed."""


class Sums(NamedTuple):
    keys: Ints
    """Rising."""
    fields: dict[str, Floats]

    @classmethod
    def by(cls, keys: Ints, fields: dict[str, Floats], counts: Floats | None = None) -> "Sums":
        """Also with the field `count`."""
        distinct = None
        if keys.max() > 8 * len(keys):
            distinct, keys = np.unique(keys, return_inverse=True)
        counted = np.bincount(keys, counts)
        used = np.flatnonzero(counted > 0)
        sums = {name: _gathered(name, keys, values)[used] for name, values in fields.items()}
        return cls(used if distinct is None else distinct, sums | {"count": counted[used].astype(float)})

    def plus(self, *others: "Sums") -> "Sums":
        keys = np.concatenate([each.keys for each in (self, *others)])
        fields = {name: np.concatenate([each.fields[name] for each in (self, *others)]) for name in self.fields}
        counts = fields.pop("count")
        return Sums.by(keys, fields, counts)

    @property
    def weights(self) -> Floats:
        return self.fields.get("weight", self.fields["count"])


def _gathered(field: str, keys: Ints, values: Floats) -> Floats:
    if field not in _EXTREMES:
        return sum_by(keys, values, 0)
    extremes = np.full(keys.max() + 1, np.nan)
    _EXTREMES[field].at(extremes, keys, values)
    return extremes
