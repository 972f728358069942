"""lm-evaluation-harness: for each run a file of results, and beside it a file of samples for each task."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from evalsheet.errors import InputError, Problem
from evalsheet.logs.harness_groups import find_groups
from evalsheet.logs.runs import (
    EPOCH,
    ITEM,
    ONLY_FILTER,
    QUESTION,
    Run,
    Samples,
    Score,
    agrees,
    figure,
    hashed,
    labels,
    labels_in,
    numbers,
    read_json,
    reading,
    starts_with,
)
from evalsheet.reading.source import open_source, suffix_of
from evalsheet.text import decode, read_bytes

TOOL = "lm-evaluation-harness"
_STAMP = re.compile(r"_(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:\.\d+)?)")
_NO_METRIC = {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
_NO_METRIC |= {"doc_hash", "prompt_hash", "target_hash"}
_NO_MEAN = {"perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte", "bypass"}
"""Built-in metrics that may have a number for each sample, and are not the mean of those."""
_ONLY_FOR_SPEED = re.compile("batch|device|parallel|memory|concurrent|retries|timeout|trust_remote_code")
Record = dict[str, Any]


def is_results(path: Path) -> bool:
    return path.suffix == ".json" and starts_with(path, r'\{\s*"results"\s*:\s*\{')


def is_samples(path: Path) -> bool:
    is_named_so = path.name.startswith("samples_")
    return suffix_of(path.name) == ".jsonl" and (is_named_so or starts_with(path, r'\{\s*"doc_id"'))


def find_runs(paths: list[Path]) -> Iterator[Run]:
    """Samples belong to the results of the same time in the same folder."""
    files = {(path.parent, _stamp(path), _task(path)): path for path in paths if is_samples(path)}
    unclaimed, models = dict(files), defaultdict(set)
    for path in filter(is_results, paths):
        with reading(path, TOOL):
            results = read_json(path)
            groups = find_groups(results)
            for task in results.get("configs", ()):
                unclaimed.pop(key := (path.parent, _stamp(path), task), None)
                models[path.parent].add(model := _model(results))
                yield Run(
                    TOOL,
                    files.get(key, path),
                    label=_stamp(path) or path.stem,
                    time=_stamp(path),
                    model=model,
                    task=task,
                    read=partial(_read, files.get(key), results, task),
                    items=results.get("n-samples", {}).get(task, {}).get("original"),
                    setup=_setup(results, task),
                    settings=_settings(results),
                    group=groups.get(task),
                )
    for (folder, stamp, task), path in unclaimed.items():
        # The harness gives each model a folder.
        model = min(models[folder]) if len(models[folder]) == 1 else folder.name.replace("__", "/")
        yield Run(TOOL, path, stamp or path.stem, stamp, model, task, partial(_read, path, {}, task))


def _stamp(path: Path) -> str:
    return "".join(_STAMP.findall(path.name)[-1:])


def _task(path: Path) -> str:
    return _STAMP.sub("", path.name.removeprefix("samples_")).partition(".jsonl")[0]


def _model_arguments(results: Record) -> dict[str, str]:
    given = results.get("config", {}).get("model_args") or {}
    pairs = given.items() if isinstance(given, dict) else (each.partition("=")[::2] for each in given.split(","))
    return {key.strip(): str(value) for key, value in pairs if not _ONLY_FOR_SPEED.search(key)}


def _model(results: Record) -> str:
    """Checkpoints of one repository are told apart by their revision."""
    arguments = _model_arguments(results)
    name = results.get("model_name") or arguments.get("pretrained") or results.get("config", {}).get("model", "")
    revision = arguments.get("revision", "main")
    return str(name) if revision == "main" else f"{name}@{revision}"


def _setup(results: Record, task: str) -> Record:
    return {
        "number of examples in the prompt": results.get("n-shot", {}).get(task) or 0,
        "version of the task": str(results.get("versions", {}).get(task)).removesuffix(".0"),
    }


def _settings(results: Record) -> Record:
    return {
        "model arguments": _model_arguments(results),
        "generation settings": results.get("config", {}).get("gen_kwargs") or None,
        "chat template": results.get("chat_template_sha"),
        "system instruction": results.get("system_instruction_sha"),
    }


def _read(path: Path | None, results: Record, task: str, wanted: Collection[str]) -> dict[str, Samples]:
    if not path:
        return {}
    with reading(path, TOOL):
        data = read_bytes(path) if path.suffix == ".jsonl" else open_source(path).data
        needs_documents = any(name.startswith("doc.") for name in wanted)
        records = (not needs_documents and _without_text(data)) or list(_whole_records(data, path))
        # A figure's key is "metric,filter".
        own: dict[str, Record] = defaultdict(dict)
        for key, value in results.get("results", {}).get(task, {}).items():
            metric, _, name = key.rpartition(",")
            if metric and not re.search("_stderr(_|$)", metric):
                own[name][metric] = value
        return {
            name: _samples(rows, own[name], results, task, wanted)
            for name, rows in _by_filter(records, list(own), path).items()
        }


def _without_text(data: bytes) -> list[Record] | None:
    """Each line's id, which comes first, and its hashes and scores, which come last. None for any other layout.

    The text between them is nearly all of the file. A quote inside text is escaped, so these marks match only keys,
    and one that matched a key of some inner object would leave brackets that do not parse.
    """
    mark = b'], "filter": "' if b'], "filter": "' in data[: data.find(b"\n")] else b'], "doc_hash": "'
    kept, start = [], 0
    while start < len(data):
        end = data.find(b"\n", start) + 1 or len(data)
        # Searching backwards also finds a second sample that a lost line break has joined to the first.
        if (tail := data.rfind(mark, start, end)) < 0 or data.rfind(b'{"doc_id": ', start, tail) != start:
            return None
        kept.append(data[start : data.find(b",", start)] + data[tail + 1 : end])
        start = end
    with suppress(ValueError):
        return list(json.loads(b"[" + b",".join(kept) + b"]"))
    return None


def _whole_records(data: bytes, path: Path) -> Iterator[Record]:
    for number, line in enumerate(decode(data, str(path))[0].split("\n"), 1):
        try:
            if line.strip():
                yield json.loads(line) | {"arguments": None, "resps": None, "filtered_resps": None}
        except ValueError:
            fix = "Copy the file again, or run the task again."
            raise InputError(Problem(f"{path}, line {number}", "this sample is cut short or damaged.", fix)) from None


def _by_filter(records: list[Record], names: list[str], path: Path) -> dict[str, list[Record]]:
    """Older versions do not name a sample's filter, but write an item's samples in the order of the figures."""
    by_filter = defaultdict(list)
    if all("filter" in record for record in records):
        for record in records:
            by_filter[str(record["filter"])].append(record)
    else:
        seen: Counter[int] = Counter()
        most = max(Counter(record["doc_id"] for record in records).values())
        names = names or ([ONLY_FILTER] if most == 1 else [str(place + 1) for place in range(most)])
        for record in records:
            by_filter[names[seen[record["doc_id"]] % len(names)]].append(record)
            seen[record["doc_id"]] += 1
    if any(len({record["doc_id"] for record in rows}) < len(rows) for rows in by_filter.values()):
        cause = "an item is on several lines under one filter, as where two files were joined."
        raise InputError(Problem(str(path), cause, "Keep the files as the harness wrote them, and name their folder."))
    return by_filter


def _samples(records: list[Record], own: Record, results: Record, task: str, wanted: Collection[str]) -> Samples:
    listed = results.get("configs", {}).get(task, {}).get("metric_list") or []
    aggregations = {each["metric"]: each.get("aggregation") for each in listed}
    logged = [name for name in dict.fromkeys(chain.from_iterable(records)) if name not in _NO_METRIC]
    higher_is_better = results.get("higher_is_better", {}).get(task) or {}
    columns = labels_in(records, wanted, "doc") | {
        ITEM: labels([str(record["doc_id"]) for record in records]),
        QUESTION: labels([record.get("doc_hash") or _hash_of(record["doc"]) for record in records]),
        EPOCH: np.ones(len(records), np.int64),
    }
    scores, other_metrics = {}, []
    for name in dict.fromkeys([*(name for name in aggregations if name in logged), *logged, *own]):
        values, reported = numbers([record.get(name) for record in records]), figure(own.get(name))
        if values is None or np.isnan(values).all():
            other_metrics.append(name)
        elif _is_a_mean(name, aggregations.get(name), float(np.nanmean(values)), reported):
            is_higher = higher_is_better.get(name)
            columns[name] = values
            scores[name] = Score(reported, None if is_higher is None else "higher" if is_higher else "lower")
        else:
            other_metrics.append(name)
    return Samples(columns, scores, other_metrics)


def _is_a_mean(name: str, aggregation: str | None, mean: float, reported: float | None) -> bool:
    """A task's own function for summing up is a mean if it gave the mean."""
    if aggregation is None:
        return name not in _NO_MEAN
    is_built_in = aggregation.isidentifier()
    return aggregation in ("mean", "nanmean") if is_built_in else reported is not None and agrees(mean, reported)


def _hash_of(document: Any) -> str:
    """As the harness takes it."""
    return hashed(json.dumps(document, indent=2, ensure_ascii=False))
