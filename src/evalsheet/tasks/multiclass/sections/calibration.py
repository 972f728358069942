"""Whether the confidence in the chosen class can be taken at face value."""

from evalsheet.report.blocks import Section
from evalsheet.report.figures.reliability import AxisTitles
from evalsheet.report.sections.calibration import CalibrationWords, calibration_section
from evalsheet.results import Results
from evalsheet.tasks.multiclass.card import MulticlassCard

_WORDS = CalibrationWords(
    means="The model’s confidence in the class that it chooses averages {predicted}, and it is right {observed} of "
    "the time.",
    axis_titles=AxisTitles("Confidence", "Share that were right"),
    notation="To apply it, use the recipe below, where z holds the model’s logits, or the logs of its probabilities.",
    link="softmax({})",
)


def calibration(results: Results[MulticlassCard]) -> Section | None:
    return calibration_section(results, results.settings.calibration, _WORDS)
