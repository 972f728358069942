"""A whole as so many in every hundred."""

from typing import Literal

from evalsheet.results import Breakdown, Portion
from evalsheet.wording.phrases import frequency_base

Style = Literal["good", "fair", "poor", "bad"]


def out_of_every(cases: str, parts: dict[str, tuple[float, Style]], note: str = "", exact: str = "") -> Breakdown:
    """The largest part takes up the rounding, unless it is the `exact` one, which another sentence quotes."""
    total = sum(size for size, _ in parts.values())
    shares = {label: max(0.0, size / total) for label, (size, _) in parts.items()}
    base = max(frequency_base(share) for share in shares.values())
    whole = {label: round(share * base) for label, share in shares.items()}
    whole[max(shares.keys() - {exact}, key=lambda label: (shares[label], label))] += base - sum(whole.values())
    portions = [
        Portion(number=f"{whole[label]:,}", label=label, share=shares[label], style=style)
        for label, (_, style) in parts.items()
    ]
    return Breakdown(title=f"Out of every {base:,} {cases}", parts=portions, note=note)
