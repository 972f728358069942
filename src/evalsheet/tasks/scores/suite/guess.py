"""What `init` adds to a card of scores, where the table holds several benchmarks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.guessing.guess import DECISIVE, Choice, Guess, Keys
from evalsheet.guessing.survey import Column, Survey

_NAMES = ("benchmark bench", "eval evaluation suite", "task dataset")
"""The likeliest first. A subject or a subset is a group within one benchmark."""
_ENDS = (5, 10, 100)


def as_suites(file: Survey, guesses: list[Guess]) -> Iterator[Guess]:
    if not (benchmark := _benchmark_column(file)):
        yield from guesses
        return
    members = {benchmark.spellings[label]: benchmark.labels == label for label in sorted(benchmark.levels)}
    ranked = sorted(guesses, key=lambda guess: -guess.evidence)
    grades = [guess.output for guess in ranked if guess.output]
    reach = {grade: sum(grade.filled[rows].any() for rows in members.values()) for grade in grades}
    for guess in ranked:
        assert guess.output
        # A column that only some benchmarks have is their own score, and no other way to read the whole.
        as_likely = [other.output for other in ranked if other.output and other.evidence >= guess.evidence]
        if reach[guess.output] < max(map(reach.__getitem__, as_likely)):
            continue
        own = {}
        for name, rows in members.items():
            if column := next((each for each in (guess.output, *grades) if each.filled[rows].any()), None):
                own[name] = column
        yield _with_benchmarks(file, guess, benchmark, members, own)


def _benchmark_column(file: Survey) -> Column | None:
    named = (c for words in _NAMES for c in file.columns if c.is_named(words) and c.is_named_only(f"{words} name"))
    return next((c for c in named if not c.is_numeric and 1 < len(c.levels) <= len(c.values) / 10), None)


def _with_benchmarks(
    file: Survey, guess: Guess, benchmark: Column, members: dict[str, Bools], scores: dict[str, Column]
) -> Guess:
    own: Keys = {name: {"score": column.name} for name, column in scores.items() if column is not guess.output}
    keys: Keys = {"benchmark": benchmark.name} | ({"benchmarks": own} if own else {})
    filters = file.exactly("filter")
    if filters and (options := list(_by_filter(filters, members, own))):
        keys["benchmarks"] = Choice(options, "Some benchmarks are scored under several filters")
    tops = {name: np.nanmax(column.numbers[members[name]], initial=0) for name, column in scores.items()}
    scales = {name: {"out_of": min(e for e in _ENDS if e >= top)} for name, top in tops.items() if 1 < top <= _ENDS[-1]}
    counters = [column for column in file.columns if column.is_named_only("sample epoch try attempt")]
    return replace(
        guess,
        # The other models' scores could pass for a truth, but few tables of predictions name a benchmark.
        evidence=guess.evidence + 2 * DECISIVE * benchmark.is_named(_NAMES[0]),
        keys=guess.keys | keys,
        others=[*guess.others, benchmark, *filter(None, [filters]), *counters, *scores.values()],
        suggestions={} if "benchmarks" in keys else {"benchmarks": scales or {next(iter(members)): {"baseline": 0.25}}},
    )


def _by_filter(filters: Column, members: dict[str, Bools], own: Keys) -> Iterator[Keys]:
    """With each benchmark's first filter, then with each one's second, and so on. Nothing if none has two."""
    found = {name: list(dict.fromkeys(filters.labels[rows & filters.filled])) for name, rows in members.items()}
    several = {name: [filters.spellings[label] for label in each] for name, each in found.items() if len(each) > 1}
    for place in range(max(map(len, several.values()), default=0)):
        chosen = {name: {"where": {filters.name: each[min(place, len(each) - 1)]}} for name, each in several.items()}
        yield own | {name: own.get(name, {}) | where for name, where in chosen.items()}
