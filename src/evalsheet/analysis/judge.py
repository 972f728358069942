"""A judge's verdicts: in each order, and by how much longer the model's answer is."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import even_blocks, ratio, rows_by_code
from evalsheet.card.generative import PairwiseCard
from evalsheet.metrics.generative import HUMAN_WIN_RATE, WIN_RATE
from evalsheet.models.judged import Judged
from evalsheet.results import Record, Skipped

JudgedStudy = Study[PairwiseCard, Judged]
PAIRS_A_BAND = 20


def verdicts(study: JudgedStudy) -> Iterator[Record]:
    """The share of pairs with each verdict in one order, and then in the other: loss, tie and win."""
    card, rows = study.card, study.rows
    first, second = (2 * study.model.verdicts[[0, -1]][:, rows.index]).astype(int)
    yield series("verdicts", share=ratio(rows.sum_by(3 * first + second, 9), rows.weights.sum()))
    for column, topic, reason in (
        (
            card.winner_swapped,
            "Position bias",
            "It needs the verdicts with the answers swapped, under `winner_swapped`. A judge that favours one "
            "position moves the win rate unseen.",
        ),
        (card.lengths, "Verbosity bias", "It needs both answers’ `lengths`."),
        (card.human, "Agreement with people", "It needs `human` labels, on at least some of the pairs."),
    ):
        if not column:
            yield Skipped(topic=topic, reason=reason)


def wins_by_length(study: JudgedStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if model.longer is None:
        return
    longer = rows.of(model.longer)
    count = int(np.clip(len(longer) // max(PAIRS_A_BAND, study.card.min_group), 1, 7))
    points = []
    for index in rows_by_code(even_blocks(np.unique(longer, return_inverse=True)[1], count)):
        scorecard = model.on(rows.other(rows.index[index]))
        judge = estimate(WIN_RATE, scorecard[WIN_RATE])
        people = scorecard[HUMAN_WIN_RATE].value(HUMAN_WIN_RATE) if HUMAN_WIN_RATE in scorecard else None
        points.append((longer[index].mean(), judge.low, judge.value, judge.high, people))
    at, low, value, high, human = np.array(points, float).T
    yield series("wins_by_length", longer=at, low=low, win_rate=value, high=high, human=human)
