"""A quick part of the study of weak spots, and the promises that its figures keep."""

import pandas as pd
import pytest
from scipy import stats
from support import ROOT

from simulations import weak_spots


@pytest.mark.parametrize("name", [world.name for world in weak_spots.SOUND])
def test_the_best_possible_model_is_not_blamed(name):
    assert weak_spots.measure(name, 1).reported[0] == 0


def test_the_published_figures_keep_their_promises():
    worlds = pd.read_csv(ROOT / "simulations/figures/weak_spots.csv", index_col="job")
    assert list(worlds.index.str.removeprefix("Weak spots, ")) == list(weak_spots.WORLDS)
    assert worlds.found["Weak spots, Probabilities shuffled"] >= 0.85
    sound = worlds[~worlds.is_faulty]
    blamed = (sound.reported * sound.datasets).round()
    assert blamed.sum() <= 0.05 * sound.datasets.sum()
    assert (stats.binom.sf(blamed - 1, sound.datasets, 0.05) > 0.002).all()
