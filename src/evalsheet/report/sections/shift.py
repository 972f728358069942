"""The model on other test sets, against the reference."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of, verdict_cell
from evalsheet.report.figures.groups import Line, dots
from evalsheet.report.figures.stability import band_shares
from evalsheet.report.sections.slice_calibration import calibration_by_set
from evalsheet.results import Contrast, Estimate, Results, Slice
from evalsheet.results.stability import BandShares
from evalsheet.wording.changes import subject_slice
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import group_name, group_phrase, in_words, lower, quantity

MOST_SETS = 20
MOST_DRIFTS = 15


def shift(results: Results) -> Section | None:
    if not (slices := results.slicings.get("sets")):
        return None
    measure, reference = results.measures[results.setup.headline], slices[0]
    sign = 1 if measure.better == "higher" else -1
    changes = [c for c in results.contrasts if c.slice and c.metric == measure.key]
    changes.sort(key=lambda change: (change.value is None, sign * (change.value or 0)))
    shown, keys = changes[:MOST_SETS], results.setup.key_metrics[:3]
    conclusion = _conclusion(results, changes)
    blocks: list[Block] = [lead(conclusion), Text(_scope(results, reference))]
    before = [results.estimate(key, slice=reference) for key in keys]
    if left_out := len(changes) - len(shown):
        blocks.append(Text(f"These are the worst sets. Another {left_out:,} are in results.json."))

    falls = {(str(c.slice), c.metric) for c in results.contrasts if c.flagged}
    lines = [
        Line(
            group_name(slice),
            n,
            [results.estimate(key, slice=slice) for key in keys],
            ["worse" if (str(slice), key) in falls else "" for key in keys],
        )
        for slice, n in ((reference, before[0].n if before[0] else 0), *((change.slice, change.n) for change in shown))
    ]
    caption = (
        "Bars are likely ranges, and the dashed line is the reference. A cross marks a fall that is beyond chance."
    )
    blocks.append(
        Figures(
            [
                Figure(
                    "Results by test set",
                    dots(results, lines, keys, [each.value if each else None for each in before]),
                    caption,
                    conclusion,
                    wide=True,
                )
            ]
        )
    )
    rivals = [name for name in results.setup.rivals if results.estimate(measure.key, model=name, slice=slices[-1])][:2]
    has_psi = any(results.estimate("psi", slice=change.slice) for change in shown)

    def row(slice: Slice, change: Contrast | None) -> list[str | Cell | Estimate | Contrast | None]:
        others = (results.estimate(measure.key, model=name, slice=slice) for name in rivals)
        return [
            group_name(slice),
            results.estimate(measure.key, slice=slice),
            change,
            verdict_cell(change) if change else Cell("Reference", style="word"),
            *others,
            *([results.estimate("psi", slice=slice)] if has_psi else []),
        ]

    head: Head = ["Test set", measure_cell(results, measure.key), "Change", Cell("The model is", style="word"), *rivals]
    head += [Cell("Move in the scores", "PSI")] if has_psi else []
    rows = [row(reference, None), *(row(change.slice, change) for change in shown)]
    blocks.append(
        table_of(
            results,
            "Each set against the reference",
            head,
            rows,
            "The intervals are not adjusted for the number of sets.",
            "By custom, a PSI under 0.1 is small and over 0.25 is large." if has_psi else "",
        )
    )
    return Section(
        "shift",
        "On other data",
        [
            *blocks,
            *_subjects_scores(results, reference),
            *_worst_groups(results, sign),
            *calibration_by_set(results),
            *_drifts(results),
        ],
    )


def _scope(results: Results, reference: Slice) -> str:
    subject = results.setup.subject
    scored = f"“{subject}”" if subject else f"the reference, “{group_name(reference)}”,"
    text = f"Other sections, but for the release checks, are about {scored} alone."
    if results.setup.reference_was_learned:
        text += " The model learned from the reference, so some fall is to be expected, and none is marked."
    return text


def _subjects_scores(results: Results, reference: Slice) -> Iterator[Block]:
    subject, shares = subject_slice(results), BandShares.find(results)
    if subject and shares and (psi := results.estimate("psi", slice=subject)) and psi.value is not None:
        yield Figures([band_shares(results, shares, psi, group_name(reference), group_name(subject))])


def _conclusion(results: Results, changes: list[Contrast]) -> str:
    falls = len({str(contrast.slice) for contrast in results.contrasts if contrast.flagged and contrast.slice})
    worst, label = changes[0], lower(results.measures[changes[0].metric].label)
    opening = (
        f"The model does worse on {in_words(falls)} of the {in_words(len(changes))} other sets."
        if falls
        else "No other set is shown to be worse."
    )
    if len(changes) == 1:
        opening = "The model does worse on the other set." if falls else "The other set is not shown to be worse."
    if results.setup.reference_was_learned:
        opening = "The reference is rows that the model learned from."
    if not (there := results.estimate(worst.metric, slice=worst.slice)) or worst.value is None:
        return opening
    change, name = show(results, worst), f"“{group_name(worst.slice)}”"
    where = f"the worst, {name}" if len(changes) > 1 else name
    interval = f" ({change.hedged})" if change.interval else ""
    return (
        f"{opening} On {where}, {label} is {quantity(results, there, bare=True)}, a change of {change.value}{interval}."
    )


def _worst_groups(results: Results, sign: int) -> Iterator[Block]:
    assert results.settings.shift
    key, column = results.setup.headline, results.settings.shift.column
    found = [e for slice in results.slicings["worst groups"] if (e := results.estimate(key, slice=slice))]
    if not (found := sorted(found, key=lambda estimate: sign * (estimate.value or 0))[:MOST_SETS]):
        return
    groups = [{name: value for name, value in e.slice.items() if name != column} or e.slice for e in found]
    worst = found[0]
    yield Heading("The worst group")
    yield Text(
        f"It is {group_phrase(groups[0])} in “{worst.slice[column]}”, at {quantity(results, worst)}. Picked as the "
        "worst of several, a group is partly just unlucky."
    )
    rows = (
        [
            e.slice[column],
            Cell(group_phrase(group), style="word wrap"),
            f"{e.n:,}",
            e,
            results.estimate(key, slice=results.slicings["sets"][0] | group),
        ]
        for e, group in zip(found, groups, strict=True)
    )
    head: Head = [
        "Test set",
        Cell("Its worst group", style="word"),
        "Rows",
        measure_cell(results, key),
        "That group in the reference",
    ]
    yield table_of(results, "The worst group in each set", head, rows, style="inline")


def _drifts(results: Results) -> Iterator[Block]:
    if not results.drifts:
        return
    drifts = sorted(results.drifts, key=lambda drift: (not drift.moved, -drift.distance))[:MOST_DRIFTS]
    rows = [
        Row(
            [
                Cell(group_name(d.slice)),
                Cell(d.of, style="word wrap"),
                Cell("Moved" if d.moved else "Not shown", style="word strong" if d.moved else "word absent"),
                Cell(f"{d.distance:.1%}"),
                Cell(d.detail, style="word wrap"),
            ]
        )
        for d in sorted(drifts, key=results.drifts.index)
    ]
    head = [
        Cell("Test set"),
        Cell("What", style="word"),
        Cell("Change", style="word"),
        Cell("Distance"),
        Cell("For instance", style="word"),
    ]
    note = (
        "The distance is the share of rows that would have to change bins to match the reference. Chance alone "
        "makes it more than zero."
    )
    left_out = len(results.drifts) - len(drifts)
    more = f"Another {left_out:,} are in results.json." if left_out else ""
    yield Heading("What moved")
    yield Text(
        "If the truth moved, the cases are a different mix. If only the predictions did, the inputs have changed."
    )
    yield Table("Each set’s distributions against the reference", head, rows, [note, more])
