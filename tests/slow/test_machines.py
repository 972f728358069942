"""Streams that fail, terminals, other locales, files that are held open, and threads."""

import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib as mpl
import pytest
from support import ROOT, binary, scored

from evalsheet import load
from evalsheet.archive.verify import check_files

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full, or Linux's locales.")
REPORT = "report card.yaml --out out --format json"
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
HELD_AS_ON_WINDOWS = """
import pathlib, sys
def refuse(event, arguments):
    if event == "os.rename" and pathlib.Path("out/report.pdf") in map(pathlib.Path, arguments[:2]):
        raise PermissionError(13, "Access is denied", arguments[0], None, arguments[1])
sys.addaudithook(refuse)
"""


def redirected(arguments, redirection):
    return subprocess.run(["sh", "-c", f"{shlex.join(arguments)} {redirection}"], capture_output=True, check=False)


def run(arguments, **environment):
    return subprocess.run(arguments, env=os.environ | environment, capture_output=True, check=False)


def edit_card(old, new):
    Path("card.yaml").write_text(Path("card.yaml").read_text("utf-8").replace(old, new), "utf-8")


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@on_linux
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", ">/dev/full 2>&1", "<&- >&- 2>&-"])
def test_a_stream_that_is_closed_or_full_loses_no_report_and_changes_no_exit_code(real_command, redirection):
    codes = {f"{REPORT},html": 3, "verify out": 0, "report nothing.yaml": 2, "report --no-such-option": 2}
    assert {line: redirected(real_command(line), redirection).returncode for line in codes} == codes
    assert check_files(Path("out")) == (["report.html", "results.json"], [])


@pytest.mark.parametrize(("line", "code"), [(REPORT, 3), ("schema card", 0), ("--help", 0)])
def test_a_reader_that_has_left_is_no_error(real_command, line, code):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run(real_command(line), stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (ended.returncode, ended.stderr, Path("out/results.json").exists()) == (code, b"", line == REPORT)


@on_linux
@pytest.mark.parametrize(
    ("line", "redirection", "cause"),
    [("schema card", ">/dev/full", "No space left on device"), ("metrics", ">&-", "it is closed")],
)
def test_a_command_that_only_prints_fails_if_it_cannot(real_command, line, redirection, cause):
    ended = redirected(real_command(line), redirection)
    assert (ended.returncode, ended.stderr.decode()) == (1, f"Cannot write to standard output: {cause}.\n")


@pytest.mark.parametrize(("encoding", "dash"), [("cp1252", "–"), ("ascii", "-")])
def test_a_narrow_encoding_keeps_every_sign_and_tells_names_apart(real_command, encoding, dash):
    edit_card("roc_auc >= 0.99", "[{metric: brier, beats: baseline}]\nevent: 不良")
    whole, narrow = (run(real_command(REPORT), PYTHONIOENCODING=e).stdout.decode(e) for e in ("utf-8", encoding))
    assert "a gap of −0." in whole
    assert "不良" in whole
    assert narrow == whole.replace("−", "-").replace("–", dash).replace("不良", r"\u4e0d\u826f")


@on_linux
def test_an_ascii_locale_takes_any_name_and_explains_a_path_that_it_cannot_spell(real_command):
    edit_card("name: Test", "name: Кредиты v2")
    assert run(real_command("report card.yaml --format html,json"), **ASCII_LOCALE).returncode == 3
    (folder,) = Path("reports").glob("v2-*")
    assert load(folder).card["name"] == "Кредиты v2"
    Path("p.csv").rename("данные.csv")
    edit_card("p.csv", "данные.csv")
    refused = run(real_command(REPORT), **ASCII_LOCALE)
    assert (refused.returncode, b"Set PYTHONUTF8=1" in refused.stderr) == (2, True)
    assert run(real_command(REPORT), **ASCII_LOCALE | {"PYTHONUTF8": "1"}).returncode == 3


def test_a_pdf_that_is_held_open_is_named_and_the_folder_stays_as_it_was(real_command):
    line = "report card.yaml --out out"
    run(real_command(line), SOURCE_DATE_EPOCH="0")
    before = tree("out")
    for name in ("Test", "Another report"):
        edit_card("Test", name)
        held = run(real_command(line, HELD_AS_ON_WINDOWS))
        assert (held.returncode, tree("out")) == (1, before)
        assert held.stderr.decode().startswith(f"Cannot replace {Path('out/report.pdf')}, so nothing was written")
        assert b"open in another program" in held.stderr
        assert b"not cleared for release" in held.stdout


def test_threads_write_what_each_would_alone_and_leave_matplotlibs_settings_as_they_were(tmp_path):
    reports = [binary(scored(60), report={"accent": colour}) for colour in ("#003366", "#660033", "#225500")]

    def written(results, folder):
        paths = results.write(tmp_path / folder / results.provenance.fingerprint, "html,brief")
        return [path.read_bytes() for path in paths]

    with mpl.rc_context({"font.size": 31}):
        settings = mpl.rcParams.copy()
        with ThreadPoolExecutor(3) as pool:
            together = list(pool.map(written, reports, ["together"] * 3))
        assert dict.items(mpl.rcParams) == dict.items(settings)
    assert together == [written(results, "alone") for results in reports]


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
def test_progress_shows_on_a_terminal_and_not_in_a_pipe(tmp_path):
    card = ROOT / "examples/diabetes-progression/card.yaml"
    arguments = [sys.executable, "-m", "evalsheet", "report", card, "--out", tmp_path, "--format", "json"]
    assert subprocess.run(arguments, capture_output=True, check=True).stderr == b""
    screen, terminal = os.openpty()
    subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 10_000)
    assert b"Reading predictions.csv" in shown
    assert shown.endswith(b" \r")
