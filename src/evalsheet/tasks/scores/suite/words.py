"""A suite in sentences."""

from collections.abc import Iterator
from itertools import accumulate

from evalsheet.results import Results
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.lines import SCORE, Line, left_out_of, with_verdict
from evalsheet.wording.phrases import in_words, listing

MOST_NAMED, MOST_LETTERS = 3, 40


def named(names: list[str]) -> str:
    """A few of them, and how many more there are."""
    fitting = max(1, sum(letters <= MOST_LETTERS for letters in accumulate(map(len, names[:MOST_NAMED]))))
    quoted, more = [f"“{name}”" for name in names], len(names) - fitting
    return listing(quoted if more < 2 else [*quoted[:fitting], f"{in_words(more)} other benchmarks"])


def tally_against(lines: list[Line], rival: str) -> str:
    better, worse = (len(with_verdict(lines, rival, verdict)) for verdict in ("better", "worse"))
    counts = [in_words(each) if each else "none" for each in (better, worse, len(lines) - better - worse)]
    return "Against “{}”, the model is better on {}, worse on {}, and not told apart on {}.".format(rival, *counts)


def left_out_of_overall(results: Results[ScoresCard]) -> Iterator[str]:
    """A sentence for each cause."""
    causes: dict[str, list[str]] = {}
    for name in left_out_of(results):
        better = results.benchmarks[name].measures[SCORE].better
        cause = f"where a {better} score is better"
        if not results.settings.settings_of(name).overall:
            cause = "by choice"
        elif better == results.measures[SCORE].better:
            cause = "where scores are on another scale"
        causes.setdefault(cause, []).append(name)
    if causes:
        yield f"It leaves out {'; and '.join(f'{named(names)}, {cause}' for cause, names in causes.items())}."
