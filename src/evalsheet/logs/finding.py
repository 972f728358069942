"""Which runs some files hold, and of which models."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from evalsheet.card.fields import as_list
from evalsheet.logs.runs import Run
from evalsheet.reading.parts import find_parts
from evalsheet.reading.read import PredictionsSource
from evalsheet.text import read_bytes, tidy

FindRuns = Callable[[list[Path]], Iterable[Run]]
"""From files of any kind, to the runs in those that are logs."""


class Logs(NamedTuple):
    paths: list[Path]
    """As they were named: files, folders or globs."""
    models: dict[str, list[Run]]

    @property
    def name(self) -> str:
        return f"{self.paths[0]} and {len(self.paths) - 1:,} more" if len(self.paths) > 1 else str(self.paths[0])

    @property
    def runs(self) -> list[Run]:
        return [run for runs in self.models.values() for run in runs]


def find_logs(source: PredictionsSource, find_runs: FindRuns) -> Logs | None:
    paths = [Path(each) for each in as_list(source) if isinstance(each, str | PathLike)]
    by_model = defaultdict(list)
    files = list(find_parts(paths).values()) if paths else []
    for path in (path for path in files if not path.exists()):
        read_bytes(path)  # For its message: a wrong path must not pass for a damaged log.
    for run in find_runs(files):
        by_model[run.model].append(run)
    names = public_names(by_model)
    return Logs(paths, {names[model]: runs for model, runs in by_model.items()}) if by_model else None


def public_names(models: Iterable[str]) -> dict[str, str]:
    """A model on disk is named by its path, of which a report may show only the end that tells it from the others."""
    # A Windows path splits on either kind of slash. Inspect puts the provider first, as in hf//home/me/model.
    paths = {model: PureWindowsPath(model) for model in models}
    on_disk = {model: path.parts for model, path in paths.items() if path.root or model[:1] in ".~" or "//" in model}
    names = {model: model for model in paths}
    for model, parts in on_disk.items():
        others = [other for name, other in on_disk.items() if name != model]
        depths = (depth for depth in range(1, len(parts)) if all(other[-depth:] != parts[-depth:] for other in others))
        names[model] = "/".join(parts[-next(depths, len(parts)) :])
    return {model: tidy(name) or "unnamed" for model, name in names.items()}
