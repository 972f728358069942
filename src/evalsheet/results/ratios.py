"""What is stored beside the ratios between groups."""

from evalsheet.results.shapes import Shape


class RatioCorrection(Shape):
    name = "ratio_correction"
    stretch: float
    """How many times further one ratio's intervals must reach to hold for every group at once, by Bonferroni."""
