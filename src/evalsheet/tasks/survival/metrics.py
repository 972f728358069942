"""Metrics of predictions of when an event will happen."""

from evalsheet.metrics import calibration, decisions, probabilities, ranking
from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import Catalogue

UNREACHED = "nobody is followed as far as the horizon"

_metric = Catalogue(tally=Totals, family="Ranking", better="higher", unit="index")

C_INDEX = _metric(
    "c_index", mean, "C-index", "Chance that it picks whose event comes first",
    "Of two cases, the chance that the one whose event came first was given the higher risk: 1 is perfect and 0.5 is a "
    "coin toss.",
    undefined="no event comes before another case’s follow-up ends", too_good=0.98,
)  # fmt: skip
ROC_AUC = _metric.add(
    ranking.ROC_AUC, formula=mean, tally=Totals, counterparts=("brier",),
    plain="Events by the horizon ranked above the rest",
    meaning="The chance that a case with the event by the horizon has a higher risk than one without, allowing for "
    "censoring: 1 is perfect and 0.5 is a coin toss.",
    undefined=f"{UNREACHED}, or only one outcome occurs",
)  # fmt: skip
BRIER = _metric.add(
    probabilities.BRIER, formula=mean, tally=Totals, plain="Error of the predicted risks",
    meaning="The mean squared gap between the risk and what had happened by the horizon, allowing for censoring: 0 is "
    "perfect.",
    undefined=UNREACHED,
)  # fmt: skip
OBSERVED_RISK = _metric(
    "observed_risk", mean, "Observed risk", "Cases with the event by the horizon",
    "The share of cases that have the event by the horizon, by Kaplan-Meier or, if events compete, Aalen-Johansen.",
    family=BRIER.family, better=None, unit="share", undefined=UNREACHED,
)  # fmt: skip
PREDICTED_RISK = _metric(
    "predicted_risk", mean, "Predicted risk", "Cases expected to have the event",
    "The mean of the model’s risks for the horizon.",
    family=BRIER.family, better=None, unit="share",
)  # fmt: skip
OBSERVED_EXPECTED = _metric.add(
    calibration.OBSERVED_EXPECTED, formula=mean, tally=Totals,
    meaning="The observed risk over the predicted one. 1 is right, and over 1 the model’s risks are too low.",
    undefined=f"{UNREACHED}, or every risk is 0",
)  # fmt: skip
SLOPE = _metric.add(calibration.SLOPE)

RECALL, PRECISION, SPECIFICITY, NPV, FPR, FLAG_RATE, NET_BENEFIT = DECISIONS = tuple(
    _metric.add(each, undefined=f"{each.undefined}, or no flagged or no cleared case is followed to the horizon")
    for each in (
        decisions.RECALL,
        decisions.PRECISION,
        decisions.SPECIFICITY,
        decisions.NPV,
        decisions.FPR,
        decisions.FLAG_RATE,
        decisions.NET_BENEFIT,
    )
)

METRICS = _metric.metrics
