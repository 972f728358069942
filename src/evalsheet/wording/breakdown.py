"""A whole as so many in every hundred."""

from typing import Literal

from evalsheet.results import Breakdown, Estimate, Portion, Results
from evalsheet.wording.numbers import is_marked
from evalsheet.wording.phrases import frequency_base

Style = Literal["good", "fair", "poor", "bad"]
_WRONG: tuple[Style, ...] = ("poor", "bad")


def out_of_every(cases: str, parts: dict[str, tuple[float, Style]], note: str = "", exact: str = "") -> Breakdown:
    """The mistakes are rounded as one, and so is the rest. In each, the largest part but the `exact` one adjusts."""
    total = sum(size for size, _ in parts.values())
    shares = {label: max(0.0, size / total) for label, (size, _) in parts.items()}
    base = max(frequency_base(share) for share in shares.values())
    whole = {label: round(share * base) for label, share in shares.items()}
    wrong = [label for label, (_, style) in parts.items() if style in _WRONG]
    mistakes = round(base * sum(shares[label] for label in wrong))
    for side, size in (wrong, mistakes), ([label for label in parts if label not in wrong], base - mistakes):
        if side:
            free = [label for label in side if label != exact and whole[label]] or side
            whole[max(free, key=lambda label: shares[label])] += size - sum(whole[label] for label in side)
    portions = [
        Portion(number=f"{whole[label]:,}", label=label, share=shares[label], style=style)
        for label, (_, style) in parts.items()
    ]
    return Breakdown(title=f"Out of every {base:,} {cases}", parts=portions, note=note)


def base_of(breakdown: Breakdown) -> int:
    return sum(map(_size, breakdown.parts))


def how_often_wrong(
    results: Results, breakdown: Breakdown, cases: str, right: Estimate | None, wrong: tuple[Style, ...] = _WRONG
) -> str:
    """Such as "22 of every 100 loans (likely range 21–23)", in the breakdown's own figures."""
    base, mistakes = base_of(breakdown), sum(_size(part) for part in breakdown.parts if part.style in wrong)
    phrase = f"{mistakes:,} of every {base:,} {cases}"
    if not right or right.low is None or right.high is None:
        return phrase
    low, high = min(mistakes, round(base * (1 - right.high))), max(mistakes, round(base * (1 - right.low)))
    hedge = "roughly " if is_marked(results, right) else ""
    return f"{phrase} (likely range {hedge}{low:,}–{high:,})" if low < high else phrase


def two_kinds(outcomes: Breakdown) -> str:
    """Follows `how_often_wrong`, for a model that flags cases."""
    missed, alarms = (next(part.number for part in outcomes.parts if part.style == style) for style in ("bad", "poor"))
    return f": {missed}\u00a0missed, and {alarms}\u00a0false alarm{'s' * (alarms != '1')}"


def _size(part: Portion) -> int:
    return int(part.number.replace(",", ""))
