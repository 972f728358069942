"""Each type's own metrics, and the kinds of mistake."""

from collections.abc import Iterator

from evalsheet.analysis.records import adjusted, difference, estimate
from evalsheet.analysis.study import Study
from evalsheet.results import Difference, Record, Skipped
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.metrics import OF_ONE_TYPE
from evalsheet.tasks.spans.predictions import Taggings
from evalsheet.tasks.spans.series import Outcomes, Tokens
from evalsheet.tasks.spans.tagging import Kind

SpansStudy = Study[SpansCard, Taggings]


def each_type(study: SpansStudy) -> Iterator[Record]:
    """For each metric, one correction covers every type and rival."""
    differences: dict[str, list[Difference]] = {metric.key: [] for metric in OF_ONE_TYPE}
    for code, name in enumerate(study.model.types):
        ours, at = study.model.matched(study.rows, code), {"class": name}
        yield from (estimate(metric, ours, at=at) for metric in OF_ONE_TYPE)
        for rival, tagging in study.models.rivals.items():
            theirs = tagging.matched(study.rows, code)
            for metric in OF_ONE_TYPE:
                yield estimate(metric, theirs, model=rival, at=at)
                differences[metric.key].append(difference(metric, ours, theirs, rival, at=at))
    for found in differences.values():
        yield from adjusted(found, study.card.intervals.level)


def outcomes(study: SpansStudy) -> Iterator[Record]:
    rows, model = study.rows, study.model
    counts = model.counts[rows.index]
    weighted, plain = (each.reshape(len(Kind), -1) for each in (rows.weights @ counts, counts.sum(0)))
    yield Outcomes(
        exact=weighted[Kind.EXACT],
        wrong_type=weighted[Kind.WRONG_TYPE],
        wrong_edges=weighted[Kind.WRONG_EDGES],
        missed=weighted[Kind.MISSED],
        invented=weighted[Kind.INVENTED],
        true=plain[Kind.TRUE],
        predicted=plain[Kind.PREDICTED],
    ).stored()
    tokens, right, outside = (rows.weights @ rows.of(each) for each in (model.tokens, model.right, model.outside))
    yield Tokens(
        count=rows.of(model.tokens).sum(), accuracy=right / (tokens or 1), outside=outside / (tokens or 1)
    ).stored()
    reason = "A name that was in the training text is easier to find, and the file does not show which were."
    yield Skipped(topic="Entities that are new to the model", reason=reason)
