"""The end of page one's verdict: the findings, in a few words."""

from collections.abc import Iterable, Iterator

from evalsheet.results import Results
from evalsheet.wording.phrases import capital, in_words, listing

_SAID_ELSEWHERE = ("subgroup_gap", "no_better_than_baseline", "worse_than_rival", "worse_than_previous")


def what_needs_attention(results: Results, about_groups: Iterable[str]) -> Iterator[str]:
    findings = [finding for finding in results.findings if finding.severity != "note"]
    yield from dict.fromkeys(finding.brief for finding in findings if finding.brief)
    if columns := list({column: 0 for f in findings if f.code == "subgroup_gap" for column in f.slice}):
        yield f"The results are uneven by {listing(columns) if len(columns) < 5 else 'group'}."
    yield from about_groups
    said = {*_SAID_ELSEWHERE, *(finding.code for finding in findings if finding.brief)}
    if left := sum(finding.code not in said for finding in findings):
        other = "other " if left < len(findings) else ""
        yield f"{capital(in_words(left))} {other}{'thing needs' if left == 1 else 'things need'} attention."
