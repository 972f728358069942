"""Which part each row belongs to: the test, the training, the validation or a shifted set."""

import numpy as np

from evalsheet.card.protocol import Shift, Split
from evalsheet.dataset.columns import SHIFTED, TEST, TRAINING, VALIDATION, Columns
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.reading.labels import spell

USUAL_NAMES = {
    TEST: ("test", "testing", "holdout", "hold-out", "held-out", "held out"),
    TRAINING: ("train", "training"),
    VALIDATION: ("validation", "validate", "valid", "val", "dev", "tune", "tuning", "calibration"),
}


def read_split(columns: Columns, split: Split) -> None:
    """This comes before any other column is read, because what may be blank depends on a row's part."""
    fix = f"Name the parts, as in `split: {{column: {split.column}, train: fit, validation: tune, test: final}}`."
    labels = columns.labels(split.column, f"{fix} The folds of a cross-validation go under `fold`.")
    own = {TEST: split.test, TRAINING: split.train, VALIDATION: split.validation}
    usual = {role: names for role, names in USUAL_NAMES.items() if not own[role]}
    role_of = {spell(name).casefold(): role for named in (usual, own) for role in named for name in named[role]}
    roles = [role_of.get(name.casefold()) for name in labels.names]
    if columns.card.shift and columns.card.shift.column == split.column:
        # The column's other values name the test sets, as `oot` does.
        roles = [TEST if name and role is None else role for name, role in zip(labels.names, roles, strict=True)]
    unknown = [bool(name) and role is None for name, role in zip(labels.names, roles, strict=True)]
    columns.reject(
        split.column,
        labels.where(unknown),
        "{} is not a name of the train, validation or test part",
        f"{fix} `where` leaves rows out.",
    )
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


def read_shift(columns: Columns, shift: Shift) -> None:
    """One set is the test: the subject, or else the reference. The others are scored only beside it."""
    labels = columns.labels(shift.column, "This column names the test sets.")
    columns.require(shift.column, labels.where([not name for name in labels.names]) & columns.scored)
    sizes = np.bincount(
        labels.codes, columns.scored * (columns.merged.counts if columns.merged else 1), len(labels.names)
    )
    tested = [name for name, size in zip(labels.names, sizes, strict=True) if name and size]
    large = [name for name, size in zip(labels.names, sizes, strict=True) if name and size >= columns.card.min_group]

    def fault(key: str, cause: str, fix: str) -> InputError:
        return InputError(*columns.problems, columns.source.problem(("shift", key), cause, fix))

    for key, name, among in (("reference", shift.reference, labels.names), ("subject", shift.subject, tested)):
        if name and not any(is_set(name, other) for other in among):
            fix = suggest(name, large) if large else "Name one of that column's values."
            raise fault(key, f"no test row has {quote(name)} in column {quote(shift.column)}.", fix)
    subject = shift.subject or next((name for name in tested if is_set(shift.reference, name)), None)
    if not subject and len(tested) != 1:
        cause = f"{quote(shift.reference)} has no test rows, so the report has to be about one of the other sets."
        raise fault("reference", cause, f"Add `subject`, with one of {quote_all(large)}.")
    is_subject = labels.where([is_set(subject or tested[0], name) for name in labels.names])
    columns.roles[columns.scored & ~is_subject] = SHIFTED


def is_set(in_the_card: str, in_the_file: str) -> bool:
    return spell(in_the_card).casefold() == in_the_file.casefold()
