"""Which part each row belongs to: the test, the training or the validation."""

import numpy as np

from evalsheet.card.protocol import Split
from evalsheet.data.columns import TEST, TRAINING, VALIDATION, Columns
from evalsheet.data.labels import spell
from evalsheet.errors import InputError, Problem, quote, quote_all

_USUAL = {
    TEST: ("test", "testing", "holdout", "hold-out", "held-out", "held out"),
    TRAINING: ("train", "training"),
    VALIDATION: ("validation", "validate", "valid", "val", "dev", "tune", "tuning", "calibration"),
}


def read_split(columns: Columns, split: Split) -> None:
    """This comes before any other column is read, because what may be blank depends on a row's part."""
    fix = f"Name the parts, as in `split: {{column: {split.column}, train: fit, validation: tune, test: final}}`."
    labels = columns.labels(split.column, f"{fix} The folds of a cross-validation go under `fold`.")
    own = {TEST: split.test, TRAINING: split.train, VALIDATION: split.validation}
    role_of = {spell(name).casefold(): role for named in (_USUAL, own) for role in named for name in named[role]}
    roles = [role_of.get(name.casefold()) for name in labels.names]
    unknown = [bool(name) and role is None for name, role in zip(labels.names, roles, strict=True)]
    columns.reject(split.column, labels.where(unknown), "{} is not train, validation or test", fix)
    columns.require(split.column, labels.where([not name for name in labels.names]))
    columns.raise_problems()
    if TEST not in roles:
        cause = f"there are no test rows to score, only {quote_all(labels.names)}."
        fix = f"Add them, or say which part is the test: `split: {{column: {split.column}, test: …}}`."
        raise InputError(Problem(f"{columns.table.name}, column {quote(split.column)}", cause, fix))
    if columns.card.refit:
        roles = [TRAINING if role == VALIDATION else role for role in roles]
    columns.roles = np.array([role or TEST for role in roles], np.int8)[labels.codes]
    for role in (TRAINING, VALIDATION):
        columns.part_names[role] = " + ".join(n for n, r in zip(labels.names, roles, strict=True) if r == role)
