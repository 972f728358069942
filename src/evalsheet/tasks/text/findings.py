"""Findings about texts: those that make a score say less about the model than it seems to."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.text.card import TextCard
from evalsheet.tasks.text.series import Reading
from evalsheet.wording.phrases import lower, quantity

MATERIAL = 0.01
"""One in a hundred words or outputs."""
PART_OF_THE_ERRORS = 0.2


def unrelated_outputs(results: Results[TextCard]) -> Iterator[Finding]:
    reading = Reading.of(results)
    for name in reading.labels:
        whose = {"model": "The outputs", "baseline": "The baseline’s outputs"}.get(name, f"The outputs of “{name}”")
        yield Finding(
            code="unrelated_outputs",
            severity="critical" if name == "model" else "warning",
            message=f"{whose} are no more like their own references than like those of other rows.",
            advice="Check that the rows were joined in the same order, and that both columns are in one language.",
            evidence="texts",
            records=cite(reading),
            brief=f"{whose} seem to have nothing to do with the references, so no figure here can be trusted.",
        )


def formatting(results: Results[TextCard]) -> Iterator[Finding]:
    """Where much of what counts as wrong is only written differently."""
    is_answer = results.settings.kind == "answer"
    usual = "exact_match" if is_answer else "wer" if Reading.of(results).has_words else "cer"
    key = "lenient_match" if is_answer else "lenient_error_rate"
    for name in ("model", *results.setup.rivals) if results.setup.headline != key else ():
        strict, lenient = results.estimate(usual, model=name), results.estimate(key, model=name)
        if not (strict and lenient) or strict.value is None or lenient.value is None:
            continue
        errors, left = (1 - strict.value, 1 - lenient.value) if is_answer else (strict.value, lenient.value)
        if errors - left >= max(MATERIAL, PART_OF_THE_ERRORS * errors):
            whose = "the model’s errors" if name == "model" else f"the errors of “{name}”"
            claim = f"{'Most' if left < errors / 2 else 'Many'} of {whose} are only in how the text is written"
            yield Finding(
                code="formatting",
                severity="warning",
                message=f"{claim}, such as capitals and punctuation. Ignoring that, "
                f"{lower(results.measures[usual].label)} goes from {quantity(results, strict, bare=True)} to "
                f"{quantity(results, lenient, bare=True)}.",
                advice=f"If that does not matter in use, say what to ignore under `normalise`, or `headline: {key}`.",
                evidence="texts",
                records=cite(strict, lenient),
                brief=f"{claim}, such as capitals and punctuation, so the score may be too harsh.",
            )


def empty_outputs(results: Results[TextCard]) -> Iterator[Finding]:
    for name in ("model", *results.setup.rivals):
        if (empty := results.estimate("empty_rate", model=name)) and (empty.value or 0) >= MATERIAL:
            yield Finding(
                code="empty_outputs",
                severity="warning",
                message=f"{'The model' if name == 'model' else f'“{name}”'} wrote nothing for "
                f"{quantity(results, empty, bare=True)} of the {results.setup.cases}, which count as wholly wrong.",
                advice="Find out whether the model or the run failed there. pandas also reads “None” and “NA” as "
                "blank, unless it is given `keep_default_na=False`.",
                evidence="measures" if name == "model" else "comparison",
                records=cite(empty),
            )
