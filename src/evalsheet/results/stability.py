"""How the scores are spread, and how that has moved."""

from evalsheet.results.shapes import Column, Shape

SOME_SHIFT, LARGE_SHIFT = 0.1, 0.25
"""The customary marks for the population stability index."""


class ScoreBands(Shape):
    """The scores' deciles. They are kept for a later report, which will not have these rows."""

    name = "score_bands"
    upper: Column
    """Each band holds its upper edge. The last has none."""
    shares: Column
    effective_rows: float
    """How many equal and independent rows the shares rest on."""


class BandShares(Shape):
    """The scored rows, in the bands of a reference set or of the previous report."""

    name = "band_shares"
    before: Column
    after: Column
