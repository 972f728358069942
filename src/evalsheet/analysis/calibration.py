"""The reliability diagram's bins, and what else qualifies the probabilities."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.records import series
from evalsheet.analysis.sweep import BinaryStudy, Sweep
from evalsheet.metrics.probabilities import CLIP, ECE
from evalsheet.results import Record, Skipped
from evalsheet.samples.probabilities import Reliability
from evalsheet.stats.rates import wilson


def calibration(study: BinaryStudy) -> Iterator[Record]:
    sample, sweep = study.scorecard.get(ECE), Sweep.of(study)
    if not sweep:
        return
    if not isinstance(sample, Reliability):
        yield Skipped(topic="Calibration and the decision curve", reason="Ranking scores are not probabilities.")
        return
    bins, scores = sample.tally, sweep.sample
    observed = np.minimum(bins.observed / bins.weight, 1)
    bands = [
        wilson(rate * rows, rows, sample.level) for rate, rows in zip(observed, sample.effective_rows, strict=True)
    ]
    probabilities = study.model.to_probability(scores.scores)[scores.cells]
    facts = {
        "chance_ece": sample.chance_level(ECE),
        "mean_predicted": bins.predicted.sum() / bins.weight.sum(),
        "certain_misses": np.count_nonzero(np.where(scores.truth, probabilities, 1 - probabilities) < CLIP),
    }
    yield series(
        "reliability",
        facts,
        predicted=bins.predicted / bins.weight,
        observed=observed,
        low=[band.low for band in bands],
        high=[band.high for band in bands],
        rows=np.bincount(sample.bin_of_score[scores.cells]),
    )
