"""Label by label: each one's results and threshold."""

from math import isnan

from evalsheet.report.blocks import Section
from evalsheet.report.sections.classes import class_by_class
from evalsheet.results import Results
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.series import MeasuredRows, ThresholdsInUse
from evalsheet.tasks.multilabel.summary import LABEL
from evalsheet.wording.numbers import setting


def labels(results: Results[MultilabelCard]) -> Section:
    columns = {}
    if measured := MeasuredRows.find(results):
        columns["Measured"] = [f"{rows:,.0f}" for rows in measured.rows]
    in_use = ThresholdsInUse.find(results)
    if in_use and not all(map(isnan, in_use.threshold)):
        columns["Threshold"] = ["–" if isnan(cut) else setting(cut) for cut in in_use.threshold]
    return Section("classes", "Label by label", class_by_class(results, LABEL, columns=columns))
