"""Whether the probabilities hold in each group, grade or site that the card asks about."""

from collections.abc import Iterator
from itertools import groupby
from math import floor, log10
from typing import NamedTuple

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Section, Table, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.figures.group_calibration import forest, grade_ladder, small_curves
from evalsheet.results import Estimate, Measured, Results, Slice
from evalsheet.results.calibration import AT_A_NEW_SITE, CALIBRATED, OVER_SITES, GroupCurves, GroupEvents, SiteSpread
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.wording.calibration import at_a_new_site, miscalibrations, understated_grades, where_off
from evalsheet.wording.names import named
from evalsheet.wording.numbers import fixed, number, p_value, percent
from evalsheet.wording.phrases import capital, group_name, in_words

MOST_GROUPS, MOST_CURVES, MOST_RIVALS = 30, 12, 2
_FITS = ("observed_expected", "calibration_intercept", "calibration_slope")
_RATES = ("mean_prediction", "base_rate")
Cells = list[str | Cell | Measured | None]


class _Group(NamedTuple):
    place: int
    """In the slicing, which the series follow."""
    slice: Slice
    n: int


def group_calibration(results: Results[BinaryCard]) -> Section | None:
    groups = [
        _Group(place, slice, rate.n)
        for place, slice in enumerate(results.slicings.get(CALIBRATED, []))
        if (rate := results.estimate("base_rate", slice=slice))
    ]
    if not groups:
        return None
    conclusion = _conclusion(results, groups)
    how = (
        "Observed over expected is 1 where the events are as many as predicted, and over 1 where there are more. The "
        "intercept is right at 0, and the slope at 1."
    )
    blocks: list[Block] = [lead(conclusion, at_a_new_site(results)), Text(how)]
    for column, members in groupby(groups, lambda group: next(iter(group.slice))):
        blocks += [Heading(f"By {named(column)}"), *_by_column(results, column, list(members), conclusion)]
    return Section("group-calibration", "Calibration by group", blocks)


def _conclusion(results: Results[BinaryCard], groups: list[_Group]) -> str:
    none = f"In none of these {in_words(len(groups))} groups are the probabilities shown to be off by enough to matter."
    return where_off(results, [group.slice for group in groups]) or none


def _by_column(results: Results[BinaryCard], column: str, groups: list[_Group], alt: str) -> Iterator[Block]:
    card, faulty = results.settings, [each.slice for each in miscalibrations(results)]

    def foremost(most: int) -> list[_Group]:
        return sorted(sorted(groups, key=lambda group: (group.slice not in faulty, -group.n))[:most])

    shown, is_graded = foremost(MOST_GROUPS), column in card.orders
    slices = [group.slice for group in shown]
    if left_out := len(groups) - len(shown):
        yield Text(f"These are the worst calibrated and the largest. Another {left_out:,} are in results.json.")
    if column == card.calibration.sites:
        yield from _pooled(results)
        yield Figures([forest(results, column, slices, alt)])
    if is_graded:
        yield Figures([grade_ladder(results, column, slices, alt)])
    else:
        curves = GroupCurves.of(results)
        panels = [(group.slice, curves.of_group(group.place)) for group in foremost(MOST_CURVES)]
        yield Figures([small_curves(results, column, panels, alt)])
    yield from _tables(results, column, shown, is_graded=is_graded)


def _tables(results: Results[BinaryCard], column: str, groups: list[_Group], *, is_graded: bool) -> Iterator[Table]:
    events, understated = GroupEvents.of(results), understated_grades(results)
    rivals = [name for name in results.setup.rivals if results.estimate(_FITS[0], model=name, slice=groups[0].slice)]
    rivals = rivals[:MOST_RIVALS]

    decimals = max(_decimals(results.estimate(key, slice=group.slice)) for group in groups for key in _RATES)

    def counts(group: _Group) -> Cells:
        rates = (_rate(results.estimate(key, slice=group.slice), decimals) for key in _RATES)
        return [f"{group.n:,}", number(events.events[group.place]), *rates]

    def fits(group: _Group) -> Cells:
        own = (results.estimate(key, slice=group.slice) for key in _FITS)
        return [*own, *(results.estimate(_FITS[0], model=name, slice=group.slice) for name in rivals)]

    def tests(group: _Group) -> Cells:
        mark = Cell("Understated", style="word strong") if group.slice in understated else Cell("–", style="word")
        return [p_value(events.jeffreys[group.place]), p_value(events.binomial[group.place]), mark]

    of_counts: Head = ["Cases", "Events", "Mean prediction", "True rate"]
    of_fits: Head = [measure_cell(results, _FITS[0]), "Intercept", "Slope"]
    of_fits += [measure_cell(results, _FITS[0], name) for name in rivals]
    weighted = "The rates are weighted, and the counts are not." if results.setup.effective_n else ""
    title = f"Predictions against outcomes, by {named(column)}"
    if not is_graded:
        rows = ([group_name(group.slice), *counts(group), *fits(group)] for group in groups)
        yield table_of(
            results,
            title,
            [capital(named(column)), *of_counts, *of_fits],
            rows,
            weighted,
            style="dense" if rivals else "",
        )
        return
    head: Head = [capital(named(column)), *of_counts, Cell("Jeffreys", "p-value"), Cell("Binomial", "p-value")]
    note = (
        "A small p-value means more events than the prediction allows for. The risk is marked as understated where the "
        "binomial test holds up after allowing for the number of grades."
    )
    rows = ([group_name(group.slice), *counts(group), *tests(group)] for group in groups)
    yield table_of(results, title, [*head, Cell("Risk is", style="word")], rows, note, weighted)
    rows = ([group_name(group.slice), *fits(group)] for group in groups)
    note = "A grade spans so little of the scale that its slope says little."
    yield table_of(
        results,
        f"Measures of calibration, by {named(column)}",
        [capital(named(column)), *of_fits],
        rows,
        note,
        style="inline",
    )


def _decimals(rate: Estimate | None) -> int:
    """More than its interval supports, so that it can be set against a prediction."""
    return max(1, 1 - floor(log10(100 * (rate.value or rate.high or 1)) - 0.5)) if rate else 1


def _rate(rate: Estimate | None, decimals: int) -> Cell:
    if not rate or rate.value is None:
        return Cell("")
    value, low, high = (fixed(100 * (each or 0), decimals) for each in (rate.value, rate.low, rate.high))
    return Cell(f"{value}%", f"{low}–{high}%" if low != high else "", source=rate)


def _pooled(results: Results[BinaryCard]) -> Iterator[Table]:
    if not (spread := SiteSpread.find(results)):
        return
    rows = (
        [
            measure_cell(results, key),
            number(sites),
            results.estimate(key, at=OVER_SITES),
            results.estimate(key, at=AT_A_NEW_SITE),
            percent(round(share, 2)),
        ]
        for key, sites, share in zip(spread.labels, spread.sites, spread.i_squared, strict=True)
    )
    head: Head = ["Measure", "Sites", "Mean over sites", "At a new site", Cell("Real differences", "I²")]
    note = (
        "The mean is from a random-effects meta-analysis, which lets the sites truly differ. The range for a new site "
        "holds for one like these. I² is the share of the sites’ variation that is not chance."
    )
    yield table_of(results, "Pooled over the sites", head, rows, note, style="inline")
