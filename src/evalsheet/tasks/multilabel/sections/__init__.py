"""The task's own sections, and what it adds to the shared ones."""

from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.tasks.multilabel.sections.calibration import label_calibration
from evalsheet.tasks.multilabel.sections.labels import labels
from evalsheet.tasks.multilabel.sections.thresholds import label_thresholds
from evalsheet.wording.classes import average_precision_method, macro_means

SECTIONS: Sections = {"classes": labels, "thresholds": label_thresholds, "calibration": label_calibration}
ADDITIONS = Additions(
    outcome=macro_means,
    methods=average_precision_method,
    names_threshold=lambda results: results.setup.default_threshold,
)
