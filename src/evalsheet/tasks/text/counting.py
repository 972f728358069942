"""Each row's statistics, from jiwer and sacreBLEU. Many rows are shared among processes."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

import numpy as np

from evalsheet.arrays import Floats

BATCH_LETTERS = 50_000
LETTERS_FOR_A_PROCESS = 750_000
"""About a second's work, which is twice what it takes to start one."""


class Row(NamedTuple):
    references: tuple[str, ...]
    outputs: tuple[str, ...]
    """One for each model."""


Counter = Callable[[Sequence[Row]], Any]
"""Gives the statistics by row and then by model."""


def edits(unit: Literal["words", "characters"], rows: Sequence[Row]) -> list[list[tuple[int, int, int, int]]]:
    """The hits, substitutions, deletions and insertions."""
    import jiwer

    align = jiwer.process_words if unit == "words" else jiwer.process_characters
    found = ([align(row.references[0], output) for output in row.outputs] for row in rows)
    return [[(each.hits, each.substitutions, each.deletions, each.insertions) for each in row] for row in found]


def ngrams(scorer: Callable[..., Any], rows: Sequence[Row]) -> Floats:
    """`scorer` makes one of sacreBLEU's metrics, which counts the references once for all the models."""
    metric = scorer(references=list(zip_longest(*(row.references for row in rows))))
    # sacreBLEU's own tests of significance rest on this method. No public one gives chrF's counts.
    by_model = [
        metric._extract_corpus_statistics(outputs, None) for outputs in zip(*(r.outputs for r in rows), strict=True)
    ]
    return np.swapaxes(np.array(by_model, float), 0, 1)


def bleu_scorer(tokenizer: str, *, lowercase: bool) -> Callable[..., Any]:
    from sacrebleu import BLEU

    return partial(BLEU, tokenize=tokenizer, lowercase=lowercase, force=True)


def chrf_scorer(*, lowercase: bool) -> Callable[..., Any]:
    from sacrebleu import CHRF

    return partial(CHRF, lowercase=lowercase)


def count(counter: Counter, rows: list[Row]) -> Floats:
    """The statistics by model, then by kind, then by row. Rows that are alike are counted once."""
    places = {row: place for place, row in enumerate(dict.fromkeys(rows))}
    distinct = list(places)
    letters = sum(len(text) for row in distinct for texts in row for text in texts)
    size = max(1, len(distinct) * BATCH_LETTERS // max(letters, 1))
    batches = [distinct[start : start + size] for start in range(0, len(distinct), size)]
    processes = letters // LETTERS_FOR_A_PROCESS
    counts = _in_processes(counter, batches, processes) if processes > 1 else map(counter, batches)
    by_row = np.concatenate([np.asarray(each, float) for each in counts])[[places[row] for row in rows]]
    return np.ascontiguousarray(np.moveaxis(by_row, 0, -1))


def _in_processes(counter: Counter, batches: list[list[Row]], processes: int) -> list[Any]:
    """joblib's workers never run the caller's script again, so that needs no `if __name__ == "__main__"`."""
    from joblib import Parallel, cpu_count, delayed

    pool = Parallel(min(processes, cpu_count()), backend="loky", idle_worker_timeout=10)
    with _safe_path():
        return list(pool(delayed(counter)(batch) for batch in batches))


@contextmanager
def _safe_path() -> Iterator[None]:
    """A new interpreter would otherwise take a file in the working directory, such as tokenize.py, for a library."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before
