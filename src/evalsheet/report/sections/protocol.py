"""Whether the test was a fair one."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell, verdict_cell
from evalsheet.results import STEADY_CLUSTERS, Check, Measured, Results
from evalsheet.wording.dependence import why_dependent
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import capital, in_words, listing, lower

_OUTCOMES = {False: "Not met", True: "Met", None: "Unknown"}
_STATUSES = (
    "“Checked” means that it was tested on the files. “Declared” rests on the word of whoever wrote the card. "
    "“Unknown” is not a pass."
)


def protocol(results: Results) -> Section:
    rows = [
        Row([Cell(check.item, source=check), _status(check), Cell(check.detail, style="word wrap")])
        for check in results.checks
    ]
    head = [Cell("A fair comparison needs"), Cell("Status", style="word"), Cell("Why", style="word")]
    checklist = Table("The fair-comparison checklist", head, rows, [_STATUSES], "checklist")
    blocks = [lead(_conclusion(results.checks)), checklist, *_dependence(results), *_parts(results)]
    return Section("protocol", "Was the test fair?", blocks)


def _conclusion(checks: list[Check]) -> str:
    sizes = {word: sum(check.holds is holds for check in checks) for holds, word in _OUTCOMES.items()}
    counts = listing(f"{in_words(n)} {'is' if n == 1 else 'are'} {word.lower()}" for word, n in sizes.items() if n)
    unfair = any(check.holds is False and check.key != "runs" for check in checks)
    if unfair:
        answer = "No."
    elif any(check.holds is None for check in checks):
        answer = "None of these conditions is known to be broken, but not all could be checked."
    elif any(check.holds is False for check in checks):
        answer = "Yes, but on one run of training only."
    else:
        answer = "Yes, as far as these conditions go."
    return f"{answer} Of the {in_words(len(checks))} conditions below, {counts}."


def _status(check: Check) -> Cell:
    style = {False: "word alert", True: "word", None: "word absent"}[check.holds]
    return Cell(_OUTCOMES[check.holds], "" if check.holds is None else check.status, style)


def _dependence(results: Results) -> Iterator[Block]:
    if not (dependence := results.setup.dependence):
        return
    yield Heading("Rows that are not independent", "dependence")
    worth = results.setup.n / max(dependent.design_effect for dependent in dependence)
    size = (
        f"Going by their errors, the {results.setup.n:,} rows are worth about {number(worth, 2, whole=False)} "
        "independent ones."
    )
    if worth > results.setup.n / 1.2:
        size = "Their errors show little sign of bunching."
    yield Text(
        f"{' '.join(map(why_dependent, dependence))} {size} Every interval and test here allows for that, and for no "
        "other dependence."
    )
    if any(dependent.kind == "cluster" and dependent.units < STEADY_CLUSTERS for dependent in dependence):
        yield Text(
            f"With under {STEADY_CLUSTERS} clusters, the intervals are approximate. More clusters would help; more "
            "rows would not."
        )


def _parts(results: Results) -> Iterator[Block]:
    if not (parts := results.setup.parts):
        return
    yield Heading("Training, validation and test", "parts")
    sizes = listing(count(size, f"{role} row") for role, size in parts.items())
    refit = " The model was refitted on the validation rows, so they count as training rows and tune nothing."
    yield Text(f"Only the test rows are scored. The file also holds {sizes}.{refit if results.settings.refit else ''}")
    slices = {role: results.slicings[role][0] for role in parts if role in results.slicings}
    contrasts = {c.metric: c for c in results.contrasts if c.reference == slices.get("training") and not c.slice}
    rows, records = [], list[Measured | None]()
    for key in results.measures:
        estimates = [results.estimate(key, slice=slice) for slice in slices.values()]
        # A part that is also the reference of a shift has more metrics than the others.
        if estimates and all(estimates) and (key in contrasts or not contrasts):
            found = [*estimates, results.estimate(key), *([contrasts[key]] if contrasts else [])]
            cells = [measure_cell(results, key), *(cell(results, record) for record in found)]
            rows.append(Row(cells + ([verdict_cell(contrasts[key])] if contrasts else [])))
            records += found
    head = [Cell("Measure"), *(Cell(capital(role)) for role in slices), Cell("Test")]
    head += [Cell("Test minus training"), Cell("The test is", style="word")] if contrasts else []
    notes = [f"{intervals_note(results)} The model has seen the other rows, so only a fair test says how it will do."]
    if rows:
        title = f"The model on its {listing(map(lower, slices))} rows, beside the test rows"
        yield Table(title, head, rows, [*notes, *mark_notes(results, records)], "" if contrasts else "inline")
