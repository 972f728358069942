"""The index of an archive: each model's reports, and its headline metric over time."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Self
from urllib.parse import quote

from evalsheet.report.blocks import Cell, Figure, Figures
from evalsheet.report.cells import cell
from evalsheet.report.figures.canvas import ACCENT, BASELINE, chart, ends, finish, house_style, ticks
from evalsheet.report.fonts import fonts_for
from evalsheet.report.measure import fitted_apart
from evalsheet.report.templates import fill
from evalsheet.report.theme import INK, palette
from evalsheet.results import Measure, Results
from evalsheet.results.provenance import are_same_rows
from evalsheet.wording.gates import STATUS_WORDS
from evalsheet.wording.periods import period_end, period_of
from evalsheet.wording.phrases import date_of, label_with_unit, stated

MARK = '<meta name="generator" content="evalsheet index">'
MOST_POINTS = 40


@dataclass(frozen=True)
class Entry:
    results: Results
    links: dict[str, str]
    faults: list[str]
    is_superseded: bool
    """A later run took its folder."""

    @classmethod
    def of(cls, results: Results, folder: str, files: list[str], faults: list[str], *, is_superseded: bool) -> Self:
        """Only the overall estimates are kept, so that a large archive fits in memory."""
        overall = [estimate for estimate in results.estimates if not estimate.slice and not estimate.at]
        brief = results.model_copy(update={"estimates": overall, "differences": [], "gaps": [], "series": {}})
        links = {name: f"./{quote(folder, errors='surrogateescape')}/{name}" for name in files}
        return cls(brief, links, faults, is_superseded)

    @property
    def version(self) -> str:
        return self.results.settings.model.version or ""

    @property
    def period(self) -> str:
        return period_of(self.results) or ""

    @property
    def status(self) -> str:
        if not (gates := self.results.gates):
            return "No checks"
        if blocking := {gate.status for gate in gates if gate.blocks}:
            return STATUS_WORDS["fail" if "fail" in blocking else "inconclusive"]
        return "Passed" if all(gate.status == "pass" for gate in gates) else "Passed, with warnings"


def render_index(entries: list[Entry], unread: list[tuple[str, str]]) -> str:
    by_name = defaultdict(list)
    for entry in sorted(entries, key=_standing):
        by_name[entry.results.settings.name].append(entry)
    drawn = "".join(f"{entry.version}{entry.period}{entry.results.setup.unit}" for entry in entries)
    names = sorted(by_name, key=str.casefold)
    letters = iter(_row_sets([entry.results for name in names for entry in by_name[name]]))
    with house_style(fonts_for(drawn), palette()):
        models = [_model(name, by_name[name], [next(letters) for _ in by_name[name]]) for name in names]
        page = {"mark": MARK, "models": models, "unread": unread, "count": len(entries), "for_browser": True}
        return fill("index.html.j2", None, colours=palette(), **page)


def _standing(entry: Entry) -> tuple[bool, str, datetime, list[str]]:
    """Superseded reports sort before current ones, and then those on older data first.

    A report that does not say when its data are from is placed by the day on which it was made.
    """
    created = entry.results.provenance.created
    version = [part.zfill(12) for part in entry.version.split(".")]
    return not entry.is_superseded, period_end(entry.results) or created[:10], datetime.fromisoformat(created), version


def _one_measure(entries: list[Entry]) -> Measure:
    """A default headline can change with the base rate, so the first stays unless a card has chosen another.

    One that more of the reports give comes before either.
    """
    reports = [entry.results for entry in entries if not entry.is_superseded] or [entries[-1].results]
    chosen = [each for each in reversed(reports) if each.settings.headline]
    headlines = [each.measures[each.setup.headline] for each in (*chosen, *reports)]
    return max(headlines, key=lambda measure: sum(each.estimate(measure.key) is not None for each in reports))


def _model(name: str, entries: list[Entry], sets: list[str]) -> dict[str, object]:
    latest, measure = entries[-1].results, _one_measure(entries)
    rows = [
        {
            "entry": entry,
            "date": date_of(entry.results),
            "set": letters,
            "cell": cell(entry.results, found) if (found := entry.results.estimate(measure.key)) else Cell("not given"),
        }
        for entry, letters in zip(entries, sets, strict=True)
    ]
    shown = min(sum(not entry.is_superseded for entry in entries), MOST_POINTS)
    figure = over_time(entries[-shown:], sets[-shown:], measure) if shown > 1 else None
    return {
        "name": name,
        "label": label_with_unit(latest, measure),
        "better": measure.better,
        "has_periods": any(entry.period for entry in entries),
        "rows": rows[::-1],
        "figure": figure,
    }


def _row_sets(reports: list[Results]) -> list[str]:
    """A letter for each report, which is shared by those that were scored on the same rows."""
    firsts: list[Results] = []
    letters = []
    for results in reports:
        place = next((at for at, first in enumerate(firsts) if _share_rows(first, results)), len(firsts))
        if place == len(firsts):
            firsts.append(results)
        letters.append(chr(ord("A") + place % 26) + (str(place // 26 + 1) if place >= 26 else ""))
    return letters


def _share_rows(first: Results, second: Results) -> bool:
    """Unrelated sets of items can both be numbered from 1, so between two models the ids alone show nothing."""
    ours, theirs = first.provenance.rows, second.provenance.rows
    is_related = first.settings.name == second.settings.name or any(
        kind != "ids" for kind, _ in ours.items() & theirs.items()
    )
    return is_related and are_same_rows(ours, theirs)


def over_time(entries: list[Entry], sets: list[str], measure: Measure) -> Figures:
    latest = next((each.results for each in entries[::-1] if each.results.estimate(measure.key)), entries[-1].results)
    axes = chart("Reports, the oldest data first", label_with_unit(latest, measure), wide=True, height=2.2)
    points = [ends(entry.results.estimate(measure.key)) for entry in entries]
    for place, ((low, value, high), letters) in enumerate(zip(points, sets, strict=True)):
        axes.plot([place, place], [low, high], color=ACCENT, linewidth=0.9)
        axes.annotate(letters, (place, value), (5, 3), textcoords="offset points", color=INK)
        if place and letters == sets[place - 1]:
            axes.plot([place - 1, place], [points[place - 1][1], value], color=ACCENT, linewidth=1.4)
    axes.plot([value for _, value, _ in points], "o", color=ACCENT, markersize=4, label="Model")
    axes.plot(
        [ends(entry.results.estimate(measure.key, model="baseline"))[1] for entry in entries],
        label="Baseline",
        **BASELINE,
    )
    names = _names(entries)
    every = 1 + len(names) // 9
    axes.set_xticks(range(0, len(names), every), names[::every])
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.grid(False, axis="x")
    ticks(axes.yaxis, percent=measure.unit == "share")
    caption = "Bars are likely ranges. A line joins neighbours that were scored on the same rows, which share a letter."
    figure = stated(latest, measure.key) if latest.estimate(measure.key) else ""
    alt = f"The latest of {len(entries)} reports: {figure} The table below gives them all."
    return Figures([Figure(f"{measure.label} over time", finish(axes), caption, alt, wide=True)])


def _names(entries: list[Entry]) -> list[str]:
    """By period where that tells more of the reports apart than their versions do."""
    versions, periods = [entry.version for entry in entries], [entry.period for entry in entries]
    names = max(versions, periods, key=lambda names: len(set(names) - {""}))
    days, room = (entry.results.provenance.created[:10] for entry in entries), max(48, 400 // len(entries))
    return [name or day for name, day in zip(fitted_apart(names, room), days, strict=True)]
