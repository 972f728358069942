"""Findings about the judge."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.tasks.pairwise.summary import is_one_order
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import quantity

LEAST_BIAS = 0.02
"""With many pairs, even a trivial lean is beyond chance."""


def _lean(results: Results, metric: str, fair: float) -> float:
    """How far the value is from fair, or 0 unless that is both clear and large enough to matter."""
    estimate = results.estimate(metric)
    if not estimate or estimate.value is None or estimate.low is None or estimate.high is None:
        return 0
    is_clear = not estimate.low <= fair <= estimate.high and abs(estimate.value - fair) >= LEAST_BIAS
    return (estimate.value - fair) * is_clear


def position_bias(results: Results) -> Iterator[Finding]:
    if is_one_order(results):
        has_rivals = results.setup.rivals or results.card["baseline"]["column"]
        fair = " Models that were judged in that same order can still be compared." if has_rivals else ""
        yield Finding(
            code="position_bias",
            severity="warning",
            message="The judge saw the answers in one order only. Judges often favour one position, and that cannot "
            f"be told from merit, so the win rate does not show which side is better.{fair}",
            advice="Judge both orders, and give `winner_swapped`. If the order was shuffled, say `order: random`.",
            evidence="judge",
        )
    first, same = results.estimate("first_position_rate"), results.estimate("position_consistency")
    if first and same and (lean := _lean(results, first.metric, 0.5)):
        yield Finding(
            code="position_bias",
            severity="warning",
            message=f"The judge favours the answer shown {'first' if lean > 0 else 'second'}. The first one wins "
            f"{quantity(results, first)} of verdicts, and {quantity(results, same, bare=True)} of pairs get the same "
            "verdict in both orders.",
            advice=(
                "Always judge both orders, as here, so that it cancels in the win rate. Try another judge or prompt."
            ),
            evidence="judge",
        )


def length_bias(results: Results) -> Iterator[Finding]:
    longer, excess = results.estimate("longer_wins_rate"), results.estimate("verbosity_bias")
    if excess and excess.value is not None:
        lean = _lean(results, excess.metric, 0)
        message = (
            f"The judge favours {'longer' if lean > 0 else 'shorter'} answers more than the human labels do, by "
            f"{percent(abs(lean)).removesuffix('%')} percentage points."
        )
    elif longer:
        lean = max(0, _lean(results, longer.metric, 0.5))
        message = (
            f"The longer answer wins {quantity(results, longer)} of verdicts. With no human labels, it is unknown "
            "whether those answers are better or only longer."
        )
    else:
        return
    if lean and not _could_be_position(results, lean):
        advice = "Read the length-adjusted win rate beside the plain one."
        yield Finding(code="length_bias", severity="warning", message=message, advice=advice, evidence="judge")


def _could_be_position(results: Results, lean: float) -> bool:
    if not is_one_order(results):
        return False
    ends = apart.facts if (apart := results.series.get("length_lean")) else {}
    return ends.get("low", 0) <= 0 if lean > 0 else ends.get("high", 0) >= 0
