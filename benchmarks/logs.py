"""A release's suite from its own logs: made-up lm-evaluation-harness output for 60 benchmarks and 5 models.

python -m benchmarks.logs [--items 1000] [--rounds 3]
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit

from benchmarks.timing import EVALSHEET, elsewhere, in_turn, print_head, print_row

STAMP = "2026-01-05T09-30-00.000001"
PARSE_EVERY_LINE = """import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open(encoding="utf-8"):
        json.loads(line)
"""


def harness_sample(task, item, name, metrics, prompt="A made-up prompt."):
    """With the harness's own keys, in its order: a question with four choices."""
    document = {"question": f"{prompt[:80]} {task} {item}", "subject": "ab"[item % 2], "answer": 0}
    return {
        "doc_id": item,
        "doc": document,
        "target": "0",
        "arguments": {f"gen_args_{at}": {"arg_0": prompt, "arg_1": letter} for at, letter in enumerate("ABCD")},
        "resps": [[["-1.25", "False"]]] * 4,
        "filtered_resps": [["-1.25", "False"]] * 4,
        "filter": name,
        "metrics": list(metrics),
        "doc_hash": hashlib.sha256(json.dumps(document, indent=2, ensure_ascii=False).encode()).hexdigest(),
        "prompt_hash": "0" * 64,
        "target_hash": "0" * 64,
    } | metrics


def harness_run(folder, model, tasks, stamp=STAMP, sample=harness_sample):
    """`tasks` has each item's value under each task's keys, such as `acc,none`. Gives the results file's path."""
    folder = Path(folder, model.replace("/", "__"))
    folder.mkdir(parents=True, exist_ok=True)
    results = {key: {} for key in ("results", "group_subtasks", "configs", "versions", "n-shot", "n-samples")}
    results |= {"higher_is_better": {}, "config": {"model_args": f"pretrained={model}"}, "model_name": model}
    for task, values in tasks.items():
        metrics, filters = (list(dict.fromkeys(key.split(",")[side] for key in values)) for side in (0, 1))
        size = len(next(iter(values.values())))
        results["results"][task] = {key: float(np.mean(each)) for key, each in values.items()}
        results["configs"][task] = {"metric_list": [{"metric": name, "aggregation": "mean"} for name in metrics]}
        results["higher_is_better"][task] = dict.fromkeys(metrics, True)
        results["n-samples"][task] = {"original": size, "effective": size}
        results["group_subtasks"][task], results["versions"][task], results["n-shot"][task] = [], 1.0, 5
        samples = (
            sample(task, item, name, {metric: values[f"{metric},{name}"][item] for metric in metrics})
            for name in filters
            for item in range(size)
        )
        lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in samples)
        (folder / f"samples_{task}_{stamp}.jsonl").write_text(lines, "utf-8")
    (path := folder / f"results_{stamp}.json").write_text(json.dumps(results, indent=2))
    return path


def suite(folder, items, benchmarks=60, models=5):
    """Write the logs, with lines of about 4 kB, and give their card's path."""
    rng, prompt = np.random.default_rng(0), "Question: a made-up example, with its answer.\n" * 17
    ease = rng.normal(rng.normal(0.3, 0.8, (benchmarks, 1)), 1.5, (benchmarks, items))
    for model in range(models):
        right = (rng.random((2, *ease.shape)) < expit(ease - 0.1 * model)).astype(float).tolist()
        tasks = {f"task_{at:02}": {"acc,none": right[0][at], "acc_norm,none": right[1][at]} for at in range(benchmarks)}
        harness_run(folder / "out", f"lab/v{model}", tasks, sample=lambda *each: harness_sample(*each, prompt))
    card = {"name": "Suite", "task": "scores", "predictions": "out", "systems": {"column": "model", "ours": "v0"}}
    (folder / "card.yaml").write_text(json.dumps(card))
    return folder / "card.yaml"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1000, help="in each benchmark")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        card = elsewhere(suite, folder := Path(name), options.items)
        report = *EVALSHEET, "report", card, "--format"
        jobs = {
            "`json.loads` on every line, and no more": (sys.executable, "-c", PARSE_EVERY_LINE, folder),
            "The JSON report": (*report, "json", "--out", folder / "json"),
            "The HTML and PDF report": (*report, "html,pdf", "--out", folder / "pdf"),
        }
        size = sum(path.stat().st_size for path in folder.rglob("*.jsonl"))
        print_head(f"60 benchmarks, 5 models, {options.items:,} items each: {size / 1e6:,.0f} MB", "Seconds", "MiB")
        for job, cost in zip(jobs, in_turn(jobs.values(), options.rounds), strict=True):
            print_row(job, f"{cost.seconds:.1f}", f"{cost.mebibytes:.0f}")


if __name__ == "__main__":
    main()
