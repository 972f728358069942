"""The task's own sections, and what it adds to the shared ones."""

from collections.abc import Iterator

from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.sections.abstention import abstention
from evalsheet.tasks.multiclass.sections.calibration import calibration
from evalsheet.tasks.multiclass.sections.classes import classes
from evalsheet.wording.classes import average_precision_method, macro_means
from evalsheet.wording.phrases import listing


def _outcome(results: Results[MulticlassCard]) -> Iterator[tuple[str, str]]:
    if results.settings.ordered:
        order = listing(f"“{name}”" for name in results.setup.classes)
        yield "Order", f"{order}. Neighbours are one step apart."
    yield from macro_means(results)


SECTIONS: Sections = {"classes": classes, "thresholds": abstention, "calibration": calibration}
ADDITIONS = Additions(outcome=_outcome, methods=average_precision_method)
