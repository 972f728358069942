"""The documents."""

import numpy as np

from evalsheet.report.blocks import Figure, Figures, Section, Text, lead
from evalsheet.report.figures.canvas import column, finish
from evalsheet.report.figures.curves import quantile_chart
from evalsheet.report.sections import Sections
from evalsheet.results import Results
from evalsheet.tasks.perplexity.summary import FIT_NOT_USE
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import lower, stated


def documents(results: Results) -> Section | None:
    if not (own := results.series.get("by_document")):
        return None
    label, values = results.measures[own.labels[0]].label, column(own, "value")
    if len(values) < 3:
        return Section("documents", "Document by document", [lead(stated(results, "perplexity")), Text(FIT_NOT_USE)])
    others = {
        name: column(s, "value") for name in results.setup.rivals if (s := results.series_of("by_document", name))
    }
    axes = quantile_chart(
        "Share of the documents, the best predicted first", label, column(own, "share"), values, others
    )
    low, high = np.interp([0.1, 0.9], column(own, "share"), values)
    spread = (
        f"For most documents, {lower(label)} is between {number(low, 2)} and {number(high, 2)}."
        if np.isfinite([low, high]).all()
        else ""
    )
    text = (
        f"{FIT_NOT_USE} A model can predict text well and still answer badly. The figure pools every token, so it is "
        "not the mean of the documents’ own, and its range treats each document as one unit. Perplexity is per token, "
        "so models with different tokenizers can be compared only by bits per byte."
    )
    figure = Figure(
        f"{label} across the documents",
        finish(axes),
        "Lower is better. Each line has its own order of documents.",
        spread or label,
        wide=True,
    )
    return Section(
        "documents",
        "Document by document",
        [lead(stated(results, "perplexity"), spread), Text(text), Figures([figure])],
    )


SECTIONS: Sections = {"documents": documents}
