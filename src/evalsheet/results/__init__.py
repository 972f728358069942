"""What an evaluation found: frozen records, which are also results.json."""

from evalsheet.results.base import CROSS_FITTED, POOL, RECALIBRATIONS, Record, Setting, Slice
from evalsheet.results.benchmarks import Benchmark
from evalsheet.results.citations import cite, cite_setup, cited
from evalsheet.results.conclusions import (
    Breakdown,
    Check,
    Citation,
    Finding,
    Gate,
    Portion,
    Severity,
    Skipped,
    Status,
    Summary,
)
from evalsheet.results.measurements import (
    Better,
    Contrast,
    Difference,
    Drift,
    Estimate,
    Explanation,
    Gap,
    Measure,
    Measured,
    Miscalibration,
    Series,
    Shortcut,
    Slicing,
    Unit,
    Verdict,
)
from evalsheet.results.previous import PREVIOUS, Previous
from evalsheet.results.provenance import Input, Provenance
from evalsheet.results.series import Agreement, Histogram
from evalsheet.results.setup import STEADY_CLUSTERS, Dependent, Setup, Tuning
from evalsheet.results.shapes import Column, Shape
from evalsheet.results.whole import FORMAT_VERSION, FORMATS, Results

__all__ = [
    "CROSS_FITTED",
    "FORMATS",
    "FORMAT_VERSION",
    "POOL",
    "PREVIOUS",
    "RECALIBRATIONS",
    "STEADY_CLUSTERS",
    "Agreement",
    "Benchmark",
    "Better",
    "Breakdown",
    "Check",
    "Citation",
    "Column",
    "Contrast",
    "Dependent",
    "Difference",
    "Drift",
    "Estimate",
    "Explanation",
    "Finding",
    "Gap",
    "Gate",
    "Histogram",
    "Input",
    "Measure",
    "Measured",
    "Miscalibration",
    "Portion",
    "Previous",
    "Provenance",
    "Record",
    "Results",
    "Series",
    "Setting",
    "Setup",
    "Severity",
    "Shape",
    "Shortcut",
    "Skipped",
    "Slice",
    "Slicing",
    "Status",
    "Summary",
    "Tuning",
    "Unit",
    "Verdict",
    "cite",
    "cite_setup",
    "cited",
]
