"""Made-up logs. Every prompt and output holds SECRET, which no report or message may."""

import json
import struct
import zipfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
from support import refusal

from benchmarks.logs import STAMP, harness_run, harness_sample
from evalsheet import evaluate

SECRET = "zebrafish"
LATER = "2026-02-01T10-00-00.000002"
GRADES = {"C": 1, "P": 0.5, "I": 0, "N": 0}


def right(number, of=20):
    return [1.0] * number + [0.0] * (of - number)


def sample(*arguments):
    return harness_sample(*arguments, prompt=f"Say what a {SECRET} eats.")


def harness(folder, tasks, model="lab/new", stamp=STAMP, sample=sample):
    """A task may be only its list of `acc`."""
    tasks = {task: {"acc,none": each} if isinstance(each, list) else each for task, each in tasks.items()}
    return harness_run(folder, model, tasks, stamp, sample)


@contextmanager
def editing(path):
    content = json.loads(path.read_text())
    yield content
    path.write_text(json.dumps(content))


def inspect_log(grades, task="lab/quiz", model="mock/new", created="2026-01-05T09:30:00+00:00", **keys):
    """`grades` has a string of letters for each epoch, in which a space is a sample that failed."""
    samples = [
        {
            "id": item + 1,
            "epoch": epoch + 1,
            "input": f"{SECRET} {item}",
            "metadata": {"topic": f"t{item // 2}", "level": "ab"[item % 2]},
            "scores": {"match": {"value": grade, "answer": SECRET}} if grade != " " else {},
        }
        for epoch, letters in enumerate(grades)
        for item, grade in enumerate(letters)
    ]
    by_item = [[GRADES[grade] for grade in item if grade != " "] for item in zip(*grades, strict=True)]
    mean = np.mean([np.mean(each) for each in by_item if each])
    spec = {"task": task, "model": model, "created": created, "config": {"epochs": len(grades)}}
    return {
        "version": 2,
        "status": "success",
        "eval": spec | {"dataset": {"samples": len(grades[0])}},
        "results": {"scores": [result("match", accuracy=mean, stderr=0.1)]},
        "samples": samples,
    } | keys


def result(name, scorer=None, reducer=None, **metrics):
    listed = {key: {"name": key, "value": value, "params": {}} for key, value in metrics.items()}
    return {"name": name, "scorer": scorer or name, "reducer": reducer, "metrics": listed}


def save(path, log, method=zipfile.ZIP_DEFLATED):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".json":
        path.write_text(json.dumps(log, indent=2))
        return path
    members = {f"samples/{each['id']}_epoch_{each['epoch']}.json": each for each in log["samples"]}
    members["_journal/start.json"] = {"version": 2, "eval": log["eval"]}
    if log["status"] != "started":
        members["header.json"] = {key: each for key, each in log.items() if key not in ("samples", "reductions")}
        members |= {"summaries.json": log["samples"], "reductions.json": log.get("reductions", [])}
    path.write_bytes(_zipped({name: json.dumps(each).encode() for name, each in members.items()}, method))
    return path


def _zipped(members, method):
    """By hand, since `zipfile` cannot write Zstandard, which Inspect may split into several frames."""
    pack = {
        zipfile.ZIP_STORED: bytes,
        zipfile.ZIP_DEFLATED: lambda data: zlib.compress(data, wbits=-15),
        93: lambda data: b"".join(pa.compress(part, "zstd", asbytes=True) for part in (data[:1], data[1:])),
    }[method]
    body, index = b"", b""
    for name, data in members.items():
        packed = pack(data)
        shared = struct.pack("<5H3L2H", 20, 0, method, 0, 33, zlib.crc32(data), len(packed), len(data), len(name), 0)
        index += b"PK\1\2\x14\0" + shared + struct.pack("<3H2L", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + shared + name.encode() + packed
    return body + index + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, len(members), len(members), len(index), len(body), 0)


def report(path, **keys):
    results = evaluate({"name": "Test", "task": "scores"} | keys, path)
    assert SECRET not in results.model_dump_json()
    return results


def refused(path, **keys):
    message = refusal({"name": "Test", "task": "scores"} | keys, path)
    assert SECRET not in message
    return message


def score(results, benchmark, model="model"):
    return results.estimate("mean_score", slice={"benchmark": benchmark}, model=model)


def not_assessed(results):
    return {each.topic: each.reason for each in results.skipped}
