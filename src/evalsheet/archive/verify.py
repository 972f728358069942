"""Whether a report is as it was written, and whether its inputs give the same numbers again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from evalsheet.archive.recomputed import disagreements, is_earlier
from evalsheet.archive.redrawn import compare_documents
from evalsheet.dataset.hashes import sha256_of
from evalsheet.documents.formats import FILE_NAMES, attachments, files_in, is_common_name
from evalsheet.documents.manifest import CARD, MANIFEST, Manifest, sha256
from evalsheet.errors import InputError, Problem
from evalsheet.pipeline import evaluate
from evalsheet.provenance import fingerprint
from evalsheet.tasks.loading import load_card
from evalsheet.tasks.stored import NOT_OURS, PDF, PREVIOUS_ROLE, RESULTS, attached, load, locate, parse_results
from evalsheet.text import read_bytes


class Outcome(NamedTuple):
    said: list[str]
    """What was checked, and what was not."""
    faults: list[str]


def check_files(path: Path, *, open_pdf: bool = True) -> tuple[list[str], list[str]]:
    """The files that were checked, and what is wrong. Opening a folder's PDF takes ten times as long as the rest."""
    if not path.is_dir():
        if not (data := read_bytes(path)).startswith(b"%PDF"):
            raise InputError(
                Problem(str(path), "this is neither a folder nor a PDF.", "Give a report's folder, or its report.pdf.")
            )
        files = attached(data)
        return [f"{name} (attached)" for name in files if name != MANIFEST], list(_in_pdf(files, path.name))
    files = {name: read_bytes(path / name) for name in (*files_in(path), MANIFEST) if (path / name).is_file()}
    if not files.keys() & {MANIFEST, RESULTS, PDF, FILE_NAMES["html"]}:
        raise InputError(Problem(str(path), "there is no report in this folder.", NOT_OURS))
    faults = list(_against_manifest(files, ""))
    if open_pdf and not faults and PDF in files and RESULTS in files:
        faults += _against_attachment(files[RESULTS], attached(files[PDF]).get(RESULTS, b""))
    return [] if faults else list(Manifest.model_validate_json(files[MANIFEST]).files), faults


def _in_pdf(files: dict[str, bytes], name: str) -> Iterator[str]:
    if not files:
        yield f"{name} has no attachments that can be read. It is damaged, was saved again, or is not a full report."
    else:
        yield from _against_manifest(files, f", attached to {name},")


def _against_manifest(files: dict[str, bytes], where: str) -> Iterator[str]:
    try:
        manifest = Manifest.model_validate_json(files.get(MANIFEST, b""))
    except ValidationError:
        yield f"{MANIFEST}{where} is {'damaged' if MANIFEST in files else 'missing'}, so nothing can be checked."
        return
    for name, digest in manifest.files.items():
        if name not in files or sha256(files[name]) != digest:
            yield f"{name}{where} {'has changed' if name in files else 'is missing'}."
    for name in sorted(files.keys() - manifest.files.keys() - {MANIFEST}):
        if name in manifest.left_over or not is_common_name(name):
            yield (
                f"{name}{where} is "
                f"{'left over from another run' if name in manifest.left_over else 'not in the manifest'}."
            )
    if RESULTS in files and sha256(files[RESULTS]) == manifest.files.get(RESULTS):
        results = parse_results(files[RESULTS], RESULTS)
        origin = results.provenance
        expected = fingerprint(origin.versions["evalsheet"], origin.inputs, results.card)
        if origin.fingerprint != expected or manifest.fingerprint != expected:
            yield f"{RESULTS}{where} has a fingerprint that does not follow from its own card and input hashes."


def _against_attachment(beside: bytes, inside: bytes) -> Iterator[str]:
    """Either may have been written again since: from the same inputs on another day, or in a later format version."""
    try:
        is_same = beside == inside or _undated(beside) == _undated(inside)
    except InputError:
        is_same = False
    if not is_same:
        yield f"{RESULTS} differs from the copy attached to {PDF}."


def _undated(stored: bytes) -> dict[str, Any]:
    return parse_results(stored, RESULTS).model_dump(exclude={"provenance"})


def check_inputs(path: Path, card_path: Path, predictions: Path | list[Path] | None, templates: Path | None) -> Outcome:
    """The inputs' hashes, then the results that the inputs give, then the documents that the results give."""
    stored, (card, source) = load(path), load_card(card_path)
    recorded = {item.role: item for item in stored.provenance.inputs}
    predictions = predictions or card.predictions_in(source.folder) or source.folder / recorded["predictions"].name
    paths = {"predictions": predictions, "card": card_path} | {
        role: source.folder / file for role, file in card.files().items()
    }
    if card.previous:
        paths[PREVIOUS_ROLE] = locate(source.folder / card.previous)
    faults = []
    for role, item in recorded.items():
        if role not in paths or not (digest := _digest(paths[role])):
            faults.append(f"The {role} file, {paths.get(role, item.name)}, is missing.")
        elif digest != item.sha256 and digest != sha256(attachments(stored)[CARD]):
            faults.append(f"{paths[role]} is not the {role} file that the report was made from: its SHA-256 differs.")
    if faults:
        return Outcome([], faults)
    # Read as they were then, whatever this machine could hold.
    if faults := disagreements(stored, fresh := evaluate(card_path, predictions, streams=stored.setup.streamed)):
        return Outcome([], faults)
    same, unchecked, faults = compare_documents(_documents(path), stored, fresh, templates)
    again = "numbers" if is_earlier(stored, fresh) else "results"
    said = [f"The inputs have the recorded hashes, and give the same {again} again."]
    if same:
        said.append(f"The results give these again, to the byte: {', '.join(same)}.")
    if is_earlier(stored, fresh):
        unchecked.insert(0, "the wording and the labels in the results, as an earlier evalsheet made them")
    return Outcome([*said, f"Not checked: {'; '.join([*unchecked, 'the date of the report'])}."], faults)


def _documents(path: Path) -> dict[str, bytes]:
    if not path.is_dir():
        return {PDF: read_bytes(path)}
    names = Manifest.model_validate_json(read_bytes(path / MANIFEST)).files
    return {name: read_bytes(path / name) for name in names if name != RESULTS}


def is_signed(path: Path) -> bool:
    pdf = path / PDF if path.is_dir() else path
    return pdf.is_file() and b"/ByteRange" in read_bytes(pdf)


def _digest(source: Path | list[Path]) -> str | None:
    try:
        return sha256_of(source)
    except InputError:
        return None
