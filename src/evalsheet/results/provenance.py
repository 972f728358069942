"""What the results were made from, and with."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from evalsheet.results.base import Record


class Input(Record):
    role: str
    name: str
    sha256: str
    rows: int | None = None
    form: str | None = None


class Approval(TypedDict):
    name: str
    role: str | None
    date: str | None


class Provenance(Record):
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]{10}$")]
    created: str
    seed: int
    approvals: list[Approval]
    rows: dict[str, str]
    """Digests of the scored rows' ids and truths, by which reports on the same rows can be matched."""
    inputs: list[Input]
    versions: dict[str, str]
    upgraded_from: int | None = None
    """The earlier format version in which these results were computed, if they have been migrated since."""


def are_same_rows(first: dict[str, str], second: dict[str, str]) -> bool:
    """By two reports' digests."""
    if "ids" in first and "ids" in second:
        return first["ids"] == second["ids"]
    return bool(first.items() & second.items())
