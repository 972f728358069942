"""Whether the probabilities of the positive label can be taken at face value."""

from evalsheet.report.blocks import Section
from evalsheet.report.figures.reliability import AxisTitles
from evalsheet.report.sections.calibration import CalibrationWords, calibration_section
from evalsheet.results import Results
from evalsheet.tasks.binary.card import BinaryCard

_READINGS = {
    "observed_expected": "1 is right. Over 1, there were more events than predicted.",
    "calibration_slope": "1 is right. Under 1, the chances are too extreme.",
    "calibration_intercept": "0 is right. Under 0, the chances are too high.",
}
_BRIER_PARTS = {
    "brier_uncertainty": "The Brier score of knowing only the base rate.",
    "brier_resolution": "What telling cases apart takes off that.",
    "brier_reliability": "What miscalibration adds back.",
    "brier": "Uncertainty − resolution + reliability, before rounding.",
}


def calibration(results: Results[BinaryCard]) -> Section | None:
    card = results.settings
    odds = "the model’s logit" if card.score_type == "logit" else "ln(p/(1−p)) for the model’s probability p"
    if card.higher_means == "negative":
        odds = f"minus {odds}, and the result is the chance of a positive case"
    words = CalibrationWords(
        means="The model predicts {predicted} on average, and {observed} of cases are positive.",
        axis_titles=AxisTitles("Predicted probability", "Share that were positive"),
        notation=f"In a recipe below, z is {odds}. A threshold has to be chosen again afterwards.",
        link="1 / (1 + exp(−{}))",
        readings=_READINGS,
        full_readings=_BRIER_PARTS,
    )
    return calibration_section(results, card.calibration, words)
