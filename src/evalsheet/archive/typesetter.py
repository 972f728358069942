"""A second process, which loads the drawing and typesetting libraries while the first is busy with the rows.

It is a plain child process that talks through pipes, so it behaves alike on every system. If it fails in any way, the
caller does the work itself, and so meets any real error in the usual manner.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path

from evalsheet.archive.documents import TYPESET, Files, Renderer, render_files
from evalsheet.results import Results

_log = logging.getLogger("evalsheet")


@contextmanager
def second_core(formats: list[str]) -> Iterator[Renderer]:
    has_work = TYPESET & set(formats) and "evalsheet.report.html" not in sys.modules
    child = _start(formats) if has_work and (os.cpu_count() or 1) > 1 else None
    if child is None:
        yield render_files
        return

    def render(results: Results, formats: list[str], templates: Path | None) -> Files:
        _log.info("Making the documents")
        answer, _ = child.communicate(pickle.dumps((results.model_dump_json(), formats, templates)))
        if child.returncode:
            return render_files(results, formats, templates)
        files, warnings = pickle.loads(answer)
        for warning in warnings:
            _log.warning(warning)
        return Files(*files)

    try:
        yield render
    finally:
        child.kill()
        child.wait()


def _start(formats: list[str]) -> "subprocess.Popen[bytes] | None":
    # With -P, a file in the working directory cannot pass for a library.
    command = [sys.executable, "-P", "-m", __name__, *formats]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with suppress(OSError):
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
    return None


def _serve(formats: list[str]) -> None:
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.disable()
    _log.addHandler(warnings := BufferingHandler(1000))
    from evalsheet.report.warm_up import warm_up

    warm_up(for_pdf=bool({"pdf", "brief"} & set(formats)))
    stored, formats, templates = pickle.load(sys.stdin.buffer)
    files = render_files(Results.model_validate_json(stored), formats, templates)
    pickle.dump((tuple(files), [record.getMessage() for record in warnings.buffer]), answer)
    answer.flush()
    # Freeing every object one by one would take a tenth of a second.
    os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1:])
