"""The numbers behind the charts and tables of text."""

from evalsheet.results.shapes import Column, Shape


class Spread(Shape):
    """Quantiles of one model's score on each row, the best rows first."""

    name = "text_spread"
    share: Column
    value: Column
    labels: list[str]
    """The one metric that the values are of."""


class ByLength(Shape):
    """One model's headline metric in bands of the references' length."""

    name = "by_length"
    length: Column
    """The mean in each band."""
    value: Column
    low: Column
    high: Column


class Overlap(Shape):
    """What one model's BLEU is made of."""

    name = "bleu_parts"
    precision: Column
    """For runs of one to four tokens."""
    brevity_penalty: float


class Signatures(Shape):
    name = "signatures"
    labels: list[str]
    """sacreBLEU's, for chrF and then for BLEU if there is one."""


class Reading(Shape):
    """How the texts were read."""

    name = "text_reading"
    length: float
    """Of all the references."""
    has_words: float
    """1 where that is in words, and 0 where it is in characters."""
    labels: list[str] = []
    """The models whose outputs have nothing to do with their references."""

    @property
    def unit(self) -> str:
        return "word" if self.has_words else "character"
