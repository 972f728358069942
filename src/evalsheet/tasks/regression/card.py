"""The keys of a regression card."""

from evalsheet.card.numeric import NumericCard


class RegressionCard(NumericCard):
    """It adds no key to those of any model of numbers."""
