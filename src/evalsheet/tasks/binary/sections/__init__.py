"""The task's own sections."""

from evalsheet.report.sections import Sections
from evalsheet.tasks.binary.sections.base_rates import base_rates
from evalsheet.tasks.binary.sections.calibration import calibration
from evalsheet.tasks.binary.sections.gains import gains
from evalsheet.tasks.binary.sections.group_calibration import group_calibration
from evalsheet.tasks.binary.sections.impact import impact
from evalsheet.tasks.binary.sections.ranking import ranking
from evalsheet.tasks.binary.sections.thresholds import thresholds

SECTIONS: Sections = {
    "impact": impact,
    "thresholds": thresholds,
    "gains": gains,
    "ranking": ranking,
    "calibration": calibration,
    "group-calibration": group_calibration,
    "base-rates": base_rates,
}
