"""The list of a report's files, with their hashes."""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field

from evalsheet.results import Record, Results

MANIFEST, CARD = "manifest.json", "card.yaml"
FileName = Annotated[str, Field(pattern=r"^(figures/)?[\w-]+\.\w+$")]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Manifest(Record):
    manifest_version: int = 1
    fingerprint: str
    files: dict[FileName, str]
    """The SHA-256 of each."""
    signed: bool = False
    """Whether the PDF has signatures, which any further writing would undo."""
    left_over: dict[FileName, str] = {}
    """Only in stored manifests: files of another run that were left in the folder."""

    @classmethod
    def of(cls, results: Results, files: Mapping[str, bytes]) -> Self:
        return cls(
            fingerprint=results.provenance.fingerprint, files={name: sha256(files[name]) for name in sorted(files)}
        )

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"
