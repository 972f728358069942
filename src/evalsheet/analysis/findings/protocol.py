"""Findings about how the evaluation was set up."""

from collections.abc import Iterator
from typing import NamedTuple

from evalsheet.results import Finding, Results, Severity, cite, cite_setup
from evalsheet.wording.dependence import why_dependent
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import plain, quantity


class _Consequence(NamedTuple):
    code: str
    severity: Severity
    effect: str
    advice: str


_TOO_GOOD = "So the results are likely to be too good."
_UNFAIR = {
    "held_out": "The test was not a fair one: the model had already seen some of these cases.",
    "later": "The test was not a fair one: the model learned from cases that came after these.",
    "clusters_apart": "The model learned from cases that are closely related to these.",
    "validation_apart": "The model was tuned on cases that it had learned from.",
    "preprocessing": "These cases helped to prepare the model’s inputs.",
    "settings": "The model was tuned on the very cases that test it.",
    "threshold": "Its cut-off was chosen on the very cases that test it.",
}
"""For page one, in place of the check's own detail."""
_CONSEQUENCES = {
    "held_out": _Consequence(
        "split_leak", "critical", _TOO_GOOD, "Split by id, so that each case is in one part only, and train again."
    ),
    "clusters_apart": _Consequence(
        "split_leak", "warning", "So the results do not show how the model does on new ones.",
        "If the model will meet new clusters, split by cluster and train again.",
    ),
    "validation_apart": _Consequence(
        "split_leak", "warning", "So whatever was tuned on them may suit new cases badly.",
        "Keep the validation rows out of training, or say `refit: true`.",
    ),
    "preprocessing": _Consequence(
        "split_leak", "warning", _TOO_GOOD, "Fit scaling, filling and feature selection on the training rows alone."
    ),
    "later": _Consequence(
        "test_before_train", "critical", _TOO_GOOD, "Train on earlier rows only, and test on later ones."
    ),
    "settings": _Consequence("tuned_on_test", "warning", _TOO_GOOD, "Score fresh rows that had no part in it."),
    "threshold": _Consequence(
        "tuned_on_test", "warning", "So the results at that threshold are likely to be too good.",
        "Choose it on validation rows, or score fresh ones.",
    ),
    "same_measure": _Consequence(
        "other_units", "warning", "So that comparison may mean nothing.", "Put every model in the units of the truth."
    ),
    "same_setup": _Consequence(
        "other_setup", "warning", "So a gap between the models may come from that, and not from them.",
        "Run every model with the same settings.",
    ),
    "log_agrees": _Consequence(
        "log_disagrees", "warning", "So either samples are missing or altered, or the tool scored them another way.",
        "Find out which before you quote either figure.",
    ),
    "log_complete": _Consequence(
        "log_incomplete", "warning", "So the scores may not match those of a whole run.",
        "Run every item to the end before you set these scores beside published ones.",
    ),
}  # fmt: skip
_IF_FOUND_FROM = {
    "ids": "If the repeats are a mistake, remove them.",
    "dates": "Declare it as `time`, or say `time: none` if the rows are known to be independent.",
    "copies": "If a join made the copies, remove them. If they are separate cases, give each row a `count` of 1.",
    "people": "Declare it as `cluster`, which also checks that no one is on both sides of a split.",
    "runs": "Add an `id` column, so that each case can be followed from run to run.",
}


def failed_checks(results: Results) -> Iterator[Finding]:
    for key, (code, severity, effect, advice) in _CONSEQUENCES.items():
        if (check := results.check(key)) and check.holds is False:
            message = f"{check.detail} {effect}"
            yield Finding(
                code=code,
                severity=severity,
                message=message,
                advice=advice,
                evidence="protocol",
                records=cite(check),
                brief=f"{_UNFAIR[key]} So it is likely to do worse in use than here." if key in _UNFAIR else "",
            )


def overfit(results: Results) -> Iterator[Finding]:
    for contrast in results.contrasts:
        test, training = results.estimate(contrast.metric), results.estimate(contrast.metric, slice=contrast.reference)
        if contrast.flagged and not contrast.slice and test and training:
            yield Finding(
                code="overfit",
                severity="warning",
                message=f"The model does much better on the rows it learned from. {plain(results, contrast.metric)}: "
                f"{quantity(results, training, bare=True)} in training, and "
                f"{quantity(results, test, bare=True)} in the test.",
                advice="Quote only the test figures. Try a simpler model or more data, and check that the two parts "
                "come from the same source.",
                evidence="parts",
                records=cite(contrast, training, test),
                brief="It does much better on the cases that it learned from, perhaps because it memorised them. It "
                "may slip further as the cases in use change.",
            )


def dependent_rows(results: Results) -> Iterator[Finding]:
    for dependent in results.setup.dependence:
        is_expected = dependent.source == "ids" and results.setup.expects_repeated_ids
        if dependent.source != "card" and not is_expected:
            yield Finding(
                code="dependent_rows",
                severity="note",
                message=f"{why_dependent(dependent)} The likely ranges were widened to allow for that.",
                advice=_IF_FOUND_FROM[dependent.source],
                evidence="dependence",
                records=cite_setup("dependence"),
                brief="Some of the cases are related, so they show less than their number suggests. The likely ranges "
                "allow for that.",
            )


def rows_dropped(results: Results) -> Iterator[Finding]:
    if dropped := results.setup.dropped:
        setup = results.setup
        total = dropped + setup.n + setup.shifted + setup.ignored + sum(setup.parts.values())
        yield Finding(
            code="rows_dropped",
            severity="warning",
            message=f"{count(dropped, 'row')} of {total:,} had a blank and "
            f"{'was' if dropped == 1 else 'were'} left out.",
            advice="Find out why. If the hard cases are the blank ones, the results are too good.",
            evidence="methods",
            records=cite_setup("dropped"),
            brief=f"The test leaves out {dropped:,} of {total:,} cases, for a blank. If those are the hard ones, these "
            "figures are too good.",
        )
