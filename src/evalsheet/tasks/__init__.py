"""One record for each kind of evaluation."""

from evalsheet.analysis.checklist import checklist
from evalsheet.analysis.comparison import comparison
from evalsheet.analysis.overall import overall
from evalsheet.analysis.periods import periods
from evalsheet.analysis.repeats import folds, runs
from evalsheet.analysis.shift import shift
from evalsheet.analysis.splits import splits
from evalsheet.analysis.study import Analysis
from evalsheet.analysis.subgroups import subgroups
from evalsheet.tasks.behaviour import BEHAVIOUR
from evalsheet.tasks.binary import BINARY
from evalsheet.tasks.forecast import FORECAST
from evalsheet.tasks.multiclass import MULTICLASS
from evalsheet.tasks.multilabel import MULTILABEL
from evalsheet.tasks.pairwise import PAIRWISE
from evalsheet.tasks.perplexity import LANGUAGE
from evalsheet.tasks.regression import REGRESSION
from evalsheet.tasks.scores import SCORES
from evalsheet.tasks.task import Task

TASKS: dict[str, Task] = {
    "binary": BINARY,
    "multiclass": MULTICLASS,
    "multilabel": MULTILABEL,
    "regression": REGRESSION,
    "forecast": FORECAST,
    "scores": SCORES,
    "perplexity": LANGUAGE,
    "pairwise": PAIRWISE,
    "behaviour": BEHAVIOUR,
}


def analyses(task: Task) -> tuple[Analysis, ...]:
    return overall, checklist, *task.analyses, subgroups, comparison, splits, folds, runs, periods, shift
