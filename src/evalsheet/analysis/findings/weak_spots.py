"""Findings about slices that nobody named."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.wording.phrases import joined
from evalsheet.wording.weak_spots import described, what_goes_wrong, where

_ADVICE = "Look at how these cases differ in the model’s inputs and training data. To track them, add them to `groups`."
_MAY_BE_HARD = " They may be harder for any model, which a rival’s results would show."


def weak_spot(results: Results) -> Iterator[Finding]:
    warned = [gap.slice for gap in results.gaps if gap.worse]
    for spot in results.weak_spots:
        is_a_fault = spot.fault != "high loss"
        yield Finding(
            code="weak_spot",
            severity="warning" if is_a_fault and spot.slice not in warned else "note",
            slice=spot.slice,
            message=described(results, spot) + ("" if is_a_fault else _MAY_BE_HARD),
            advice=_ADVICE,
            evidence="weak-spots",
            records=cite(spot),
            brief=joined([f"It has a weak spot {where(spot)}.", what_goes_wrong(results, spot)]),
        )
