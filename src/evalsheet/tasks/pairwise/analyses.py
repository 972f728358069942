"""A judge's verdicts: in each order, and by how much longer the model's answer is."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.neighbours import join_neighbours, join_small
from evalsheet.analysis.records import estimate
from evalsheet.analysis.slices import Subset, measure_slices
from evalsheet.analysis.study import Study
from evalsheet.arrays import even_blocks, ratio
from evalsheet.dataset.merged import count_rows
from evalsheet.estimators.means import Means
from evalsheet.results import Check, Record, Skipped
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.metrics import HUMAN_WIN_RATE, VERBOSITY_BIAS, WIN_RATE
from evalsheet.tasks.pairwise.predictions import PairwisePredictions
from evalsheet.tasks.pairwise.series import LengthLean, Verdicts, WinsByLength

PairwiseStudy = Study[PairwiseCard, PairwisePredictions]
PAIRS_A_BAND = 20


def verdicts(study: PairwiseStudy) -> Iterator[Record]:
    rows = study.rows
    first, second = (2 * study.model.verdicts[[0, -1]][:, rows.index]).astype(int)
    human = study.model.human
    yield Verdicts(
        share=ratio(rows.sum_by(3 * first + second, 9), rows.weights.sum()),
        labelled=None if human is None else count_rows(rows.merged, rows.index[np.isfinite(rows.of(human))]),
    ).stored()


def checks_not_made(study: PairwiseStudy) -> Iterator[Record]:
    card = study.card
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
    blocks = join_small(even_blocks(np.unique(longer, return_inverse=True)[1], count), study.dataset.fewest)
    bands = [Subset("length", {}, rows.other(rows.index[index])) for index in join_neighbours(study, blocks)]
    measured = list(measure_slices(study, bands, [WIN_RATE]))
    rates = [band.estimates[0] for band in measured]
    by_people = [band.scorecard.get(HUMAN_WIN_RATE) for band in measured]
    yield WinsByLength(
        longer=[band.rows.of(model.longer).mean() for band in bands],
        low=[rate.low for rate in rates],
        win_rate=[rate.value for rate in rates],
        high=[rate.high for rate in rates],
        human=[estimator.value(HUMAN_WIN_RATE) if estimator else None for estimator in by_people],
    ).stored()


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
        shares = longer / rows.weights[longer].sum() + shorter / rows.weights[shorter].sum()
        lean = estimate(VERBOSITY_BIAS, Means(rows, lambda: leans, shares))
        yield LengthLean(low=lean.low, high=lean.high).stored()
