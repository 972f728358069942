import gc
import os
import sys

import pytest
from support import scored
from typer.testing import CliRunner

from evalsheet.cli import app

# As the command does. With every library loaded, each search for garbage is slow.
gc.set_threshold(200_000)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def real_command(tmp_path, monkeypatch):
    """In a folder whose card.yaml fails its gate, gives the arguments that start the command as a real process.

    Every Python that it starts first runs `at_start`.
    """
    monkeypatch.chdir(tmp_path)
    scored().to_csv("p.csv", index=False)
    card = "name: Test\ntask: binary\npredictions: p.csv\ntruth: y\nscore: p\ngates: roc_auc >= 0.99\n"
    (tmp_path / "card.yaml").write_text(card)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/script.py").write_text("from evalsheet.cli import app\nif __name__ == '__main__':\n    app()\n")
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)

    def arguments(line, at_start=""):
        (tmp_path / "site/sitecustomize.py").write_text(at_start)
        return [sys.executable, "-B", str(tmp_path / "site/script.py"), *line.split()]

    return arguments
