"""The section on the items and their tries."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Figure, Figures, Heading, Section, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.figures.canvas import finish
from evalsheet.report.sections import Sections
from evalsheet.results import Results
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.charts import pass_at_k_curve, score_histogram
from evalsheet.tasks.scores.series import ItemScores, PassAtK
from evalsheet.tasks.scores.suite.sections import benchmarks
from evalsheet.wording.numbers import count, setting
from evalsheet.wording.phrases import quantity, stated

MOST_RIVALS = 3


def items(results: Results[ScoresCard]) -> Section | None:
    if not (spread := ItemScores.find(results)):
        return _tries_of_a_suite(results)
    if not spread.has_tries and results.measures["mean_score"].unit == "share" and not spread.in_between:
        # One pass or fail to an item has no spread but what the mean says.
        return None
    mean = stated(results, "mean_score")
    blocks: list[Block] = [lead(mean)]
    caption = "Each bar is the share of items with that score."
    if any(spread.span):
        caption += " A wide bar joins scores that few items have."
    if spread.has_tries:
        caption += " Those between the ends go well on some tries and badly on others."
        text = (
            f"The rows are samples of {count(spread.items, 'item')}. Samples of one item are not independent, so the "
            "intervals treat each item as one unit."
        )
        blocks.append(Text(text))
    blocks.append(Figures([Figure("The spread of scores", finish(score_histogram(spread)), caption, mean, wide=True)]))
    if tries := PassAtK.find(results):
        blocks += [Heading("With several tries"), *_pass_at_k(results, tries.k, of_faults=spread.faults)]
    return Section("items", "Item by item", blocks)


def _tries_of_a_suite(results: Results[ScoresCard]) -> Section | None:
    if not (tries := PassAtK.find(results)):
        return None
    of_faults = results.measures["mean_score"].better == "lower"
    return Section("items", "With several tries", list(_pass_at_k(results, tries.k, of_faults=of_faults)))


def _pass_at_k(results: Results[ScoresCard], ks: list[float], *, of_faults: bool) -> Iterator[Block]:
    models = ["model", *list(results.setup.rivals)[:MOST_RIVALS], "baseline"]
    found = {model: [results.estimate("pass_at_k", model=model, at={"k": k}) for k in ks] for model in models}
    found = {model: estimates for model, estimates in found.items() if any(estimates)}
    name, does, done = ("any@k", "is marked on", "marked") if of_faults else ("pass@k", "solves", "solved")
    text = ""
    if defined := [(k, each) for k, each in zip(ks, found["model"], strict=True) if each and each.value is not None]:
        k, best = defined[-1]
        text = f"Given {setting(k)} {'try' if k == 1 else 'tries'}, it {does} {quantity(results, best)} of the items."
    yield Text(text if of_faults else f"{text} That helps only where a right answer can be recognised, as by a test.")
    head: Head = ["Tries", *({"model": "Model", "baseline": "Baseline"}.get(model, model) for model in found)]
    rows = ([setting(k), *line] for k, *line in zip(ks, *found.values(), strict=True))
    yield table_of(results, f"{name}: the share of items {done} in k tries", head, rows, style="inline")
    if len(ks) > 1:
        svg, alt = finish(pass_at_k_curve(ks, found, f"Items {done}")), text or f"{name} is undefined."
        yield Figures([Figure(f"{name} against k", svg, "The band is the likely range.", alt, wide=True)])


SECTIONS: Sections = {"benchmarks": benchmarks, "items": items}
