"""AlpacaEval: a judge's preference between the model's answer and a reference model's, for each instruction."""

import csv
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from evalsheet.logs.runs import (
    EPOCH,
    ITEM,
    ONLY_FILTER,
    QUESTION,
    Run,
    Samples,
    Score,
    hashed,
    labels,
    read_json,
    reading,
    starts_with,
)
from evalsheet.text import decode, read_bytes

TOOL = "AlpacaEval"
WIN, LENGTHS = "chance_of_winning", ("length", "reference_length")
JUDGE, REFERENCE = "judge", "reference model"
FIXED_ORDER = ("aviary_gpt4", "lmsys_gpt4")
"""The only judges that come with AlpacaEval and do not shuffle the two answers."""
_KEYS = {"instruction", "output_1", "output_2", "generator_1", "generator_2", "preference"}
_LABELS = ("dataset", "datasplit", "category")
Record = dict[str, Any]


def find_runs(paths: list[Path]) -> Iterator[Run]:
    """The model is always the second generator, whichever answer the judge saw first."""
    for path in paths:
        if path.suffix != ".json" or not starts_with(path, r'\[\s*\{.*"(instruction|output_1|generator_1)"\s*:'):
            continue
        with reading(path, TOOL):
            records, by_contest = read_json(path), defaultdict(list)
            for record in records if records[0].keys() >= _KEYS else ():
                by_contest[record["generator_2"], record["generator_1"], record.get("annotator")].append(record)
            board = path.with_name("leaderboard.csv")
            win_rates = _win_rates(board) if board in paths else {}
            for (model, reference, judge), rows in by_contest.items():
                yield Run(
                    TOOL,
                    path,
                    label=f"{judge} against {reference}",
                    time="",
                    model=str(model),
                    task=TOOL,
                    read=partial(_read, path, rows, win_rates.get(model)),
                    setup={JUDGE: judge, REFERENCE: str(reference)},
                )


def _win_rates(path: Path) -> dict[str, float]:
    with reading(path, TOOL):
        header, *rows = filter(None, csv.reader(decode(read_bytes(path), str(path))[0].split("\n")))
        place = header.index("win_rate")
        return {row[0]: float(row[place]) / 100 for row in rows if row[place]}


def _read(path: Path, rows: list[Record], win_rate: float | None, wanted: Collection[str]) -> dict[str, Samples]:
    with reading(path, TOOL):
        questions = [hashed(row["instruction"]) for row in rows]
        preferences = np.array([row["preference"] for row in rows], float)
        # From 1 for the reference to 2 for the model. Older versions wrote 0 for a tie, and -1 where the judge failed.
        wins = np.where(preferences == 0, 1.5, preferences) - 1
        columns = {
            name: labels([row.get(name) for row in rows]) for name in _LABELS if name in wanted and name in rows[0]
        }
        columns |= {ITEM: labels(list(_numbered(questions))), QUESTION: labels(questions)}
        columns |= {EPOCH: np.ones(len(rows), np.int64), WIN: np.where((wins >= 0) & (wins <= 1), wins, np.nan)}
        for name, answer in zip(LENGTHS, ("output_2", "output_1"), strict=True):
            columns[name] = np.array([len(row[answer] or "") for row in rows], float)
        scores = {WIN: Score(win_rate)} | dict.fromkeys(LENGTHS, Score(is_reported=False))
        return {ONLY_FILTER: Samples(columns, scores, ["length_controlled_winrate"])}


def _numbered(questions: list[str]) -> Iterator[str]:
    """Annotations have no ids, and an instruction may come twice."""
    seen: Counter[str] = Counter()
    for question in questions:
        seen[question] += 1
        yield f"{question}-{seen[question]}"
