"""Signing a report, with keys and a timestamp service that are made here."""

import io
import json
import shutil
import socket
import subprocess
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from asn1crypto import tsp
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from support import binary, scored

from evalsheet.archive import signatures
from evalsheet.documents.manifest import sha256

PASSWORD = "correct hörse"
NOW = datetime.now(UTC)


def certify(folder, name, issuer=None, days=(-1, 30), key=None, purpose=None):
    key, subject = key or ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    issuer_name, issuer_key = issuer or (subject, key)
    start, end = (NOW + timedelta(each) for each in days)
    draft = x509.CertificateBuilder(issuer_name, subject, key.public_key(), x509.random_serial_number(), start, end)
    draft = draft.add_extension(x509.BasicConstraints(ca=not issuer, path_length=None), critical=True)
    draft = draft.add_extension(x509.ExtendedKeyUsage([purpose]), critical=True) if purpose else draft
    certificate, lock = (
        draft.sign(issuer_key, hashes.SHA256()),
        serialization.BestAvailableEncryption(PASSWORD.encode()),
    )
    (folder / f"{name}.pem").write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    (folder / f"{name}.p12").write_bytes(pkcs12.serialize_key_and_certificates(None, key, certificate, None, lock))
    return subject, key


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    binary(scored(40), report={"sections": ["provenance"]}).write(folder / "unsigned", "pdf,json,md")
    (folder / "unsigned/minutes.txt").write_text("Agreed.")
    bank = certify(folder, "Bank")
    for name in ("Validation", "Risk"):
        certify(folder, name, bank)
    certify(folder, "Outsider")
    certify(folder, "Expired", bank, days=(-9, -2))
    certify(folder, "Clock", bank, key=rsa.generate_private_key(65537, 2048), purpose=x509.OID_TIME_STAMPING)
    shutil.copytree(folder / "unsigned", folder / "out")
    for name in ("Validation", "Risk"):
        signatures.sign(folder / "out", folder / f"{name}.p12", PASSWORD, f"Approved by {name}")
    return folder


@pytest.fixture(autouse=True)
def copy(made, tmp_path, monkeypatch):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("EVALSHEET_KEY_PASSWORD", PASSWORD)


def rehash(folder="out"):
    manifest = json.loads(Path(folder, "manifest.json").read_bytes())
    manifest["files"] = {name: sha256(Path(folder, name).read_bytes()) for name in manifest["files"]}
    Path(folder, "manifest.json").write_text(json.dumps(manifest))


def test_verify_says_who_signed_and_when_and_what_that_covers(command):
    result = command("verify", "out", "--trust", "Bank.pem")
    assert result.exit_code == 0
    for name in ("Validation", "Risk"):
        assert f"Signed by '{name}' on {NOW.year}-" in result.stdout
    assert "Reason: Approved by Risk" in result.stdout
    assert "cover report.pdf, minutes.txt, results.json, summary.md." in result.stdout
    assert "other files were not checked" in command("verify", "out/report.pdf", "--trust", "Bank.pem").stdout
    assert "Give --trust" in command("verify", "out").stdout


def test_every_signer_must_be_trusted(command):
    assert command("verify", "out", "--trust", "Validation.pem", "--trust", "Risk.pem").exit_code == 0
    result = command("verify", "out", "--trust", "Validation.pem")
    assert (result.exit_code, "'Risk' is not one that you trust" in result.stderr) == (1, True)
    assert "no signature" in command("verify", "unsigned", "--trust", "Bank.pem").stderr


