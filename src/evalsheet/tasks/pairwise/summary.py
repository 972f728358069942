"""What the judge found, in plain words."""

from collections.abc import Iterator
from math import isclose

import numpy as np

from evalsheet.results import Results, Summary
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.series import Verdicts
from evalsheet.wording.baseline import standing
from evalsheet.wording.benchmarks import CAVEAT, IN_FULL
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.names import named
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise


def pairwise_summary(results: Results[PairwiseCard]) -> Summary:
    wins, card = results.estimate("win_rate"), results.settings
    assert wins
    assert card.sides
    ours, theirs = card.sides
    joint = np.reshape(Verdicts.of(results).share, (3, 3))
    lost, tied, won = ((joint.sum(0) + joint.sum(1)) / 2).round(12).tolist()
    has_fractions = card.fractional and not isclose(wins.value or 0, won + tied / 2, abs_tol=1e-9)
    rate, qualified = quantity(results, wins, bare=True), likely(results, wins) + _allowing_for_length(results)
    then, small_print = list(_against_the_judge(results)), [IN_FULL]
    if tied == 1:
        opening = "The judge calls every pair a tie, so the model neither wins nor loses any."
    elif has_fractions:
        opening = f"The model’s win rate is {rate}{qualified}."
        then.insert(0, f"The judge leans its way on {percent(won)} of verdicts, and each counts by how sure it was.")
    elif tied:
        opening = (
            f"The model loses {percent(lost)} of the judge’s verdicts, ties {percent(tied)} and wins {percent(won)}."
        )
        small_print.insert(0, f"Its win rate is {rate}{qualified}." if _allowing_for_length(results) else "")
    else:
        opening = f"The model wins {rate} of the judge’s verdicts{qualified}."
    then.append("A loss means that the other answer was preferred. No answer was marked right or wrong.")
    parts: dict[str, tuple[float, Style]] = {"won": (won, "good"), "tied": (tied, "fair"), "lost": (lost, "bad")}
    return summarise(
        results,
        opening,
        f"The model’s answer, “{ours}”, is set against “{theirs}”, {_order(card)}.",
        out_of_every("verdicts", parts),
        CAVEAT,
        then=then,
        about_measure=small_print,
        opponent=named(theirs) if results.settings.baseline.value is None and not card.baseline.column else "",
        rule_has_score=results.settings.baseline.value is not None and results.setup.headline == "win_rate",
    )


def _order(card: PairwiseCard) -> str:
    if card.one_order:
        return "in one order only"
    return "in both orders" if card.winner_swapped else "in an order that the card says was random"


def _allowing_for_length(results: Results[PairwiseCard]) -> str:
    adjusted = results.estimate("length_adjusted_win_rate")
    if adjusted and adjusted.value is not None and abs(adjusted.value - (results.value("win_rate") or 0)) >= 0.02:
        return f", or {quantity(results, adjusted, bare=True)} allowing for the answers’ length"
    return ""


def _against_the_judge(results: Results[PairwiseCard]) -> Iterator[str]:
    """What the other measures say against taking the win rate at its word."""
    verdicts = {d.metric: d.verdict for d in results.differences if d.against == "baseline" and not d.slice}
    for key, how in (("length_adjusted_win_rate", "At equal length"), ("human_win_rate", "By the human labels")):
        if {verdicts.get("win_rate"), verdicts.get(key)} == {"better", "worse"}:
            yield f"{how} the result is the opposite: it {standing(results, key)}."
    if verdicts.get("human_agreement") in ("worse", "cannot tell"):
        yield f"In matching the human labels, the judge {standing(results, 'human_agreement')}."
