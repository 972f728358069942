"""Turn predictions and a model card into an evaluation report."""

from typing import Any

from evalsheet.archive.stored import load
from evalsheet.errors import InputError, OutputError
from evalsheet.pipeline import evaluate
from evalsheet.results import Results
from evalsheet.version import __version__

__all__ = ["InputError", "OutputError", "Results", "__version__", "evaluate", "from_estimator", "load"]


def from_estimator(estimator: Any, X: Any, y: Any, **card_keys: Any) -> Results:  # noqa: N803
    """Evaluate a fitted scikit-learn classifier or regressor on rows that it did not learn from.

    The task, the truth and the predictions come from the estimator and `y`. Any other key of a card may be given, and
    keys such as `groups` may name columns of `X`. Raises InputError if they cannot be used.
    """
    # Imported only now, as it loads scikit-learn.
    from evalsheet.estimators import predict

    return evaluate(*predict(estimator, X, y, card_keys))
