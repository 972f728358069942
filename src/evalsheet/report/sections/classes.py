"""The chart and the table of results class by class, or label by label."""

from collections.abc import Mapping

from evalsheet.report.blocks import Block, Figure, Figures, Table, Text, lead
from evalsheet.report.cells import Head, abridged, measure_cell, table_of
from evalsheet.report.figures.groups import Line, dots
from evalsheet.results import Results, Setting
from evalsheet.results.classifiers import ClassSizes
from evalsheet.wording.classes import FEWEST_ROWS, Noun, weakest_class, weakest_first, weakness_metric
from evalsheet.wording.names import named
from evalsheet.wording.phrases import capital, lower, quantity

MOST_CLASSES = 20
_OF_DECISIONS = ("recall", "precision", "f1")
_OF_RANKING = ("roc_auc", "average_precision")


def class_by_class(
    results: Results, noun: Noun, remark: str = "", columns: Mapping[str, list[str]] | None = None
) -> list[Block]:
    """The `remark` follows the lead. Further `columns` of the table have a cell for each of `setup.classes`."""
    names = results.setup.classes
    rows = dict(zip(names, map(int, ClassSizes.of(results).rows), strict=True))
    blocks: list[Block] = [
        lead(weakest_class(results, noun) or f"No {noun.singular} stands out as the weakest.", remark)
    ]
    if len(names) > MOST_CLASSES:
        names = sorted(names, key=lambda name: _weakness(results, name, rows[name]))[:MOST_CLASSES]
        blocks.append(_only_the_weakest(results, noun))
    shown = {name: rows[name] for name in names}
    keys = [key for key in (*_OF_DECISIONS, *_OF_RANKING) if results.estimate(key, at={"class": names[0]})]
    if keys:
        blocks.append(Figures([_chart(results, noun, shown, keys)]))
    return [*blocks, _table(results, noun, shown, keys, columns or {})]


def _only_the_weakest(results: Results, noun: Noun) -> Text:
    text = (
        f"These are the {MOST_CLASSES} weakest of {len(results.setup.classes):,} {noun.plural}. Picked as the worst, "
        "they are partly just unlucky."
    )
    if ranked := weakest_first(results):
        middle = ranked[len(ranked) // 2]
        label = lower(results.measures[middle.metric].label)
        text += f" For the middle {noun.singular}, {label} is {quantity(results, middle, bare=True)}."
    return Text(f"{text} All are in results.json.")


def _chart(results: Results, noun: Noun, shown: dict[str, int], keys: list[str]) -> Figure:
    drawn = keys[3:] if results.setup.default_threshold and keys[3:] else keys[:3]
    averages = [results.value(f"macro_{key}" if key in _OF_DECISIONS else key) for key in drawn]
    svg = dots(results, _lines(results, shown, drawn), drawn, averages)
    caption = f"Bars are likely ranges, and the dashed line is the mean over all the {noun.plural}."
    alt = weakest_class(results, noun) or f"The results for each {noun.singular}."
    return Figure(f"Results by {noun.singular}", svg, caption, alt, wide=True)


def _table(
    results: Results, noun: Noun, shown: dict[str, int], keys: list[str], columns: Mapping[str, list[str]]
) -> Table:
    names = results.setup.classes
    head: Head = [capital(noun.singular), "Rows", *columns, *(measure_cell(results, key) for key in keys)]
    rows = (
        [line.name, f"{line.n:,}", *(cells[names.index(name)] for cells in columns.values()), *line.estimates]
        for name, line in zip(shown, _lines(results, shown, keys), strict=True)
    )
    note = f"Each {noun.singular} is scored against all the rest. Rows are those that truly have it."
    if results.setup.default_threshold:
        note += " The threshold is only the default."
    if len(keys) <= 3:
        return table_of(results, f"Each {noun.singular}", head, rows, note, style="inline")
    return abridged(results, table_of(results, f"Each {noun.singular}", head, rows, note))


def _lines(results: Results, shown: dict[str, int], keys: list[str]) -> list[Line]:
    return [
        Line(named(name), rows, [results.estimate(key, at={"class": name}) for key in keys])
        for name, rows in shown.items()
    ]


def _weakness(results: Results, name: str, rows: int) -> tuple[bool, float]:
    """Sorts the weakest first, and last those with too few rows or no figure."""
    at: Setting = {"class": name}
    values = (results.value(key, at=at) for key in (weakness_metric(results), "recall"))
    return rows < FEWEST_ROWS, next((value for value in values if value is not None), 2)