def add_a_title(pdf):
    writer, saved = signatures.IncrementalPdfFileWriter(io.BytesIO(pdf)), io.BytesIO()
    writer.root["/Lang"] = signatures.TextStringObject("fr")
    writer.update_root()
    writer.write(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("summary.md", lambda data: data + b"Approved.", "summary.md has changed since 'Validation' signed"),
        ("minutes.txt", None, "minutes.txt has been removed"),
        ("annex.txt", lambda _: b"New.", "annex.txt has been added"),
        ("report.pdf", add_a_title, "added to after its last signature"),
        ("report.pdf", lambda data: data + b"%", "added to after its last signature"),
        ("report.pdf", lambda data: data.replace(b"%PDF-1.7", b"%PDF-1.6"), "has changed since 'Validation' signed it"),
    ],
)
def test_any_later_change_fails_though_the_manifest_is_mended(command, name, change, words):
    path = Path("out", name)
    if change:
        path.write_bytes(change(path.read_bytes() if path.exists() else b""))
    else:
        path.unlink()
    rehash()
    result = command("verify", "out", "--trust", "Bank.pem")
    assert (result.exit_code, words in result.stderr) == (1, True), result.stderr


def test_nobody_can_sign_a_report_that_has_changed(command):
    Path("out/minutes.txt").write_text("Refused.")
    result = command("sign", "out", "--key", "Outsider.p12")
    assert (result.exit_code, "minutes.txt has changed since" in result.stderr) == (2, True)


def test_signing_uses_no_network_and_leaves_no_secret(command, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A connection was opened."))
    signed = command("sign", "unsigned", "--key", "Outsider.p12")
    assert (signed.exit_code, command("verify", "unsigned", "--trust", "Outsider.pem").exit_code) == (0, 0)
    key = pkcs12.load_pkcs12(Path("Outsider.p12").read_bytes(), PASSWORD.encode()).key.private_numbers().private_value
    written = b"".join(path.read_bytes() for path in Path("unsigned").iterdir()) + signed.output.encode()
    assert not any(secret.encode().lower() in written.lower() for secret in (PASSWORD, f"{key:x}", "Outsider.p12"))


@pytest.mark.parametrize(
    ("key", "password", "words"),
    [
        ("Risk.p12", "guess", "the password is wrong"),
        ("Risk.pem", PASSWORD, "no PKCS #12 file"),
        ("Expired.p12", PASSWORD, "has expired"),
        ("unsigned/key.p12", PASSWORD, "it holds the key"),
    ],
)
def test_a_key_that_cannot_sign_changes_nothing(command, monkeypatch, key, password, words):
    if "/" in key:
        shutil.copy("Risk.p12", key)
    monkeypatch.setenv("EVALSHEET_KEY_PASSWORD", password)
    before, result = Path("unsigned/report.pdf").read_bytes(), command("sign", "unsigned", "--key", key)
    assert (result.exit_code, words in result.stderr, password in result.output) == (2, True, False)
    assert Path("unsigned/report.pdf").read_bytes() == before


def test_a_key_is_no_certificate(command):
    result = command("verify", "out", "--trust", "Risk.p12")
    assert (result.exit_code, "holds no certificate" in result.stderr) == (2, True)


def test_writing_the_report_again_does_not_undo_its_signatures(command):
    assert "signed, so nothing was written" in command("render", "out", "--out", "out", "--format", "json").stderr
    assert command("verify", "out", "--trust", "Bank.pem").exit_code == 0


def test_a_timestamp_service_attests_the_time(command):
    clock = signatures._load_signer(Path("Clock.p12"), PASSWORD)
    stamper = signatures.timestamps.DummyTimeStamper(clock.signing_cert, clock.signing_key)

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            request = tsp.TimeStampReq.load(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "application/timestamp-reply")
            self.end_headers()
            self.wfile.write(stamper.request_tsa_response(request).dump())

    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        arguments = "sign", "unsigned", "--key", "Risk.p12", "--timestamp", f"http://127.0.0.1:{server.server_port}"
        try:
            assert command(*arguments).exit_code == 0
        finally:
            server.shutdown()
    assert "by a trusted timestamp" in command("verify", "unsigned", "--trust", "Bank.pem").stdout


@pytest.mark.skipif(not shutil.which("pdfsig"), reason="Poppler is not installed.")
def test_poppler_accepts_both_signatures(made):
    said = subprocess.run(["pdfsig", "-nocert", made / "out/report.pdf"], capture_output=True, text=True).stdout
    assert (said.count("Signature is Valid"), said.count("ETSI.CAdES.detached")) == (2, 2)
    assert "Total document signed" in said
