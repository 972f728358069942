"""Each task's card."""

from evalsheet.card.behaviour import BehaviourCard
from evalsheet.card.binary import BinaryCard
from evalsheet.card.classes import MulticlassCard, MultilabelCard
from evalsheet.card.generative import PairwiseCard, PerplexityCard, ScoresCard
from evalsheet.card.regression import ForecastCard, RegressionCard
from evalsheet.card.schema import Card

CARDS: dict[str, type[Card]] = {
    "binary": BinaryCard,
    "multiclass": MulticlassCard,
    "multilabel": MultilabelCard,
    "regression": RegressionCard,
    "forecast": ForecastCard,
    "scores": ScoresCard,
    "perplexity": PerplexityCard,
    "pairwise": PairwiseCard,
    "behaviour": BehaviourCard,
}
