"""The one metric that is this task's own."""

from evalsheet.metrics.decisions import CLEAR_RATE, FLAG_RATE
from evalsheet.metrics.ratios import Ratios, ratio_of
from evalsheet.tasks.binary.card import BinaryCard

IMPACT_RATIO = ratio_of(
    FLAG_RATE,
    key="impact_ratio",
    label="Impact ratio",
    plain="Favourable decisions, against the reference group",
    meaning="How often a group gets the favourable decision, divided by how often the reference group does.",
)


def own_ratios(card: BinaryCard) -> Ratios:
    return {IMPACT_RATIO: FLAG_RATE if card.favourable == "flagged" else CLEAR_RATE} if card.favourable else {}
