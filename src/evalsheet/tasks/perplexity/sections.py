"""The section on how the fit varies between documents."""

from collections.abc import Iterator

import numpy as np

from evalsheet.report.blocks import Figure, Figures, Section, Text, lead
from evalsheet.report.figures.canvas import finish
from evalsheet.report.figures.curves import quantile_chart
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.series import ByDocument
from evalsheet.tasks.perplexity.summary import FIT_NOT_USE, worse_than_guessing
from evalsheet.wording.numbers import number, percent
from evalsheet.wording.phrases import lower, stated

FEWEST_POINTS = 3
_HOW_TO_READ = (
    f"{FIT_NOT_USE} A model can predict text well and still answer badly. The figure pools every token, so it is "
    "not the mean of the documents’ own, and its range treats each document as one unit. Perplexity is per token, "
    "so models with different tokenizers can be compared only by bits per byte."
)


def documents(results: Results[PerplexityCard]) -> Section:
    own, overall = ByDocument.of(results), stated(results, "perplexity")
    if len(own.value) < FEWEST_POINTS:
        return Section("documents", "Document by document", [lead(overall), Text(FIT_NOT_USE)])
    label, spread = results.measures[own.metric].label, ""
    low, high = np.interp([0.1, 0.9], own.share, own.value)
    if np.isfinite([low, high]).all():
        spread = f"For most documents, {lower(label)} is between {number(low, 2)} and {number(high, 2)}."
    others = {name: ByDocument.of(results, name).value for name in results.setup.rivals}
    axes = quantile_chart("Share of the documents, the best predicted first", label, own.share, own.value, others)
    caption = (
        "Lower is better. Each line has its own order of documents. So that no single one shows, the lines leave out "
        f"the best {percent(own.share[0])} and the worst {percent(1 - own.share[-1])}."
    )
    figure = Figure(f"{label} across the documents", finish(axes), caption, spread or label, wide=True)
    return Section("documents", "Document by document", [lead(overall, spread), Text(_HOW_TO_READ), Figures([figure])])


def _rival_notes(results: Results[PerplexityCard], rivals: list[str]) -> Iterator[str]:
    if any(not results.estimate("perplexity", model=name) for name in rivals):
        yield "A rival with another tokenizer is compared by bits per byte only, as its perplexity is for other tokens."
    yield from worse_than_guessing(results, rivals)


SECTIONS: Sections = {"documents": documents}
ADDITIONS = Additions(rival_notes=_rival_notes)
