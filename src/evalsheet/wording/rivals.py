"""How the model stands against its rivals, in sentences."""

from collections.abc import Iterator

from evalsheet.results import Difference, Estimate, Results, Setting
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import in_words, listing, lower, plain, quantity

MOST_NAMED = 3
_STANDING = {"better": "clearly beats", "worse": "does worse than", "cannot tell": "cannot be told apart from"}


def basis(results: Results, metric: str, rival: str) -> Setting:
    """Where there are folds or runs, their test decides: it allows for chance in the training, as pooling does not."""
    options: list[Setting] = [{"over": "folds"}, {"over": "runs"}]
    found = (results.difference(metric, against=rival, at=at) for at in options)
    return next((difference.at for difference in found if difference and difference.low is not None), {})


def decisive(results: Results, metric: str, rival: str) -> Difference | None:
    return results.difference(metric, against=rival, at=basis(results, results.setup.rivals[rival], rival))


def sides(results: Results, difference: Difference) -> tuple[Estimate, Estimate]:
    ours, theirs = (
        results.estimate(difference.metric, model=model, slice=difference.slice, at=difference.at)
        for model in (difference.model, difference.against)
    )
    assert ours
    assert theirs
    return ours, theirs


def figures(results: Results, difference: Difference) -> str:
    """Both models' values, as a sentence."""
    ours, theirs = sides(results, difference)
    values = f"{quantity(results, ours, bare=True)} against {quantity(results, theirs, bare=True)}"
    return f"{plain(results, difference.metric)}: {values}."


def standings(results: Results) -> Iterator[str]:
    """Each completes "The model …"."""
    verdicts = {name: d.verdict for name, key in results.setup.rivals.items() if (d := decisive(results, key, name))}
    for verdict, phrase in _STANDING.items():
        if names := [f"“{name}”" for name, found in verdicts.items() if found == verdict]:
            yield f"{phrase} {listing(names) if len(names) <= MOST_NAMED else f'{in_words(len(names))} rivals'}"


def against(results: Results, rival: str) -> str:
    """The verdict on one rival, its figures and, if it is open, what would settle it."""
    key = results.setup.rivals[rival]
    difference, label = decisive(results, key, rival), lower(results.measures[key].label)
    if {"model", rival} & set(results.setup.inverted):
        return f"The model cannot be compared with “{rival}” while a score points the wrong way."
    if not difference or difference.value is None or not difference.verdict:
        return f"The model cannot be compared with “{rival}” on {label}, because {difference and difference.reason}."
    over = f", averaged over the {difference.at['over']}" if difference.at else ""
    sentences = [
        f"On {label}{over}, the model {_STANDING[difference.verdict]} “{rival}”.",
        figures(results, difference),
    ]
    if lost_to_correction(difference):
        sentences.append("Taken alone the gap would stand, but not after allowing for the number of rivals.")
    return " ".join([*sentences, *to_settle(results, difference)])


def lost_to_correction(difference: Difference) -> bool:
    return difference.verdict == "cannot tell" and (difference.low or 0) * (difference.high or 0) > 0


def to_settle(results: Results, difference: Difference) -> Iterator[str]:
    if difference.rows_needed:
        rows = number(difference.rows_needed, 2, whole=False)
        yield f"A gap of that size would take about {rows} rows to settle, and there are {difference.n:,}."
        # A suite's overall score may leave rows out, and its clusters then outnumber the rows that count.
        if clusters := next(
            (d for d in results.setup.dependence if d.kind == "cluster" and d.units < difference.n), None
        ):
            needed = number(difference.rows_needed / difference.n * clusters.units, 2, whole=False)
            what = "cases" if clusters.source in ("runs", "copies") else f"values of “{clusters.column}”"
            yield f"They would have to come from about {needed} different {what}, where there are {clusters.units:,}."
    elif difference.verdict == "cannot tell" and difference.value == 0:
        yield "The two score the same on these rows, so there is no gap for more rows to settle."
