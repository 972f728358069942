"""The keys of a regression card."""

from evalsheet.card.numeric import NumericCard


class RegressionCard(NumericCard):
    pass
