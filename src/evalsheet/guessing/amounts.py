"""Two columns of numbers may hold class codes or amounts. The misses tell which, if anything does."""

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.guessing import names
from evalsheet.guessing.survey import Column

FEWEST_STEPS, MOST_CODES = 5, 20


def are_continuous(truth: Column, said: Column) -> bool:
    """Codes can have a decimal point, as diagnoses do, but then the model gives the very same ones, and often."""
    if not (truth.has_fractions or said.has_fractions):
        return False
    is_same_set = len(said.levels - truth.levels) <= len(said.levels) / 5 and len(truth.levels) < len(truth.values) / 3
    return not (is_same_set and _often_exact(truth, said))


def could_be_amounts(truth: Column, said: Column) -> bool:
    if are_continuous(truth, said) or truth.has_fractions or len(said.levels) == 1:
        return True
    if truth.is_named(names.LABEL) or said.is_named(names.LABEL):
        return False
    if len(truth.levels) < FEWEST_STEPS:
        return len(said.levels - truth.levels) > 1
    return _misses_are_near(truth, said) or (len(truth.levels) > MOST_CODES and not _often_exact(truth, said))


def could_be_classes(truth: Column, said: Column) -> bool:
    if not (truth.is_numeric and said.is_numeric) or not could_be_amounts(truth, said):
        return True
    return len(truth.levels) <= MOST_CODES or _often_exact(truth, said)


def _often_exact(truth: Column, said: Column) -> bool:
    return bool(np.mean(truth.numbers == said.numbers) > 0.3)


def _misses_are_near(truth: Column, said: Column) -> bool:
    """A wrong amount is close to the right one. A wrong code is as far off as any other."""

    def mean_miss(numbers: Floats) -> float:
        misses = np.abs(numbers - truth.numbers)[truth.filled]
        return float(misses[misses > 0].mean()) if (misses > 0).any() else np.inf

    return mean_miss(said.numbers) < 0.75 * mean_miss(np.random.default_rng(0).permutation(said.numbers))
