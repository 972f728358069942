"""What the pooled score hides about single types."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.series import Outcomes
from evalsheet.wording.classes import FEWEST_ROWS
from evalsheet.wording.names import named
from evalsheet.wording.phrases import listing
from evalsheet.wording.rivals import MOST_NAMED


def _some(names: list[str]) -> str:
    others = [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED)
    return listing([*(f"“{named(name)}”" for name in names[:MOST_NAMED]), *others])


def unmatched_types(results: Results[SpansCard]) -> Iterator[Finding]:
    outcomes = Outcomes.of(results)
    sizes = list(zip(results.setup.classes, outcomes.true, outcomes.predicted, strict=True))
    sentences = []
    if unmarked := [name for name, true, predicted in sizes if true >= FEWEST_ROWS and not predicted]:
        sentences.append(f"The model never marks {_some(unmarked)}, so it misses every one.")
    if unknown := [name for name, true, predicted in sizes if predicted >= FEWEST_ROWS and not true]:
        sentences.append(f"The truth never has {_some(unknown)}, so every such mark counts as wrong.")
    if sentences:
        yield Finding(
            code="unmatched_types",
            severity="warning",
            message=" ".join(sentences),
            advice="Check that the model and the truth have the same types, under the same names.",
            evidence="types",
            records=cite(outcomes),
        )


def worse_on_a_type(results: Results[SpansCard]) -> Iterator[Finding]:
    for rival in results.setup.rivals:
        gaps = (results.difference("f1", against=rival, at={"class": name}) for name in results.setup.classes)
        if behind := [gap for gap in gaps if gap and gap.verdict == "worse"]:
            yield Finding(
                code="worse_than_rival",
                severity="warning",
                message=f"The model does worse than “{rival}” on {_some([str(gap.at['class']) for gap in behind])}.",
                advice="Check whether those types matter more to the use than the overall score does.",
                evidence="types",
                records=cite(*behind),
                brief=f"It falls behind “{rival}” on {_some([str(gap.at['class']) for gap in behind])}.",
            )
