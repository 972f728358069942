"""Whether each output is beside its own reference. Texts that were pasted together from two files often are not."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cpdist

from evalsheet.arrays import Bools, Floats

LETTERS = 200
"""Of each text: enough to tell what it is about."""
CLEARLY_CLOSER, HARDLY_CLOSER, MUCH_ALIKE = 15, 2, 60
"""On a scale of likeness from 0 to 100."""
FEWEST_ROWS = 10
OFFSETS = (1, -1, 2, -2)


class Slip(NamedTuple):
    offset: int
    rows: Bools


class Pairing:
    def __init__(self, references: list[str], outputs: list[str]) -> None:
        self._references, self._outputs = ([text[:LETTERS].lower() for text in side] for side in (references, outputs))
        self._own = self._likeness(0)

    def _likeness(self, offset: int) -> Floats:
        """Of each output to the reference that lies so many rows on."""
        return np.asarray(cpdist(self._outputs, self._references[offset:] + self._references[:offset], scorer=ratio))

    def slip(self) -> Slip | None:
        """A run of outputs that follow the reference of a nearby row. Chance would as often pick the other side."""
        closer = {offset: self._likeness(offset) > self._own + CLEARLY_CLOSER for offset in OFFSETS}
        in_runs = {offset: rows & np.roll(rows, -1) for offset, rows in closer.items()}
        for offset, rows in in_runs.items():
            if rows.sum() >= FEWEST_ROWS + 5 * in_runs[-offset].sum():
                return Slip(offset, rows)
        return None

    @property
    def lead(self) -> float:
        """How much more the outputs are like their own references than like those of distant rows."""
        return float(self._own.mean() - self._likeness(len(self._own) // 2).mean())

    @property
    def is_unrelated(self) -> bool:
        return len(self._own) >= FEWEST_ROWS and self.lead < HARDLY_CLOSER and bool(self._own.mean() < MUCH_ALIKE)
