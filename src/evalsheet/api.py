"""The Python interface."""

import threading
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from pydantic import model_validator

from evalsheet import pipeline, results
from evalsheet.cores import both_cores
from evalsheet.results import FORMATS
from evalsheet.tasks import stored

if TYPE_CHECKING:
    import pandas as pd

    from evalsheet.documents.figures import Sheet


class Results(results.Results):
    """An evaluation's records, which can write and display their report."""

    @classmethod
    def of(cls, records: results.Results) -> Self:
        return cast(Self, cls.model_construct(**dict(records)))

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, values: Any) -> Any:
        return stored.upgraded(values) if isinstance(values, dict) else values

    def write(
        self,
        dir: str | PathLike[str] | None = None,
        formats: Iterable[str] | str = FORMATS,
        templates: str | PathLike[str] | None = None,
    ) -> list[Path]:
        """Write the documents, by default to reports/<name>-<version>-<fingerprint>/, and return their paths.

        `templates` is a folder whose files take the place of the report's own of the same names.
        """
        from evalsheet.archive.folder import write_folder

        with both_cores(wanted=threading.active_count() == 1):
            return write_folder(self, dir, formats, None if templates is None else Path(templates))

    def to_frame(self) -> "pd.DataFrame":
        """The estimates, one to a row."""
        import pandas as pd

        return pd.DataFrame([estimate.model_dump() for estimate in self.estimates])

    def figure(self, name: str) -> "Sheet":
        """One of the report's charts, as a matplotlib figure, by its title or its name in the format `figures`."""
        from evalsheet.documents.figures import find_figure
        from evalsheet.documents.html import draw_sections, in_full

        return find_figure(draw_sections(in_full(self)), name)

    def _repr_html_(self) -> str:
        from evalsheet.documents.html import render_notebook

        return render_notebook(self)


def evaluate(card: pipeline.CardInput, predictions: "pipeline.PredictionsInput" = None) -> Results:
    """Evaluate a model.

    `card` is the path of a YAML model card, or a mapping with the same keys. `predictions` takes the place of the
    card's own: a path or a list of them, a DataFrame, any Arrow-compatible table, or a mapping of arrays. Raises
    InputError if either cannot be used.
    """
    return Results.of(pipeline.evaluate(card, predictions))


def load(source: str | PathLike[str]) -> Results:
    """Read stored results, from results.json, a report's PDF, or the folder that holds either."""
    return Results.of(stored.load(source))


def from_estimator(estimator: Any, X: Any, y: Any, **card_keys: Any) -> Results:  # noqa: N803
    """Evaluate a fitted scikit-learn classifier or regressor on rows that it did not learn from.

    The task, the truth and the predictions come from the estimator and `y`. Any other key of a card may be given, and
    keys such as `groups` may name columns of `X`. Raises InputError if they cannot be used.
    """
    # Imported only now, as it loads scikit-learn.
    from evalsheet.fitted import predict

    return evaluate(*predict(estimator, X, y, card_keys))
