"""A quick part of the study of conclusions, run through the product, and the promises that its figures keep."""

import pandas as pd
import pytest
from scipy import stats
from support import ROOT

from evalsheet.tasks import TASKS
from simulations import conclusions
from simulations.models import SUBJECTS


def keeps_its_promise(claim):
    """Within simulation error."""
    made, datasets = round(claim.rate * claim.datasets), int(claim.datasets)
    return min(stats.binom.cdf(made, datasets, claim.least), stats.binom.sf(made - 1, datasets, claim.most)) > 0.002


@pytest.mark.parametrize("name", conclusions.SETTINGS)
def test_reports_draw_the_right_conclusion(name):
    is_of_a_task = ":" in name
    for claim in conclusions.measure(name, 4 if is_of_a_task else 20).itertuples():
        assert keeps_its_promise(claim), claim


def test_every_task_is_studied():
    assert set(SUBJECTS) == set(TASKS)


def test_the_published_conclusions_keep_their_promises():
    claims = pd.read_csv(ROOT / "simulations/figures/conclusions.csv")
    assert list(claims.job.str.removeprefix("Conclusions, ").unique()) == list(conclusions.SETTINGS)
    for claim in claims.itertuples():
        assert keeps_its_promise(claim), claim
