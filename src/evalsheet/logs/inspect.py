"""Inspect: a log for each model and task, as one JSON value or as an archive of them."""

import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from evalsheet.card.fields import as_list
from evalsheet.logs.archive import read_member
from evalsheet.logs.inspect_scores import with_scores
from evalsheet.logs.runs import (
    CLUSTER,
    EPOCH,
    ITEM,
    ONLY_FILTER,
    QUESTION,
    Run,
    Samples,
    hashed,
    labels,
    labels_in,
    read_json,
    reading,
    starts_with,
)

TOOL = "Inspect"
QUESTION_LENGTH = 1000
"""How much of each message is compared. An archive's summaries hold only the start of a long one."""
_FAULTS = {"started": "had not finished", "cancelled": "was cancelled", "error": "stopped with an error"}
_ONLY_FOR_SPEED = {"max_connections", "max_retries", "timeout", "attempt_timeout", "batch", "cache", "cache_prompt"}
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
Record = dict[str, Any]


def is_log(path: Path) -> bool:
    return path.suffix == ".eval" or (path.suffix == ".json" and starts_with(path, r'\{[^{]*"eval"\s*:\s*\{'))


def find_runs(paths: list[Path]) -> Iterator[Run]:
    for path in filter(is_log, paths):
        with reading(path, TOOL):
            log = _header(path) if path.suffix == ".eval" else _thinned(read_json(path))
            spec, config = log["eval"], log["eval"].get("config", {})
            generation = spec.get("model_generate_config", {}) | log.get("plan", {}).get("config", {})
            yield Run(
                TOOL,
                path,
                label=path.stem,
                time=datetime.fromisoformat(spec["created"]).astimezone(UTC).isoformat(),
                model=spec["model"],
                task=spec["task"].rpartition("/")[2],
                read=partial(_read, path, log),
                items=spec.get("dataset", {}).get("samples"),
                epochs=config.get("epochs") or 1,
                fault="has invalidated samples" if log.get("invalidated") else _FAULTS.get(log["status"], ""),
                setup=_setup(spec),
                settings={
                    "model arguments": spec.get("model_args") or {},
                    "generation settings": {
                        key: each for key, each in generation.items() if key not in _ONLY_FOR_SPEED
                    },
                    "solver": (spec.get("solver"), spec.get("solver_args") or {}),
                },
            )


def _setup(spec: Record) -> Record:
    roles = spec.get("model_roles") or {}
    return {
        "task arguments": spec.get("task_args") or {},
        "version of the task": spec.get("task_version") or 0,
        "models that assist or grade": {role: [each["model"] for each in as_list(roles[role])] for role in roles},
    }


def _header(path: Path) -> Record:
    """A run that never ended has only what was written at its start."""
    with ZipFile(path) as archive:
        name = "header.json" if "header.json" in archive.namelist() else "_journal/start.json"
        return {"status": "started"} | dict(read_member(archive, name))


def _thinned(log: Record) -> Record:
    """A folder's logs are all open at once, and their transcripts would fill the memory."""
    return log | {"samples": [_summary(sample) for sample in log.get("samples") or []]}


def _summary(sample: Record) -> Record:
    scores = sample.get("scores") or {}
    return {
        "id": str(sample["id"]),
        "epoch": sample["epoch"],
        "question": _question(sample["input"]),
        "scores": {name: score["value"] for name, score in scores.items()},
        "metadata": sample.get("metadata"),
    }


def _question(given: str | list[Record]) -> str:
    """The target is left out, since it moves when the choices are shuffled. So are system messages and pictures."""
    contents = [given] if isinstance(given, str) else [each["content"] for each in given if each["role"] != "system"]
    texts = [
        [content] if isinstance(content, str) else [part["text"] for part in content if part["type"] == "text"]
        for content in contents
    ]
    # In a summary, a picture has become the text "(Image)".
    kept = (text for parts in texts for text in parts if not re.fullmatch(r"\([A-Z][a-z_]+\)", text))
    return hashed("\n".join(text[:QUESTION_LENGTH] for text in kept))


def _read(path: Path, log: Record, wanted: Collection[str]) -> dict[str, Samples]:
    with reading(path, TOOL):
        cluster = _clustered_by(log)
        if path.suffix == ".eval":
            log = log | _archived(path, log, bool(cluster) or any(name.startswith("metadata.") for name in wanted))
        # A sample that was tried again is logged again.
        rows = list({(sample["id"], sample["epoch"]): sample for sample in log["samples"]}.values())
        if not any(row["scores"] for row in rows):
            return {}
        columns = labels_in(rows, wanted, "metadata") | {
            ITEM: labels([row["id"] for row in rows]),
            QUESTION: labels([row["question"] for row in rows]),
            EPOCH: np.array([row["epoch"] for row in rows], np.int64),
        }
        if cluster:
            columns[CLUSTER] = labels([str((row["metadata"] or {}).get(cluster)) for row in rows])
        return {ONLY_FILTER: with_scores(columns, [row["scores"] for row in rows], log)}


def _archived(path: Path, header: Record, needs_metadata: bool) -> Record:
    """The summaries spare reading every transcript. Older ones have no metadata, and an unfinished run has none."""
    with ZipFile(path) as archive:
        names = dict.fromkeys(archive.namelist())
        samples = read_member(archive, "summaries.json") if "summaries.json" in names else []
        if not samples or (needs_metadata and "metadata" not in samples[0]):
            samples = (read_member(archive, name) for name in names if _SAMPLE.fullmatch(name))
        is_reduced = "reductions.json" in names and (header["eval"].get("config", {}).get("epochs") or 1) > 1
        return {
            "samples": [_summary(sample) for sample in samples],
            "reductions": read_member(archive, "reductions.json") if is_reduced else [],
        }


def _clustered_by(log: Record) -> str | None:
    """A task whose questions share passages says so, in `stderr(cluster=...)`."""
    metrics = (metric for score in (log.get("results") or {}).get("scores", []) for metric in score["metrics"].values())
    return next(filter(None, (metric.get("params", {}).get("cluster") for metric in metrics)), None)
