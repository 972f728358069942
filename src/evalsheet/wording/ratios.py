"""The ratios in Results, by the reference group that they are against."""

from typing import NamedTuple

from evalsheet.results import Estimate, Results, Slice

RATIO = "ratio"
"""The kind of slice of a group that is set against its reference."""
REFERENCES = "references"


class Against(NamedTuple):
    reference: Slice
    ratios: list[Estimate]
    """The model's, for every other group of the same columns."""


def by_reference(results: Results, metric: str | None = None) -> list[Against]:
    own = [e for e in results.estimates if e.slice_kind == RATIO and e.model == "model" and metric in (None, e.metric)]
    return [
        Against(reference, ratios)
        for reference in results.slicings.get(REFERENCES, [])
        if (ratios := [each for each in own if each.slice.keys() == reference.keys()])
    ]
