"""A column that marks the training rows, which must not be scored with the rest."""

import re

from evalsheet.dataset.columns import TEST, TRAINING, VALIDATION
from evalsheet.dataset.splits import USUAL_NAMES
from evalsheet.guessing.guess import Choice, Keys
from evalsheet.guessing.survey import Column, Survey

KEYS = {TRAINING: "train", VALIDATION: "validation", TEST: "test"}
OTHER_NAMES = {
    TRAINING: "trn development build insample intime ins",
    VALIDATION: "vld",
    TEST: "tst eval evaluation holdout oos outofsample",
}
OUT_OF_TIME = ("oot", "outoftime", "otv")
MOST_PARTS = 8


def guess_parts(file: Survey) -> tuple[Keys, list[Column]]:
    for column in file.columns:
        if 1 < len(column.levels) <= MOST_PARTS and (keys := _from_flag(column) or _from_names(column)):
            return keys, [column]
    return {}, []


def _from_flag(column: Column) -> Keys:
    if not column.is_yes_or_no:
        return {}
    for words, yes, no in (("train training", "train", "test"), ("test holdout oot valid validation", "test", "train")):
        if column.is_named(words) and column.is_named_only(f"{words} is in set flag"):
            split = {"column": column.name, yes: column.spellings["1"], no: column.spellings["0"]}
            # Alone, `test` may be a medical one, and `valid` may be about a record.
            is_plain = column.is_named("train training holdout oot") or column.is_named("istest testset")
            return {"split": split if is_plain else Choice([split, None], "This may mark the rows that were held out")}
    return {}


def _from_names(column: Column) -> Keys:
    later = sorted(level for level in column.levels if _bare(level) in OUT_OF_TIME)
    roles = {level: _role(level) for level in sorted(column.levels - set(later))}
    # In credit risk, DEV is the sample that the model was developed on.
    if later and TRAINING not in roles.values():
        roles |= {level: TRAINING for level in roles if _bare(level) == "dev"}
    parts = {role: [level for level in roles if roles[level] == role] for role in (*KEYS, None)}
    unknown = parts.pop(None)
    if not parts[TRAINING] and (unknown or not (parts[TEST] or later)):
        return {}
    keys: Keys = {}
    if later and parts[TEST]:
        keys["shift"] = {"column": column.name, "reference": column.spellings[parts[TEST][0]]}
    parts[TEST] += later
    if not parts[TEST] and not unknown:  # The validation rows are then the only ones that were held out.
        parts[TEST], parts[VALIDATION] = parts[VALIDATION], []
    if not unknown:
        return {"split": _split(column, parts)} | keys
    options = [_split(column, parts | {role: parts[role] + unknown}) for role in (TEST, VALIDATION)]
    why = f"The file does not show what {', '.join(column.spellings[level] for level in unknown)} was used for"
    return {"split": Choice(options if parts[TEST] else options[:1], why)} | keys


def _split(column: Column, parts: dict[int | None, list[str]]) -> str | Keys:
    """Only the parts whose names are not the usual ones need naming."""
    own = {
        key: [column.spellings[level] for level in parts[role]]
        for role, key in KEYS.items()
        if not set(parts[role]) <= set(USUAL_NAMES[role])
    }
    return {"column": column.name} | {key: n if len(n) > 1 else n[0] for key, n in own.items()} if own else column.name


def _role(level: str) -> int | None:
    known = {role: [*map(_bare, USUAL_NAMES[role]), *OTHER_NAMES[role].split()] for role in KEYS}
    return next((role for role in KEYS if _bare(level) in known[role]), None)


def _bare(level: str) -> str:
    """`1. Out-of-time` and `OOT_2024` without their numbers and marks."""
    return re.sub(r"[\W\d_]|set$", "", level)
