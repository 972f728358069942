"""The end of page one's verdict: the findings, in a few words."""

from collections.abc import Iterator

from evalsheet.results import Results
from evalsheet.wording.baseline import at_its_threshold
from evalsheet.wording.groups import flagged_unevenly, how_often_flagged
from evalsheet.wording.phrases import capital, in_words, listing

_SAID_ELSEWHERE = ("subgroup_gap", "no_better_than_baseline", "worse_than_rival", "worse_than_previous")


def what_needs_attention(results: Results) -> Iterator[str]:
    findings = [finding for finding in results.findings if finding.severity != "note"]
    yield from dict.fromkeys(finding.brief for finding in findings if finding.brief)
    if columns := list({column: 0 for f in findings if f.code == "subgroup_gap" for column in f.slice}):
        yield f"The results are uneven by {listing(columns) if len(columns) < 5 else 'group'}."
    for gap in flagged_unevenly(results)[:1]:
        subject = f"{at_its_threshold(results)}, it" if results.setup.default_threshold else "It"
        yield f"{subject} {how_often_flagged(results, gap)}."
    if left := sum(not finding.brief and finding.code not in _SAID_ELSEWHERE for finding in findings):
        other = "other " if left < len(findings) else ""
        yield f"{capital(in_words(left))} {other}{'thing needs' if left == 1 else 'things need'} attention."
