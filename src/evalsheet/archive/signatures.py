"""PAdES signatures on a report's PDF. Each also signs a list of the hashes of the folder's other files."""

import io
import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evalsheet.archive.folder import SUPERSEDED, replace_files
from evalsheet.archive.verify import Outcome, check_files
from evalsheet.documents.manifest import MANIFEST, Manifest, sha256
from evalsheet.errors import InputError, OutputError, Problem, quote
from evalsheet.tasks.stored import PDF
from evalsheet.text import printable, read_bytes

# pyHanko imports a signature scheme that its own dependency warns of, and logs each fault that it also returns.
with warnings.catch_warnings(action="ignore"):
    from pyhanko.keys import load_certs_from_pemder_data
    from pyhanko.pdf_utils.generic import TextStringObject
    from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
    from pyhanko.pdf_utils.reader import PdfFileReader
    from pyhanko.sign import fields, signers, timestamps, validation
    from pyhanko.sign.validation.settings import KeyUsageConstraints
    from pyhanko_certvalidator import ValidationContext
for library in ("pyhanko", "pyhanko_certvalidator"):
    logging.getLogger(library).setLevel(logging.CRITICAL)

FILES = "/EVSH_Files"
"""In a signature's field. An attachment would count as a change to the document that earlier people signed."""


def sign(folder: Path, key: Path, password: str, reason: str | None = None, timestamp: str | None = None) -> str:
    """Returns the signer's name. `timestamp` is the address of an RFC 3161 service, and the only use of a network."""
    if not (folder / PDF).is_file():
        raise InputError(
            Problem(str(folder), f"it is no folder with a {PDF}.", "Write the report with `--format pdf`.")
        )
    signer, pdf = _load_signer(key, password), read_bytes(folder / PDF)
    others = _other_files(folder)
    if sha256(read_bytes(key)) in others.values():
        raise InputError(Problem(str(folder), "it holds the key, and would be sent with it.", "Move the key out."))
    earlier = list(_signatures(pdf))
    if faults := check_files(folder)[1] or [fault for each in earlier for fault in _changed_files(each, others)]:
        raise InputError(
            *(Problem(str(folder), fault, "Sign only a report that `verify` accepts.") for fault in faults)
        )

    writer, name = IncrementalPdfFileWriter(io.BytesIO(pdf)), f"Signature{len(earlier) + 1}"
    fields.append_signature_field(writer, fields.SigFieldSpec(name, readable_field_name="A signature on this report"))
    _, _, field = next(fields.enumerate_sig_fields(writer, with_name=name))
    field.get_object()[FILES] = TextStringObject(json.dumps(others))
    details = signers.PdfSignatureMetadata(name, reason=reason, subfilter=fields.SigSeedSubFilter.PADES)
    service = timestamps.HTTPTimeStamper(timestamp) if timestamp else None
    try:
        signed = signers.sign_pdf(writer, details, signer, service).getvalue()
    except OSError as error:
        raise OutputError(f"The timestamp service gave no timestamp, so nothing was signed: {error}") from None
    manifest = Manifest.model_validate_json(read_bytes(folder / MANIFEST))
    manifest = manifest.model_copy(update={"files": manifest.files | {PDF: sha256(signed)}, "signed": True})
    replace_files(folder, {PDF: signed, MANIFEST: manifest.to_json()})
    return _name(signer.signing_cert)


def check_signatures(path: Path, trusted: list[Path]) -> Outcome:
    """Every signature must be whole, and by a certificate that is trusted or was issued by one."""
    roots = [certificate for each in trusted for certificate in _load_certificates(each)]
    file = path / PDF if path.is_dir() else path
    pdf = read_bytes(file) if file.is_file() else b""
    if not (signatures := list(_signatures(pdf))):
        return Outcome([], ["The report has no signature, or its PDF is damaged."])
    said, faults, others = list[str](), list[str](), _other_files(path) if path.is_dir() else None
    for signature in signatures:
        outcome = _check_signature(signature, roots)
        said, faults = said + outcome.said, faults + outcome.faults
        faults += [] if others is None else _changed_files(signature, others)
    if signatures[-1].evaluate_signature_coverage() != validation.SignatureCoverageLevel.ENTIRE_FILE:
        faults.append(f"{file.name} was added to after its last signature.")
    covered = "the PDF, and the folder's other files were not checked" if others is None else ", ".join([PDF, *others])
    said += [f"The signatures cover {covered}.", "Not checked: whether a certificate has been revoked."]
    return Outcome(said, list(dict.fromkeys(faults)))


