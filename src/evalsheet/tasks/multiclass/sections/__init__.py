"""The task's own sections, and what it adds to the shared ones."""

from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.tasks.multiclass.sections.abstention import abstention
from evalsheet.tasks.multiclass.sections.calibration import calibration
from evalsheet.tasks.multiclass.sections.classes import classes
from evalsheet.wording.classes import average_precision_method, macro_means

SECTIONS: Sections = {"classes": classes, "thresholds": abstention, "calibration": calibration}
ADDITIONS = Additions(outcome=macro_means, methods=average_precision_method)
