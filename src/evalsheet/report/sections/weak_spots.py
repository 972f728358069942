"""The slices that a search found, and how it searched."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from evalsheet.report.blocks import Block, Cell, Section, Table, Text, lead
from evalsheet.report.cells import plain_measure_cell, table_of
from evalsheet.results import Exploration, Measured, Results, WeakSpot
from evalsheet.wording.numbers import count, p_value, percent
from evalsheet.wording.phrases import capital, in_words, listing
from evalsheet.wording.weak_spots import TOPIC, described, in_figures, only_ranks, where

MOST_NAMED = 12
MOST_RIVALS = 3
_APART = {"cluster": "No cluster is in both.", "time": "The second are later than the first."}


def weak_spots(results: Results) -> Section | None:
    if not (search := results.exploration):
        return None
    blocks: list[Block] = [lead(_conclusion(results, search))]
    for position, spot in enumerate([*results.weak_spots, *search.hard_spots]):
        blocks += [Text(described(results, spot)), _table(results, spot, is_first=not position)]
    return Section("weak-spots", TOPIC, [*blocks, Text(" ".join(_method(search)))])


def _conclusion(results: Results, search: Exploration) -> str:
    opening, found = f"A search of {count(len(search.columns), 'column')} found", results.weak_spots
    faults = [spot for spot in found if spot.fault != "high loss"]
    high = len(found) - len(faults) + len(search.hard_spots)
    weak = f"{in_words(len(faults))} weak {'spots' if len(faults) > 1 else 'spot'}"
    if not high:
        return f"{opening} {weak}." + ("" if faults else " A small or slight one could have been missed.")
    places = f"{in_words(high)} {'places' if high > 1 else 'place'} where the model does worse"
    doubt = "Those cases may be harder for any model, so that alone shows no fault."
    return f"{opening} {f'{weak}, and ' if faults else ''}{places}. {doubt}"


def _table(results: Results, spot: WeakSpot, *, is_first: bool) -> Table:
    rivals = sorted(results.setup.rivals, key=lambda name: name != spot.against)[:MOST_RIVALS]
    whose = {"model": ""} | {name: f", by “{name}”" for name in rivals}
    whose |= {"baseline": ", by the baseline"} if spot.against == "baseline" else {}
    rows: list[list[Cell | Measured | None]] = [
        [Cell(name, source=spot), Cell(figure, style="strong"), None] for name, figure in in_figures(results, spot)
    ]
    for own in spot.estimates:
        if own.model == "model" or (own.model in whose and own.metric == results.setup.headline):
            name = plain_measure_cell(results, own.metric)
            name = replace(name, text=name.text + whose[own.model], source=spot)
            rows.append([name, own, results.estimate(own.metric, model=own.model)])
    apart = "" if is_first else " and are in no spot above"
    likely = f"{percent(spot.cost_low)} to {percent(spot.cost_high)}"
    notes = [
        f"“There” is the {count(spot.n, 'row')} that confirmed it{apart} (p {_p(spot.p_value)}).",
        f"They are {percent(spot.share)} of the rows that it was tested on.",
        f"The error at stake is likely to be {likely} of the whole, as measured by {spot.loss}.",
    ]
    if spot.expected is not None and spot.unit == "share" and only_ranks(results):
        notes.append("For that, each score stands for the rate at which the event happens at that score.")
    return table_of(results, capital(where(spot)), ["Measure", "There", "All rows"], rows, *notes, style="inline")


def _p(value: float) -> str:
    text = p_value(value)
    return text.replace("<", "< ") if value < 0.001 else f"= {text}"


def _method(search: Exploration) -> Iterator[str]:
    yield f"The search tried {_named(search.columns)}{', alone and in pairs,' if len(search.columns) > 1 else ''}"
    yield f"on {count(search.searched, 'row')}. What it found was tested on {search.confirmed_on:,} others."
    yield from (_APART[kind] for kind in search.kept_apart)
    by_reason = sorted(search.left_out, key=search.left_out.__getitem__)
    for reason, columns in groupby(by_reason, search.left_out.__getitem__):
        yield f"Not searched, where {reason}: {_named(list(columns))}."


def _named(columns: list[str]) -> str:
    more = [f"{len(columns) - MOST_NAMED:,} more"] if len(columns) > MOST_NAMED else []
    return listing([*(f"“{column}”" for column in columns[:MOST_NAMED]), *more])
