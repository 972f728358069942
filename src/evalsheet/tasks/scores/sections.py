"""The items and their tries."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Block, Figure, Figures, Heading, Section, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.figures.canvas import ACCENT, TINT, chart, column, ends, finish, ticks
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.report.sections import Sections
from evalsheet.results import Results
from evalsheet.wording.numbers import count, setting
from evalsheet.wording.phrases import quantity, stated

MOST_RIVALS = 3


def items(results: Results) -> Section | None:
    if not (spread := results.series.get("item_scores")):
        return None
    scores, is_repeated = column(spread, "score"), spread.facts["most_samples"] > 1
    if not is_repeated and results.measures["mean_score"].unit == "share":
        # One pass or fail to an item has no spread but what the mean says.
        return None
    spans = column(spread, "span") if "span" in spread.columns else np.zeros(len(scores))
    axes = chart("An item’s mean score" if is_repeated else "Score", "Share of items", wide=True, height=1.9)
    axes.bar(
        scores,
        column(spread, "share"),
        spans + 0.8 * (np.diff(scores) - (spans[1:] + spans[:-1]) / 2).min(initial=np.ptp(scores) / 4 or 1),
        color=TINT,
        edgecolor=ACCENT,
        linewidth=0.6,
    )
    ticks(axes.yaxis, percent=True, most=4)
    ticks(axes.xaxis, most=10)
    if len(scores) <= 3 and not spans.any():
        axes.set_xticks(scores)
    caption = "Each bar is the share of items with that score."
    if spans.any():
        caption += " A wide bar joins scores that few items have."
    blocks: list[Block] = [lead(stated(results, "mean_score"))]
    if is_repeated:
        caption += " Those between the ends go well on some tries and badly on others."
        blocks.append(
            Text(
                f"The rows are samples of {count(spread.facts['items'], 'item')}. Samples of one item are not "
                "independent, so the intervals treat each item as one unit."
            )
        )
    blocks.append(
        Figures([Figure("The spread of scores", finish(axes), caption, stated(results, "mean_score"), wide=True)])
    )
    return Section("items", "Item by item", [*blocks, *_pass_at_k(results)])


def _pass_at_k(results: Results) -> Iterator[Block]:
    if not (series := results.series.get("pass_at_k")):
        return
    ks = series.numbers("k")
    models = ["model", *list(results.setup.rivals)[:MOST_RIVALS], "baseline"]
    found = {model: [results.estimate("pass_at_k", model=model, at={"k": k}) for k in ks] for model in models}
    found = {model: estimates for model, estimates in found.items() if any(estimates)}
    best = next((e for e in reversed(found["model"]) if e and e.value is not None), None)
    is_a_fault = results.series["item_scores"].facts.get("faults")
    name, does, done = ("any@k", "is marked on", "marked") if is_a_fault else ("pass@k", "solves", "solved")
    text = (
        f"Given {setting(float(best.at['k']))} {'try' if best.at['k'] == 1 else 'tries'}, it {does} "
        f"{quantity(results, best)} of the items."
        if best
        else ""
    )
    yield Heading("With several tries")
    yield Text(text if is_a_fault else f"{text} That helps only where a right answer can be recognised, as by a test.")
    head: Head = ["Tries", *({"model": "Model", "baseline": "Baseline"}.get(model, model) for model in found)]
    rows = ([setting(k), *line] for k, *line in zip(ks, *found.values(), strict=True))
    yield table_of(results, f"{name}: the share of items {done} in k tries", head, rows, style="inline")
    if len(ks) > 1:
        axes = chart("Tries", f"Items {done}", wide=True, height=2)
        with_band(axes, ks, found.pop("model"))
        other_lines(axes, ks, {model: [ends(e)[1] for e in estimates] for model, estimates in found.items()})
        axes.set(ylim=(0, 1), xscale="log", xticks=ks)
        axes.xaxis.set_major_formatter(lambda value, _: setting(value))
        axes.minorticks_off()
        ticks(axes.yaxis, percent=True)
        yield Figures(
            [
                Figure(
                    f"{name} against k",
                    finish(axes),
                    "The band is the likely range.",
                    text or f"{name} is undefined.",
                    wide=True,
                )
            ]
        )


SECTIONS: Sections = {"items": items}
