"""Whether each label's probabilities can be taken at face value."""

from evalsheet.report.blocks import Block, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.figures.reliability import AxisTitles, bins_caption, draw_reliability
from evalsheet.report.sections.calibration import LARGE_ERROR, SCHEMES
from evalsheet.report.sections.classes import MOST_CLASSES
from evalsheet.results import Estimate, Results
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.findings import calibration_errors, miscalibrated_labels
from evalsheet.tasks.multilabel.series import LabelBins
from evalsheet.wording.names import named
from evalsheet.wording.numbers import count, fixed

MOST_DIAGRAMS = 4


def label_calibration(results: Results[MultilabelCard]) -> Section | None:
    if not (errors := calibration_errors(results)):
        return None
    off, scheme = miscalibrated_labels(results), results.settings.calibration
    shown = [*off, *(error for error in errors if error not in off)][:MOST_CLASSES]
    names = [str(error.at["class"]) for error in shown]
    text = (
        f"Each label’s rows are put in up to {count(scheme.bins, 'bin')}, cut at {SCHEMES[scheme.strategy]}. "
        "The labels that are furthest off come first."
    )
    if len(shown) < len(errors):
        text += f" These are {len(shown)} of {len(errors):,}. All are in results.json."
    head: Head = ["Label", "Predicted", "Observed", measure_cell(results, "ece"), "By chance"]
    note = "“By chance” is the error that a perfectly calibrated label could reach, allowing for the number of labels."
    rarest = min(LabelBins.of_label(results, name).mean_observed or 1 for name in names)
    rows = (_line(results, error, 1 if rarest >= 0.01 else 2) for error in shown)
    diagrams = MOST_DIAGRAMS if off or results.settings.report.full else 2
    blocks: list[Block] = [
        lead(_conclusion(errors, off)),
        Text(text),
        table_of(results, "Calibration of each label", head, rows, note, style="inline"),
        Figures([label_reliability(results, name) for name in names[:diagrams]]),
    ]
    return Section("calibration", "Calibration", blocks)


def _conclusion(errors: list[Estimate], off: list[Estimate]) -> str:
    if off:
        return f"The probabilities cannot be taken at face value for {len(off):,} of {count(len(errors), 'label')}."
    if any(error.high is None or error.high > LARGE_ERROR for error in errors):
        return "No label’s probabilities are shown to be far off, but some have too few rows to judge."
    return "These rows do not show that any label’s probabilities are far off."


def _line(results: Results[MultilabelCard], error: Estimate, decimals: int) -> list[str | Estimate]:
    name = str(error.at["class"])
    bins = LabelBins.of_label(results, name)
    means = (f"{mean:.{decimals}%}" for mean in (bins.mean_predicted, bins.mean_observed))
    return [named(name), *means, error, fixed(bins.chance_among_labels, decimals + 2)]


def label_reliability(results: Results[MultilabelCard], name: str) -> Figure:
    bins = LabelBins.of_label(results, name)
    svg = draw_reliability(bins, AxisTitles("Predicted probability", "Share that had the label"))
    alt = f"Observed against predicted rates of “{name}”."
    return Figure(f"Reliability for “{named(name)}”", svg, bins_caption(bins), alt)
