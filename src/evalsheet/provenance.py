"""Where a report came from, with nothing about the machine or the user who made it."""

import hashlib
import json
import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from evalsheet.card.logo import Logo
from evalsheet.card.protocol import File
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, Problem
from evalsheet.results import Input, Provenance
from evalsheet.text import printable
from evalsheet.version import __version__

if TYPE_CHECKING:
    from evalsheet.reading.table import Table

LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "matplotlib", "weasyprint")


def stored_card(card: Card, table: "Table") -> dict[str, Any]:
    """The card with its defaults filled in and its paths cut to file names."""
    stored: dict[str, Any] = card.model_dump(mode="json") | {"predictions": _file_name(table.name)}
    for key, part in card:
        if isinstance(part, File) and part.file:
            stored[key]["file"] = _file_name(part.file)
    for name, rival in card.compare.items():
        if rival.file:
            stored["compare"][name]["file"] = _file_name(rival.file)
    stored["report"]["logo"] = _file_name(card.report.logo) if card.report.logo else card.report.logo
    return stored | {"previous": card.previous and (_file_name(card.previous) or ".")}


def describe_origin(
    card: Card,
    source: CardSource,
    tables: dict[str, "Table"],
    rows: dict[str, str],
    logo: Logo | None,
    previous: Input | None,
) -> Provenance:
    inputs = [
        Input(role=role, name=_file_name(each.name), sha256=each.sha256, rows=len(each), form=each.form)
        for role, each in tables.items()
    ]
    if previous:
        inputs.append(previous)
    if logo and card.report.logo:
        inputs.append(Input(role="logo", name=_file_name(card.report.logo), sha256=logo.sha256))
    if source.path and source.sha256:
        inputs.append(Input(role="card", name=_file_name(source.path.name), sha256=source.sha256))
    return Provenance(
        fingerprint=fingerprint(__version__, inputs, stored_card(card, tables["predictions"])),
        created=_now().isoformat(timespec="seconds"),
        seed=card.intervals.seed,
        approvals=[{"name": each.name, "role": each.role, "date": each.date} for each in card.approvals],
        rows=rows,
        inputs=inputs,
        versions={"evalsheet": __version__, "python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
    )


def fingerprint(product_version: str, inputs: list[Input], card: dict[str, Any]) -> str:
    """The card counts by its settings, so that a comment or a moved folder does not change it."""
    everything = json.dumps([product_version, *(item.sha256 for item in inputs if item.role != "card"), card])
    return hashlib.sha256(everything.encode()).hexdigest()[:10]


def _file_name(path: str) -> str:
    # A Windows path splits on either kind of slash.
    return printable(PureWindowsPath(path).name)


def _now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        fix = "Set it to whole seconds since 1970, or unset it."
        raise InputError(Problem("SOURCE_DATE_EPOCH", "this is not a time.", fix)) from None
