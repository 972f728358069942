"""Made-up times to an event, of which some are censored."""

import numpy as np
from scipy.special import log_ndtr, ndtr

from evalsheet.analysis.records import estimate
from evalsheet.tasks.survival.estimators import Slope
from evalsheet.tasks.survival.metrics import SLOPE
from simulations.rows import Layout, World, clustered, independent, uneven_weights

CARD = {"task": "survival", "duration": "t", "status": "y", "horizons": {12: "p"}}


def follow_up(centre=-3.4, competing=0.0, is_uneven=False):
    """In whole months. The model `p` has the true risk by month 12, and its rival `old` is noisier.

    Where censoring is uneven, the riskier half of the cases leave much sooner.
    """

    def outcome(layout: Layout) -> dict:
        signal = layout.noise()
        rate, site = np.exp(centre + signal), (signal + layout.noise() > 0).astype(int)
        wait = -log_ndtr(layout.noise()) / (rate + competing)
        ending = np.where(ndtr(layout.noise()) < rate / (rate + competing), 1, 2)
        left = np.where(is_uneven & (site == 1), 20, 40) * ndtr(layout.noise())
        wait, left = np.ceil(wait), np.ceil(left)
        rates = {"p": rate, "old": rate * np.exp(0.7 * layout.noise())}
        risks = {name: each / (each + competing) * -np.expm1(-12 * (each + competing)) for name, each in rates.items()}
        return {"t": np.minimum(wait, left), "y": ending * (wait <= left), "site": site, **risks}

    outcome.card = CARD | {"threshold": 0.3, "chance_of": "event", "censoring_by": "site" if is_uneven else "none"}
    outcome.card |= {"positive": 1, "competing": 2} if competing else {}
    return outcome


def slope(study):
    yield estimate(SLOPE, Slope(study.follow_up(12), study.rows.of(study.model.risks[12])))


WORLDS = (
    World("Survival, 150 rows", independent(150), follow_up()),
    World("Survival, 1,000 rows", independent(1000), follow_up()),
    World("Survival, 1,000 rows, 4% with the event", independent(1000), follow_up(-6.1), {"threshold": 0.05}),
    World("Survival, 1,000 rows, competing events, uneven censoring", independent(1000), follow_up(-3.4, 0.02, True)),
    World("Survival, 1,000 rows, uneven weights", independent(1000), follow_up(), {"weight": "w"}, uneven_weights),
    World("Survival, 30 clusters of 25", clustered(30, 25), follow_up(), {"cluster": "unit"}),
)
