"""Findings about the judge: position bias and verbosity bias (Zheng et al., 2023)."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Finding, Results
from evalsheet.results.citations import cite
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.series import LengthLean
from evalsheet.wording.numbers import MINUS
from evalsheet.wording.phrases import quantity

LEAST_BIAS = 0.02
"""With many pairs, even a trivial lean is beyond chance."""


def position_bias(results: Results[PairwiseCard]) -> Iterator[Finding]:
    if results.settings.one_order:
        has_rivals = results.setup.rivals or results.settings.baseline.column
        fair = " Models that were judged in that same order can still be compared." if has_rivals else ""
        yield Finding(
            code="position_bias",
            severity="warning",
            message="The judge saw the answers in one order only. Judges often favour one position, and that cannot "
            f"be told from merit, so the win rate does not show which side is better.{fair}",
            advice="Judge both orders, and give `winner_swapped`. If the order was shuffled, say `order: random`.",
            evidence="judge",
            records=cite(results.check("order")),
            brief="The judge saw the answers in one order only, and may favour that position. So the wins do not show "
            "which side is better.",
        )
    first, same = results.estimate("first_position_rate"), results.estimate("position_consistency")
    if first and same and (lean := _lean(first, fair=0.5)):
        yield Finding(
            code="position_bias",
            severity="warning",
            message=f"The judge favours the answer shown {'first' if lean > 0 else 'second'}. The first one wins "
            f"{quantity(results, first)} of verdicts, and {quantity(results, same, bare=True)} of pairs get the same "
            "verdict in both orders.",
            advice="Always judge both orders, as here, so that it cancels in the win rate. Try another judge or "
            "prompt.",
            evidence="judge",
            records=cite(first, same),
            brief="The judge is swayed by which answer comes first, so some verdicts say nothing about quality.",
        )


def length_bias(results: Results[PairwiseCard]) -> Iterator[Finding]:
    longer, excess = results.estimate("longer_wins_rate"), results.estimate("verbosity_bias")
    if excess and excess.value is not None:
        measured, lean = excess, _lean(excess, fair=0)
        message = (
            f"The judge favours {'longer' if lean > 0 else 'shorter'} answers more than the human labels do, by "
            f"{quantity(results, excess, bare=True).strip(MINUS + '%')} percentage points."
        )
    elif longer:
        measured, lean = longer, max(0, _lean(longer, fair=0.5))
        message = (
            f"The longer answer wins {quantity(results, longer)} of verdicts. With no human labels, it is unknown "
            "whether those answers are better or only longer."
        )
    else:
        return
    apart_from_position = LengthLean.find(results)
    if not lean or (results.settings.one_order and not _confirms(apart_from_position, lean)):
        return
    yield Finding(
        code="length_bias",
        severity="warning",
        message=message,
        advice="Read the length-adjusted win rate beside the plain one.",
        evidence="judge",
        records=cite(measured, apart_from_position),
        brief=f"The judge favours {'longer' if lean > 0 else 'shorter'} answers, so a win may show length and not "
        "quality.",
    )


def _lean(estimate: Estimate, fair: float) -> float:
    """How far the value is from fair, or 0 unless that is both clear and large enough to matter."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return 0
    is_clear = not estimate.low <= fair <= estimate.high and abs(estimate.value - fair) >= LEAST_BIAS
    return estimate.value - fair if is_clear else 0


def _confirms(interval: LengthLean | None, lean: float) -> bool:
    """Whether it lies wholly on the same side of zero as the lean."""
    if interval is None or interval.low is None or interval.high is None:
        return False
    return interval.low > 0 if lean > 0 else interval.high < 0
