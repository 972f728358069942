"""How often a report claims something that is not there, and how often it finds something that is."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.overall import overall
from evalsheet.analysis.subgroups import subgroups
from evalsheet.metrics.calibration import ECE
from evalsheet.results import Difference, Gap, Miscalibration
from simulations.rows import (
    World,
    classes,
    clustered,
    dated,
    independent,
    numbers,
    overlapping,
    prepared,
    uneven_weights,
)

GROUPS = 30
GROUPED, CLUSTER, TIME = {"groups": ["g"]}, {"cluster": "unit"}, {"time": "date"}


class Trial(NamedTuple):
    claim: str
    world: World
    makes_claim: Callable
    is_true: bool = False


def by_row(frame, rng):
    return {"g": rng.integers(GROUPS, size=len(frame))}


def by_unit(frame, rng):
    return {"g": frame.unit % GROUPS}


def by_period(frame, rng):
    return {"g": frame.date.rank(method="dense").sub(1).mul(GROUPS / frame.date.nunique()).astype(int)}


def weighted_by_row(frame, rng):
    return by_row(frame, rng) | uneven_weights(frame, rng)


def one_weak_group(frame, rng):
    """Fifteen groups in three columns. In one, with 5% of the rows, the score is six times as noisy."""
    weak = rng.random(len(frame)) < 0.05
    groups = {"a": rng.integers(2, size=len(frame)), "c": rng.integers(8, size=len(frame))}
    groups["g"] = np.where(weak, "weak", rng.integers(4, size=len(frame)).astype(str))
    return groups | {"p": expit(logit(frame.p) + rng.normal(size=len(frame)) * np.where(weak, 2.5, 0.4))}


def useless(**shape):
    """Outcomes and scores that each have the layout's dependence, and nothing to do with each other."""
    return lambda layout: classes(**shape)(layout) | {"p": classes()(layout)["p"]}


def equal_rivals(layout):
    columns = classes()(layout)
    return columns | {name: expit(logit(columns["p"]) + layout.noise()) for name in ("p", "r1", "r2", "r3")}


def flags_a_group(study):
    return any(isinstance(record, Gap) and record.flagged for record in subgroups(study))


def flags_the_weak_group(study):
    return any(isinstance(r, Gap) and r.worse and r.slice == {"g": "weak"} for r in subgroups(study))


def _verdicts(records, study):
    return [r for r in records if isinstance(r, Difference) and r.metric == study.headline.key]


def beats_the_baseline(study):
    return any(record.verdict == "better" for record in _verdicts(overall(study), study))


def separates_rivals(study):
    return any(not r.slice and r.verdict != "cannot tell" for r in _verdicts(comparison(study), study))


def behind_in_a_group(study):
    return any(isinstance(r, Difference) and r.slice and r.verdict == "worse" for r in comparison(study))


def finds_miscalibration(study):
    return study.scorecard[ECE].interval(ECE).low > 0


def finds_a_miscalibrated_group(study):
    return any(isinstance(record, Miscalibration) for record in subgroups(study))


def finds_time(study):
    return bool(study.rows.dependence)


def _trials(claim, makes_claim, *worlds, is_true=False):
    return [Trial(claim, world, makes_claim, is_true) for world in worlds]


