"""Each label's reliability diagram."""

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.probabilities import bins_caption, draw_reliability
from evalsheet.results import Results
from evalsheet.tasks.multilabel.summary import label_bins


def label_reliability(results: Results, name: str) -> Figure:
    bins = label_bins(results, name)
    svg = draw_reliability(bins, ("Predicted probability", "Share that had the label"))
    return Figure(
        f"Reliability for “{name}”", svg, bins_caption(bins), f"Observed against predicted rates of “{name}”."
    )
