"""How often each interval holds the truth, and how wide it is, beside the percentile bootstrap over rows."""

from collections import defaultdict
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.overall import overall
from evalsheet.analysis.prediction_intervals import interval_coverage, quantile_scores
from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.rows import Rows
from evalsheet.results import Difference, Estimate
from evalsheet.stats.interval import normal_quantile
from evalsheet.tasks.binary.bands import curve_bands
from evalsheet.tasks.binary.calibration import calibration
from evalsheet.tasks.multiclass.confidence import confidence
from evalsheet.tasks.spans.analyses import each_type
from simulations import capacity, lines, ordered, suites, survival, tasks, texts
from simulations.rows import (
    World,
    classes,
    clustered,
    independent,
    numbers,
    overlapping,
    prepared,
    uneven_weights,
    weights_by_outcome,
)

POPULATION = 2_000_000
RESAMPLES = 199
BAND_POINTS = (0.1, 0.5)
WEIGHT, CLUSTER, TIME = {"weight": "w"}, {"cluster": "unit"}, {"time": "date"}
OWN_ANALYSES = {
    "binary": calibration,
    "regression": lambda study: chain(interval_coverage(study), quantile_scores(study)),
    "forecast": lambda study: chain(interval_coverage(study), quantile_scores(study)),
    "multiclass": confidence,
    "survival": survival.slope,
    "spans": each_type,
}

WORLDS = {
    world.name: world
    for world in (
        World("Binary, 60 rows", independent(60), classes()),
        World("Binary, 300 rows", independent(300), classes()),
        World("Binary, 1,000 rows", independent(1000), classes()),
        World("Binary, 1,000 rows, overconfident", independent(1000), classes(sharpness=2)),
        World("Binary, 1,000 rows, weak model", independent(1000), classes(spread=0.5)),
        World("Binary, 1,000 rows, strong model", independent(1000), classes(centre=-2, spread=5)),
        World("Binary, 10,000 rows", independent(10_000), classes(centre=-2.95, sharpness=1.3)),
        World("Binary, 2,000 rows, 1% positive", independent(2000), classes(centre=-5.7), {"threshold": 0.05}),
        World("Binary, 20,000 rows, 1% positive", independent(20_000), classes(centre=-5.7), {"threshold": 0.05}),
        World("Binary, 1,000 rows, uneven weights", independent(1000), classes(), WEIGHT, uneven_weights),
        World("Binary, 1,000 rows, weighted by outcome", independent(1000), classes(), WEIGHT, weights_by_outcome),
        World("Binary, 10 clusters of 50", clustered(10, 50), classes(), CLUSTER),
        World("Binary, 30 clusters of 25", clustered(30, 25), classes(), CLUSTER),
        World("Binary, 30 uneven clusters", clustered(30, 25, uneven=True), classes(), CLUSTER),
        World("Binary, 40 ids copied 25 times", clustered(40, 25, correlation=1), classes(), {"id": "unit"}),
        World("Binary, 400 clusters of 4", clustered(400, 4), classes(), CLUSTER),
        World("Binary, 5 series of 441 days", overlapping(5, 441), classes(), TIME),
        World("Binary, 5 series of 441 days, undeclared", overlapping(5, 441), classes()),
        World("Binary, 30 clusters over 200 days", overlapping(30, 200, own=0.3), classes(), CLUSTER | TIME),
        World("Regression, 50 rows", independent(50), numbers()),
        World("Regression, 250 rows, skewed errors", independent(250), numbers("skewed")),
        World("Regression, 1,000 rows", independent(1000), numbers()),
        World("Regression, 1,000 rows, skewed errors", independent(1000), numbers("skewed")),
        World("Regression, 1,000 rows, heavy tails", independent(1000), numbers("heavy")),
        World("Regression, 10,000 rows", independent(10_000), numbers()),
        World("Regression, 1,000 rows, uneven weights", independent(1000), numbers(), WEIGHT, uneven_weights),
        World("Regression, 30 clusters of 25", clustered(30, 25), numbers(), CLUSTER),
        World("Regression, 400 clusters of 4", clustered(400, 4), numbers("skewed"), CLUSTER),
        World("Regression, 5 series of 441 days", overlapping(5, 441), numbers(), TIME),
        World("Regression, 5 series of 441 days, stormy", overlapping(5, 441), numbers("stormy"), TIME),
        World("Multiclass, 100 rows, 4 classes", independent(100), tasks.several_classes(4)),
        World("Multiclass, 1,000 rows, 4 classes", independent(1000), tasks.several_classes(4, sharpness=1.5)),
        World("Multiclass, 1,000 rows, 12 uneven classes", independent(1000), tasks.several_classes(12, skew=4)),
        World(
            "Multiclass, 1,000 rows, uneven weights",
            independent(1000),
            tasks.several_classes(4),
            WEIGHT,
            uneven_weights,
        ),
        World("Multiclass, 30 clusters of 25", clustered(30, 25), tasks.several_classes(4), CLUSTER),
        World("Multilabel, 100 rows", independent(100), tasks.several_labels),
        World("Multilabel, 1,000 rows", independent(1000), tasks.several_labels),
        World("Forecast, 40 series of 8 steps", tasks.series_with_history(40, 8), tasks.forecasts(8)),
        World("Forecast, 400 series of 8 steps", tasks.series_with_history(400, 8), tasks.forecasts(8)),
        *survival.WORLDS,
        World("Scores, 1,000 rows of grades", independent(1000), tasks.grades),
        World("Scores, 40 items of 10 tries", clustered(40, 10, 0.6), tasks.tries),
        World("Scores, 200 items of 10 tries", clustered(200, 10, 0.6), tasks.tries),
        World("Perplexity, 60 rows", independent(60), tasks.documents),
        World("Perplexity, 1,000 rows", independent(1000), tasks.documents),
        World("Pairwise, 80 rows", independent(80), tasks.verdicts),
        World("Pairwise, 1,000 rows", independent(1000), tasks.verdicts),
        World("Behaviour, 1,000 rows", independent(1000), tasks.behaviours),
        *texts.WORLDS,
        *capacity.WORLDS,
        *lines.WORLDS,
        *ordered.WORLDS,
        *suites.WORLDS,
    )
}
LARGE_AND_INDEPENDENT = [name for name in WORLDS if ",000 rows" in name]


