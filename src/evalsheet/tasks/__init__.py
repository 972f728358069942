"""One record for each kind of evaluation."""

from evalsheet.tasks.binary import BINARY
from evalsheet.tasks.regression import REGRESSION
from evalsheet.tasks.task import Task

TASKS: dict[str, Task] = {"binary": BINARY, "regression": REGRESSION}
