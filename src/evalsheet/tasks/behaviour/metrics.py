"""The metric of behavioural tests."""

from evalsheet.metrics.of_means import mean_metric

FAILURE_RATE = mean_metric(
    "failure_rate", label="Failure rate", plain="Test cases failed", family="Behaviour", better="lower",
    meaning="The share of behavioural test cases that the model fails.",
)  # fmt: skip
