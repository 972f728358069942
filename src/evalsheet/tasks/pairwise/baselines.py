"""The baselines of the model, and of its judge."""

from collections.abc import Callable

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.estimators.estimator import Caveats, Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import (
    Baseline,
    Baselines,
    fixed_baselines,
    is_close,
)
from evalsheet.tasks.pairwise import metrics
from evalsheet.tasks.pairwise.predictions import STEADY_PAIRS, InOneOrder, PairwisePredictions
from evalsheet.wording.numbers import percent


def pairwise_baselines(
    model: PairwisePredictions, scored: Rows, win_rate: float | None
) -> Callable[[Scorecard], Baselines]:
    """An even match for the model. For the judge, the best that it could do without reading the answers."""
    match = f"a win rate of {percent(win_rate, 4)}" if win_rate else "an even match"
    shares = _shares(scored, model.verdicts)
    labelled = np.zeros(3) if model.human is None else _shares(scored, model.human)
    second_commonest, commonest = np.argsort(labelled)[1:]

    def baselines(scorecard: Scorecard) -> Baselines:
        rows = scorecard[metrics.WIN_RATE].rows
        found: Baselines = {}
        for metric in (metrics.WIN_RATE, metrics.LENGTH_ADJUSTED, metrics.HUMAN_WIN_RATE):
            caveats = Caveats(no_verdict=isinstance(scorecard.get(metric), InOneOrder))
            found |= fixed_baselines(scorecard, match, {metric: win_rate or 0.5}, caveats)
        by_coin = {metrics.FIRST_POSITION: 0.5, metrics.LONGER_WINS: 0.5, metrics.KAPPA: 0}
        found |= fixed_baselines(scorecard, "a judge that tosses a coin", by_coin)
        at_random = {metrics.CONSISTENCY: float(shares @ shares)}
        found |= fixed_baselines(scorecard, "giving the same mix of verdicts at random", at_random)
        if model.human is not None:
            human = rows.of(model.human)
            caveats = Caveats(close_call=is_close(labelled[commonest], labelled[second_commonest], scored))
            is_commonest, is_labelled = (2 * human == commonest).astype(float), np.isfinite(human).astype(float)
            agrees = Means(rows, lambda: is_commonest, is_labelled, steady_rows=STEADY_PAIRS, caveats=caveats)
            found[metrics.HUMAN_AGREEMENT] = Baseline("always giving the commonest human verdict", agrees)
        return found

    return baselines


def _shares(rows: Rows, verdicts: Floats) -> Floats:
    """Of losses, ties and wins, among the verdicts that were given."""
    totals = np.array([rows.weigh((rows.of(verdicts) == verdict) * 1.0).sum() for verdict in (0, 0.5, 1)])
    return np.nan_to_num(ratio(totals, totals.sum()))
