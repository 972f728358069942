"""Where stored results differ from those that their inputs give today."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from evalsheet.results import FORMAT_VERSION, Results

MOST_LISTED = 10
_WORDS = {"summary", "findings", "checks", "setup", "measures", "skipped", "slicings"}
"""The parts that a later evalsheet may write in another way."""
_LOCAL: Any = {
    "format_version": True,
    "card": {"predictions"},
    "provenance": {"fingerprint", "created", "inputs", "versions", "upgraded_from"},
}
"""What follows from the day, the software and the files' names. The inputs' hashes have been checked already."""
_IDENTITY = ("metric", "model", "against", "slice", "at", "of", "columns")
_SENTENCES = ("reason", "rule", "title", "observed", "detail", "slice_kind")
"""The fields of those records that a later evalsheet may word in another way."""


def is_earlier(stored: Results, fresh: Results) -> bool:
    then, now = (results.provenance.versions["evalsheet"] for results in (stored, fresh))
    return stored.provenance.upgraded_from is not None or then != now


def disagreements(stored: Results, fresh: Results) -> list[str]:
    """Over the whole record. A later evalsheet may add records and change words, but must give the rest again."""
    earlier = is_earlier(stored, fresh)
    before, after = (_record(results, _WORDS if earlier else set()) for results in (stored, fresh))
    if not (faults := list(_changes(before, after, "", is_earlier=earlier))):
        return []
    if len(faults) > MOST_LISTED:
        faults[MOST_LISTED:] = [f"And {len(faults) - MOST_LISTED:,} more."]
    return [*faults, *_causes(stored, fresh)]


def _causes(stored: Results, fresh: Results) -> Iterator[str]:
    if version := stored.provenance.upgraded_from:
        pairs = [(e, fresh.estimate(e.metric, model=e.model, slice=e.slice, at=e.at)) for e in stored.estimates]
        same = sum(new is not None and _is_same(old.value, new.value) for old, new in pairs)
        yield (
            f"The inputs have the recorded hashes, and {same:,} of the {len(pairs):,} estimates have the same value, "
            f"intervals aside. An earlier evalsheet made the report, in format version {version} where this one writes "
            f"{FORMAT_VERSION}, and its methods may not be today's. So these differences do not show that the report "
            "was altered, nor that it was not. To settle that, verify it with the evalsheet that made it."
        )
    then, now = stored.provenance.versions, fresh.provenance.versions
    if moved := [f"{name} {then[name]}, not {now.get(name)}" for name in then if then[name] != now.get(name)]:
        yield f"The report was made with {'; '.join(moved)}. That can move an interval."


def _record(results: Results, without: set[str]) -> dict[str, Any]:
    """Each record under its identity, so that one more or one fewer does not put the others out of step."""
    parts = results.model_dump(exclude=_LOCAL | dict.fromkeys(without, True))
    parts["inputs"] = {each.role: each.rows for each in results.provenance.inputs if each.role != "card"}
    for name, records in parts.items():
        if isinstance(records, list):
            by_identity: dict[str, list[Any]] = {}
            for record in records:
                identity = " ".join(str(record[key]) for key in _IDENTITY if record.get(key))
                by_identity.setdefault(f"({identity})" if identity else "", []).append(record)
            parts[name] = by_identity
    # The words come last, since they follow from the numbers.
    return dict(sorted(parts.items(), key=lambda part: part[0] in _WORDS))


def _changes(old: Any, new: Any, place: str, *, is_earlier: bool = False) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{place} {key}".strip()
            if key not in new:
                yield f"{inner} is in the report, and not there when recomputed."
            elif is_earlier and (key not in old or key in _SENTENCES):
                continue
            elif key not in old:
                yield f"{inner} is there when recomputed, and not in the report."
            else:
                yield from _changes(old[key], new[key], inner, is_earlier=is_earlier)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"The number of {place} is {len(old)} in the report, and {len(new)} when recomputed."
        else:
            for one, other in zip(old, new, strict=True):
                yield from _changes(one, other, place, is_earlier=is_earlier)
    elif not _is_same(old, new):
        yield f"{place} is {old!r:.200} in the report, and {new!r:.200} when recomputed."


def _is_same(old: object, new: object) -> bool:
    """Numbers may differ by rounding, as they do between processors."""
    if isinstance(old, float) and isinstance(new, float):
        return isclose(old, new, rel_tol=1e-7, abs_tol=1e-12)
    return old == new