_RIVALS, _FIFTEEN = {"compare": ["r1", "r2", "r3"]}, {"groups": ["a", "g", "c"]}
TRIALS = [
    *_trials(
        "One of 30 equal groups differs",
        flags_a_group,
        World("Binary, 3,000 independent rows", independent(3000), classes(), GROUPED, by_row),
        World("Binary, uneven weights", independent(3000), classes(), GROUPED | {"weight": "w"}, weighted_by_row),
        World("Binary, 150 clusters, 5 to a group", clustered(150, 20), classes(), GROUPED | CLUSTER, by_unit),
        World("Binary, 300 copied ids", clustered(300, 10, 1), classes(), GROUPED | {"id": "unit"}, by_unit),
        World("Binary, 30 clusters across groups", clustered(30, 100), classes(), GROUPED | CLUSTER, by_row),
        World("Binary, 441 days, a series to a group", overlapping(30, 441), classes(), GROUPED | TIME, by_unit),
        World("Binary, 441 days, a period to a group", overlapping(5, 441), classes(), GROUPED | TIME, by_period),
        World("Binary, 441 days across groups", overlapping(5, 441), classes(), GROUPED | TIME, by_row),
        World("Regression, 3,000 independent rows", independent(3000), numbers("skewed"), GROUPED, by_row),
        World("Regression, 150 clusters, 5 to a group", clustered(150, 20), numbers(), GROUPED | CLUSTER, by_unit),
        World("Regression, 441 days, a series to a group", overlapping(30, 441), numbers(), GROUPED | TIME, by_unit),
        World("Regression, 441 days, a period to a group", overlapping(5, 441), numbers(), GROUPED | TIME, by_period),
    ),
    *_trials(
        "A useless model beats the baseline",
        beats_the_baseline,
        World("1,000 independent rows", independent(1000), useless()),
        World("2,000 rows, 1% positive", independent(2000), useless(centre=-5.7)),
        World("30 clusters", clustered(30, 25), useless(), CLUSTER),
        World("500 copied ids, 3% positive", clustered(500, 5, 1), useless(centre=-4.5), CLUSTER),
        World("5 series of 441 days", overlapping(5, 441), useless(), TIME),
    ),
    *_trials(
        "One of three equal rivals differs",
        separates_rivals,
        World("1,000 independent rows", independent(1000), equal_rivals, _RIVALS),
        World("30 clusters", clustered(30, 25), equal_rivals, _RIVALS | CLUSTER),
        World("5 series of 441 days", overlapping(5, 441), equal_rivals, _RIVALS | TIME),
    ),
    *_trials(
        "An equal rival is better in one of 30 groups",
        behind_in_a_group,
        World("3,000 independent rows", independent(3000), equal_rivals, GROUPED | {"compare": ["r1"]}, by_row),
        World("150 clusters", clustered(150, 20), equal_rivals, GROUPED | CLUSTER | {"compare": ["r1"]}, by_unit),
    ),
    *_trials(
        "A calibrated model is off by more than chance",
        finds_miscalibration,
        World("1,000 independent rows", independent(1000), classes()),
        World("30 clusters", clustered(30, 25), classes(), CLUSTER),
        World("5 series of 441 days", overlapping(5, 441), classes(), TIME),
    ),
    *_trials(
        "One of 30 calibrated groups is off",
        finds_a_miscalibrated_group,
        World("3,000 independent rows", independent(3000), classes(), GROUPED, by_row),
    ),
    *_trials(
        "Errors follow an undeclared date",
        finds_time,
        World("Binary, 2,000 independent rows", dated(2000, 365), classes()),
        World("Binary, 1% positive", dated(5000, 365), classes(centre=-5.7)),
        World("Regression, heavy tails", dated(500, 2000), numbers("heavy")),
    ),
    *_trials(
        "Errors follow an undeclared date",
        finds_time,
        World("Binary, one series of 441 days", overlapping(1, 441), classes()),
        World("Regression, 5 series of 441 days", overlapping(5, 441), numbers()),
        is_true=True,
    ),
    *_trials(
        "The weak one of 15 groups is worse",
        flags_the_weak_group,
        World("10,000 independent rows", independent(10_000), classes(centre=-2.95), _FIFTEEN, one_weak_group),
        World("10,000 rows with a time", dated(10_000, 365), classes(centre=-2.95), _FIFTEEN | TIME, one_weak_group),
        is_true=True,
    ),
]


def rate(trial: Trial, datasets: int) -> float:
    frames = (trial.world.draw(seed) for seed in range(datasets))
    return float(np.mean([trial.makes_claim(prepared(trial.world.card(frame), frame)) for frame in frames]))


def measure(position: int, datasets: int) -> pd.DataFrame:
    trial = TRIALS[position]
    found = {"claim": trial.claim, "rows": trial.world.name, "is_true": trial.is_true, "datasets": datasets}
    return pd.DataFrame([found | {"rate": rate(trial, datasets)}])