def _check_signature(signature: Any, roots: list[Any]) -> Outcome:
    """Certificates are judged as of the signing, so that an archive outlives them."""
    who = _name(signature.signer_cert)
    try:
        status = _validate(signature, roots, when := signature.self_reported_timestamp or datetime.now(UTC))
        stamp = status.timestamp_validity
        if is_attested := stamp and stamp.intact and stamp.valid and stamp.trusted:
            status = _validate(signature, roots, when := stamp.timestamp)
    except Exception:  # Damage can surface as nearly any error.
        return Outcome([], [f"The signature of {who} is damaged."])
    if not (status.intact and status.valid and status.docmdp_ok):
        return Outcome([], [f"{PDF} has changed since {who} signed it."])
    if not status.trusted:
        return Outcome([], [f"The certificate of {who} is not one that you trust, or was not valid for signing then."])
    clock = "by a trusted timestamp" if is_attested else "by their own word, as there is no timestamp that you trust"
    reason = f" Reason: {printable(str(text))}" if (text := signature.sig_object.get("/Reason")) else ""
    return Outcome([f"Signed by {who} on {when.astimezone(UTC):%Y-%m-%d at %H:%M} UTC, {clock}.{reason}"], [])


def _validate(signature: Any, roots: list[Any], moment: datetime) -> Any:
    context = ValidationContext(trust_roots=roots, moment=moment, allow_fetching=False)
    is_restricted = signature.signer_cert.key_usage_value is not None
    usage = KeyUsageConstraints({"digital_signature", "non_repudiation"} if is_restricted else set())
    return validation.validate_pdf_signature(signature, context, context, key_usage_settings=usage)


def _signatures(pdf: bytes) -> Iterator[Any]:
    try:
        yield from PdfFileReader(io.BytesIO(pdf)).embedded_regular_signatures
    except Exception:  # As above.
        return


def _changed_files(signature: Any, present: dict[str, str]) -> Iterator[str]:
    """A signature that another program made lists no files, and so speaks for the PDF alone."""
    who = _name(signature.signer_cert)
    if FILES not in signature.sig_field:
        yield f"The signature of {who} was not made by `evalsheet sign`, and covers no file but the PDF."
        return
    signed = json.loads(signature.sig_field[FILES])
    for name in sorted(signed | present):
        if signed.get(name) != present.get(name):
            change = "been added" if name not in signed else "changed" if name in present else "been removed"
            yield f"{printable(name)} has {change} since {who} signed."


def _other_files(folder: Path) -> dict[str, str]:
    """The manifest follows from the rest. Hidden files are the system's, and superseded ones are another report."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): sha256(read_bytes(folder / name))
        for name in names
        if name.parts[0] not in (PDF, MANIFEST, SUPERSEDED) and not any(part.startswith(".") for part in name.parts)
    }


def _load_signer(key: Path, password: str) -> Any:
    try:
        signer = signers.SimpleSigner.load_pkcs12_data(read_bytes(key), [], password.encode() or None)
    except InputError:
        raise
    except (ValueError, AttributeError):
        cause = "the password is wrong, or this is no PKCS #12 file with a key and its certificate."
        raise InputError(Problem(str(key), cause, "Give a .p12 or .pfx file, and its password.")) from None
    if not signer.signing_cert.not_valid_before <= datetime.now(UTC) <= signer.signing_cert.not_valid_after:
        raise InputError(Problem(str(key), "its certificate has expired, or is not yet valid.", "Use a current one."))
    return signer


def _load_certificates(path: Path) -> list[Any]:
    data = read_bytes(path)
    with suppress(ValueError, TypeError):
        if certificates := [each for each in load_certs_from_pemder_data(data) if each.subject]:
            return certificates
    raise InputError(Problem(str(path), "this holds no certificate.", "Give one in PEM or DER form, and not a key."))


def _name(certificate: Any) -> str:
    subject = certificate.subject.native
    parts = [subject[key] for key in ("common_name", "organization_name", "email_address") if key in subject]
    return quote(", ".join(map(str, parts)) or certificate.subject.human_friendly)
