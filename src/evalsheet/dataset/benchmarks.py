"""Which benchmark of a suite each row is of."""

from collections.abc import Iterator

import numpy as np

from evalsheet.arrays import Bools, Ints, sum_by
from evalsheet.card.gates import BENCHMARK
from evalsheet.dataset.columns import TEST, Columns
from evalsheet.dataset.groups import Group, split_by
from evalsheet.errors import MOST_PROBLEMS, InputError, Problem, quote
from evalsheet.reading.labels import Labels, parse_labels
from evalsheet.wording.numbers import count

MOST_BENCHMARKS = 500


def read_benchmarks(columns: Columns, name: str) -> Labels:
    fix = "Name the column of benchmarks. One that names the items belongs under `id`."
    labels = parse_labels(columns.encoded(name, fix, MOST_BENCHMARKS), are_codes=True)
    columns.require(name, labels.where([not label for label in labels.names]))
    return labels


def divide_benchmarks(columns: Columns, labels: Labels, scored: Ints, counted: Bools, fewest: int) -> list[Group]:
    """Among the `scored` rows of the table. None can be pooled or passed over, since each counts in the whole."""
    listed = [code for code in np.unique(labels.codes[columns.roles == TEST]) if labels.names[code]]
    sizes = sum_by(labels.codes[scored], counted.astype(float), len(labels.names))
    if len(listed) > 1 and (small := {labels.names[code]: sizes[code] for code in listed if sizes[code] < fewest}):
        raise InputError(*list(_too_small(columns, small, fewest))[:MOST_PROBLEMS])
    return split_by({BENCHMARK: labels.take(scored)})


def _too_small(columns: Columns, sizes: dict[str, float], fewest: int) -> Iterator[Problem]:
    place = f"{columns.table.name}, column {quote(columns.card.benchmark_column)}"
    for name, size in sizes.items():
        if size:
            cause = f"{quote(name)} has {count(size, 'row')}, and `min_group` shows no figure for under {fewest:,}."
            fix = "If these rows' scores may be published, lower `min_group`. Otherwise list the others under `where`."
        else:
            cause = f"no row of {quote(name)} is left to score: each has a blank, or a weight or count of zero."
            fix = "If it has a score column of its own, name that under `benchmarks`. Or list the others under `where`."
        yield Problem(place, cause, fix)
