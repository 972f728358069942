"""The task's own sections."""

from evalsheet.report.sections import Sections
from evalsheet.report.sections.classes import classes
from evalsheet.tasks.multilabel.sections.calibration import label_calibration
from evalsheet.tasks.multilabel.sections.thresholds import label_thresholds

SECTIONS: Sections = {"classes": classes, "thresholds": label_thresholds, "calibration": label_calibration}
