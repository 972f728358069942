import pytest
from typer.testing import CliRunner

from evalsheet.cli import app


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