def study_of(world, frame, **keys):
    card = {"compare": ["old"]} | world.card(frame)
    if card["task"] == "binary" and not world.records:
        card |= {"beta": 2, "threshold": {"value": card.get("threshold", 0.4), "costs": {"miss": 3, "false_alarm": 2}}}
    elif card["task"] == "regression":
        card["prediction_intervals"] = {0.8: ["low", "high"]}
    return prepared(card | keys, frame)


def intervals(study):
    """Low, value, high and whether it is marked approximate, by metric and by what the metric is set against."""
    own = OWN_ANALYSES.get(study.card.task, lambda _: ())
    found = {}
    for record in (*overall(study), *comparison(study), *own(study)):
        if isinstance(record, Estimate | Difference) and record.model == "model" and record.at.get("threshold") != 0:
            scale = record.n if record.metric in ("tp", "fp", "fn", "tn") else 1
            if scale > 1 and study.rows.weighted:
                scale = study.rows.weights.sum()
            ends = np.array([record.low, record.value, record.high], float) / scale
            key = record.metric + (f" at {record.at['threshold']}" if "threshold" in record.at else "")
            key += f" at {record.at['level']}" if record.metric in ("pinball", "quantile_coverage") else ""
            found[key, getattr(record, "against", "")] = (*ends, record.approximate)
    if (estimator := ranked(study.scorecard)) and estimator.weights.any(1).all():
        for name, band in curve_bands(estimator, study.plan.cuts.bands(estimator.scores), study.dataset.fewest).items():
            for x in BAND_POINTS:
                low, high = (np.interp(x, band.x, side) for side in (band.low, band.high))
                found[f"{name} at {x}", ""] = (low, np.interp(x, band.x, band.centre), high, band.approximate)
    return found


def intervals_in(world, study):
    if not world.records:
        return intervals(study)
    return {
        (each.metric + place, getattr(each, "against", "")): (
            *np.array([each.low, each.value, each.high], float),
            each.approximate,
        )
        for place, each in world.records(study)
    }


@cache
def truth(name, population=POPULATION):
    world = WORLDS[name]
    frame = world.draw(0, scale=population // len(world.draw(0)))
    keys = {"cluster": None, "time": "none"} | ({} if "k" in world.card(frame) else {"id": None})
    values = intervals_in(world, study_of(world, frame, **keys))
    return {key: value for key, (_, value, *_) in values.items()}


def row_bootstrap(study, seed):
    """The usual method, on the same formulas."""
    rng, values = np.random.default_rng(seed), defaultdict(list)
    for _ in range(RESAMPLES):
        index = np.sort(rng.integers(study.rows.n, size=study.rows.n))
        for metric, estimator in study.model.on(Rows(index, study.dataset.weights, study.card.intervals)).items():
            if metric.unit != "count":
                values[metric.key].append(estimator.value(metric))
    defined = {key: np.array(found)[np.isfinite(found)] for key, found in values.items()}
    return {key: np.quantile(found, [0.025, 0.975], method="weibull") for key, found in defined.items() if len(found)}


def measure(name, datasets, bootstrapped=0, population=POPULATION):
    """One row for each interval. Coverage is over every dataset that gave one, whether or not it was marked."""
    world, true = WORLDS[name], truth(name, population)
    found, usual = defaultdict(list), defaultdict(list)
    for seed in range(1, datasets + 1):
        study = study_of(world, world.draw(seed))
        for key, ends in intervals_in(world, study).items():
            found[key].append(ends)
        for key, (low, high) in (
            row_bootstrap(study, seed).items() if seed <= bootstrapped * world.is_bootstrapped else ()
        ):
            usual[key, ""].append(low <= true[key, ""] <= high)
    table = []
    for key, ends in found.items():
        low, value, high, marked = np.array(ends, float).T
        given = np.isfinite(low)
        if given.sum() < datasets / 2 or not (spread := np.nanstd(value)) > 1e-12:
            continue
        # An estimate that is usually the same number, such as a precision of 100%, has no ideal width.
        ideal = 2 * normal_quantile(0.95) * spread if np.mean(value == np.nanmedian(value)) < 0.5 else np.nan
        table.append({
            "metric": key[0], "against": key[1], "datasets": given.sum(),
            "approximate": marked[given].mean(),
            "coverage": ((low <= true[key] + 1e-12) & (true[key] - 1e-12 <= high))[given].mean(),
            "width": (high - low)[given].mean() / ideal,
            "row_bootstrap": np.mean(usual[key]) if usual[key] else np.nan,
        })  # fmt: skip
    return pd.DataFrame(table)
