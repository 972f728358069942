"""A judge's verdicts: in each order, and by how much longer the model's answer is."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.neighbours import join_neighbours
from evalsheet.analysis.periods import join_small
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import even_blocks, ratio
from evalsheet.estimators.means import Means
from evalsheet.results import Check, Record, Skipped
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.metrics import HUMAN_WIN_RATE, VERBOSITY_BIAS, WIN_RATE
from evalsheet.tasks.pairwise.predictions import PairwisePredictions

PairwiseStudy = Study[PairwiseCard, PairwisePredictions]
PAIRS_A_BAND = 20


def verdicts(study: PairwiseStudy) -> Iterator[Record]:
    """The share of pairs with each verdict in one order, and then in the other: loss, tie and win."""
    card, rows = study.card, study.rows
    first, second = (2 * study.model.verdicts[[0, -1]][:, rows.index]).astype(int)
    yield series("verdicts", share=ratio(rows.sum_by(3 * first + second, 9), rows.weights.sum()))
    position = (
        "The card says that the order was random, so a lean adds noise but favours neither side."
        if card.order
        else "A judge that favours one position moves the win rate unseen, so it gets no verdict against a fixed rate."
    )
    for column, topic, reason in (
        (card.winner_swapped, "Position bias", f"It needs both orders, with `winner_swapped`. {position}"),
        (card.lengths, "Verbosity bias", "It needs both answers’ `lengths`."),
        (card.human, "Agreement with people", "It needs `human` labels, on at least some of the pairs."),
    ):
        if not column:
            yield Skipped(topic=topic, reason=reason)


def order_check(study: PairwiseStudy) -> Iterator[Record]:
    card = study.card
    if card.winner_swapped:
        detail = "The card names a column of verdicts for each order."
    elif card.order:
        detail = "The card says that the order was random."
    else:
        detail = "The card gives verdicts for one order, and does not say that it was random."
    item = "Neither side was always shown first"
    yield Check(key="order", item=item, status="declared", holds=not card.one_order, detail=detail)


def wins_by_length(study: PairwiseStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if model.longer is None:
        return
    longer = rows.of(model.longer)
    count = int(np.clip(len(longer) // max(PAIRS_A_BAND, study.dataset.fewest), 1, 7))
    points = []
    blocks = join_small(even_blocks(np.unique(longer, return_inverse=True)[1], count), study.dataset.fewest)
    for index in join_neighbours(study, blocks):
        scorecard = model.on(rows.other(rows.index[index]))
        judge = estimate(WIN_RATE, scorecard[WIN_RATE])
        people = scorecard[HUMAN_WIN_RATE].value(HUMAN_WIN_RATE) if HUMAN_WIN_RATE in scorecard else None
        points.append((longer[index].mean(), judge.low, judge.value, judge.high, people))
    at, low, value, high, human = np.array(points, float).T
    yield series("wins_by_length", longer=at, low=low, win_rate=value, high=high, human=human)


def length_apart_from_position(study: PairwiseStudy) -> Iterator[Record]:
    """In one order, a model that is usually the longer turns any liking for its position into one for length.

    That cancels when the pairs in which it is the longer count as much as those in which it is the shorter.
    """
    model, rows = study.model, study.rows
    if model.longer is None or not model.one_order:
        return
    has_labels = model.human is not None and np.isfinite(rows.of(model.human)).any()
    yardstick = rows.of(model.human) if model.human is not None and has_labels else 0.5
    sides = np.sign(rows.of(model.longer))
    leans = sides * (rows.of(model.wins) - yardstick)
    longer, shorter = ((sides == side) & np.isfinite(leans) for side in (1, -1))
    if longer.any() and shorter.any():
        shares = longer / rows.weigh(longer * 1.0).sum() + shorter / rows.weigh(shorter * 1.0).sum()
        lean = estimate(VERBOSITY_BIAS, Means(rows, lambda: leans, shares))
        yield series("length_lean", {"low": lean.low, "high": lean.high})
