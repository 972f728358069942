"""Turn predictions and a model card into an evaluation report."""

from evalsheet.archive.stored import load
from evalsheet.errors import InputError, OutputError
from evalsheet.pipeline import evaluate
from evalsheet.results import Results
from evalsheet.version import __version__

__all__ = ["InputError", "OutputError", "Results", "__version__", "evaluate", "load"]
