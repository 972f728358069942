"""What the other columns are for: the rows to score, their ids, dates and weights, and groups."""

from typing import NamedTuple

from evalsheet.guessing import names
from evalsheet.guessing.guess import Choice, Guess, Keys
from evalsheet.guessing.survey import Column, Survey, are_unique, varies_within
from evalsheet.starter.groups import guess_groups
from evalsheet.starter.parts import guess_parts

SYSTEM = "model system algorithm method config wflow learner checkpoint name id"
MOST_SYSTEMS = 50


class Roles(NamedTuple):
    needed: Keys
    """Without these, the wrong rows would be scored, or counted wrongly."""
    further: Keys
    """These only add to the report, so one that does not work can be left out."""
    restating: list[str]
    """The columns that would be groups, if they did not follow from the outcome."""


def guess_roles(guesses: list[Guess], file: Survey) -> Roles:
    left = file.without(column for guess in guesses for column in guess.columns)
    needed: Keys = {}
    for keys, used in (guess_parts(left), _one_system(left), _count(guesses[0], left)):
        needed, left = needed | keys, left.without(used)
    tests = {
        "fold": _is_fold,
        "run": lambda c: c.is_named("seed run") and 1 < len(c.levels) <= 50,
        # A column named only "weight" may be in kilograms.
        "weight": lambda c: c.is_named("sampleweight sampleweights samplingweight surveyweight"),
        "time": lambda c: c.is_date and len(c.levels) > 1 and not any("time" in guess.keys for guess in guesses),
        "id": _is_id,
        "cluster": lambda c: _is_id(c) and not c.is_distinct,
    }
    for key, fits in tests.items():
        if found := max(filter(fits, left.columns), key=lambda column: len(column.levels), default=None):
            needed[key], left = found.name, left.without([found])
    further = {"time": needed.pop("time")} if "time" in needed else {}
    groups, restating = guess_groups(guesses, left)
    return Roles(needed, further | ({"groups": groups} if groups else {}), restating)


def _is_fold(column: Column) -> bool:
    if len(column.levels) < 2:
        return False
    is_spelt_so = all(level.startswith(("fold", "resample", "bootstrap")) for level in column.levels)
    return is_spelt_so or (column.is_named("fold folds kfold resample") and not column.has_fractions)


def _is_id(column: Column) -> bool:
    if column.has_fractions or column.is_date or len(column.levels) <= min(20, len(column.values) / 2):
        return False
    is_code = not column.is_numeric and column.is_distinct and not any(" " in level for level in column.levels)
    is_named = column.is_named("id uuid key problem rowindex") or column.is_named_only(
        "row item case patient subject customer user account"
    )
    return is_code or is_named or (column.name.lower().endswith("id") and not column.is_named("paid bid"))


def _one_system(file: Survey) -> tuple[Keys, list[Column]]:
    """A file may hold each case once for each model, setting or filter, and their mean describes none of them."""
    few = [column for column in file.columns if 1 < len(column.levels) <= MOST_SYSTEMS and not _is_fold(column)]
    case = file.exactly("doc_hash") or max(filter(_is_id, file.columns), key=lambda c: len(c.levels), default=None)
    if case and are_unique(case):
        return {}, []
    apart = [c for c in few if c.is_named_only(f"{SYSTEM} filter") and not c.is_named_only("name id")]
    if case:
        apart = [column for column in apart if varies_within(column, case)]
    if not apart and case and case.name == "rowIndex":  # caret names each setting for its tuning parameters.
        apart = [column for column in few if varies_within(column, case)]
    if not apart:
        return {}, []
    rows = dict.fromkeys(zip(*(column.labels for column in apart), strict=True))
    settings = [
        {
            column.name: column.spellings[label]
            for column, label in zip(apart, row, strict=True)
            if label in column.levels
        }
        for row in rows
    ]
    why = "The rows seem to be of several models or settings, and a report is of one"
    return {"where": Choice([*filter(None, settings), None], why)}, apart


def _count(guess: Guess, file: Survey) -> tuple[Keys, list[Column]]:
    """A table of frequencies has one row for each combination of its other columns."""
    if not (outcome := [column for column in (guess.truth, guess.output) if column]):
        return {}, []
    wholes = [c for c in file.columns if c.is_numeric and not c.has_fractions and not (c.numbers < 0).any()]
    wholes = [column for column in wholes if not column.is_yes_or_no and not column.is_named(names.BOOKKEEPING)]
    for column in sorted(wholes, key=lambda column: not column.is_named(names.COUNT)):
        is_named = column.is_named_only(f"{names.COUNT} num number of rows total")
        cells = [*outcome, *(other for other in file.without([column]).columns if not other.has_fractions)]
        is_crossed = are_unique(*cells) and not any(cell.is_distinct and len(cell.values) > 2 for cell in cells)
        if is_named and is_crossed:
            return {"count": column.name}, [column]
        is_tabulated = is_crossed and not any(cell.has_fractions or len(cell.levels) > 10 for cell in cells)
        if is_tabulated or (is_named and are_unique(*cells) and not any(map(_is_id, cells))):
            return {"count": Choice([column.name, None], "Each row may stand for this many cases")}, [column]
    return {}, []
