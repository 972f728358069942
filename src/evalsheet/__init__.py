"""Turn predictions and a model card into an evaluation report."""

from evalsheet.api import Results, evaluate, from_estimator, load
from evalsheet.errors import InputError, OutputError
from evalsheet.version import __version__

__all__ = ["InputError", "OutputError", "Results", "__version__", "evaluate", "from_estimator", "load"]
