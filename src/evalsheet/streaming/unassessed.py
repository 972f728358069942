"""What merged rows cannot show. The report says so, since silence would read as a pass."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evalsheet.analysis.leaks import CLUSTERS_APART, HELD_OUT
from evalsheet.analysis.study import Study
from evalsheet.results import Record, Skipped

_TOO_MANY = "The rows were too many to hold"


def with_leaks_unchecked(study: Study[Any, Any]) -> Study[Any, Any]:
    if not (study.card.id and _has_parts(study)):
        return study
    check = HELD_OUT(status="unknown", detail=f"{_TOO_MANY}, so their ids were not compared across the split.")
    return replace(study, checks=(*study.checks, check))


def unassessed(study: Study[Any, Any]) -> Iterator[Record]:
    card = study.card
    if card.cluster and _has_parts(study):
        yield CLUSTERS_APART(status="unknown", detail=f"{_TOO_MANY}, so the parts’ clusters were not compared.")
    if (card.id or card.cluster) and _has_parts(study):
        reason = f"{_TOO_MANY}. Join the parts on their ids or clusters where they are stored."
        yield Skipped(topic="Leaks across the split", reason=reason)
    if card.explore:
        yield Skipped(topic="Weak spots", reason=f"{_TOO_MANY}, and the search needs them all at once.")
    reason = f"{_TOO_MANY}, so only the card’s own columns were looked at, and no row beside another."
    yield Skipped(topic="Copied rows, and people or dates that the card does not name", reason=reason)


def _has_parts(study: Study[Any, Any]) -> bool:
    return bool(study.dataset.training or study.dataset.validation)
