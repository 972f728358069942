"""The metric of behavioural tests."""

from evalsheet.metrics.means import Proportion, mean
from evalsheet.metrics.metric import Catalogue

_behaviour = Catalogue(formula=mean, tally=Proportion, family="Behaviour")

FAILURE_RATE = _behaviour(
    "failure_rate", label="Failure rate", plain="Test cases failed", better="lower", per_row=lambda model: model.failed,
    meaning="The share of behavioural test cases that the model fails.",
)  # fmt: skip

METRICS = _behaviour.metrics
