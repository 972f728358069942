"""The model card, in the nine parts of Mitchell et al. (2019). Seven are its owners' words, and two are measured."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from evalsheet.report.blocks import Facts, Section, Text
from evalsheet.report.sections.subgroups import groups_conclusion
from evalsheet.results import Results
from evalsheet.wording.markup import as_markdown
from evalsheet.wording.phrases import capital, listing, lower

DATASHEET = ("motivation", "composition", "collection", "preprocessing", "uses", "distribution", "maintenance")
_LABELS = {
    "intended": "What it is for",
    "users": "Who it is for",
    "changes": "Changes in this version",
    "factors": "What affects it",
}
_PLAIN_TEXT = ("version", "date", "owner", "name", "period")
LONGEST_RUN_IN = 120
_SELF_EVIDENT = ("What affects it", "Headline", "Groups")
_OPENS_BLOCK = re.compile(r"\s|[-*+] |\d+[.)] |[#>|]|```|~~~|.*\n[-=|: ]+(\n|$)")
Entries = list[tuple[str, str]]


class CardPart(NamedTuple):
    title: str
    entries: Entries
    """Those that are filled, as Markdown. There may be none."""
    holds_results: bool = False
    """A document with no other place for the results puts them here."""


def card_parts(results: Results) -> list[CardPart]:
    card = results.settings
    risks = [
        (f"Risk {number}", f"{risk.risk}\n\n**Mitigation:** {risk.mitigation or 'none is stated.'}")
        for number, risk in enumerate(card.risks, 1)
    ]
    groups = [("Groups", as_markdown(groups_conclusion(results)))] if results.gaps else []
    caveats = [("limitations", card.limitations), ("recommendations", card.recommendations)]
    return [
        CardPart("Model details", _filled(card.model)),
        CardPart("Intended use", _filled(card.use)),
        CardPart("Factors", _filled([("factors", card.factors)])),
        CardPart("Metrics", [("Headline", as_markdown(results.summary.measure))]),
        CardPart("Evaluation data", _filled(card.data.evaluation)),
        CardPart("Training data", _filled(card.data.training)),
        CardPart("Quantitative analyses", groups, holds_results=True),
        CardPart("Ethical considerations", _filled([("ethics", card.ethics)]) + risks),
        CardPart("Caveats and recommendations", _filled(caveats)),
    ]


def undocumented(results: Results) -> Entries:
    """The blank parts, and the blank headings of any datasheet that was begun."""
    blank = [lower(part.title) for part in card_parts(results) if not part.entries]
    items = [("Model card", f"{capital('; '.join(blank))}.")] if blank else []
    data = results.settings.data
    for role, datasheet in (("evaluation", data.evaluation), ("training", data.training)):
        missing = [key for key, text in datasheet if key in DATASHEET and not text]
        if missing and _filled(datasheet):
            items.append((f"Datasheet of the {role} data", f"{capital(listing(missing))}."))
    return items


def model_card(results: Results) -> Section:
    source = "The metrics and the analyses were measured here. The rest is as the card’s authors wrote it, unchecked."
    parts = [(part.title, _as_prose(part.entries)) for part in card_parts(results) if part.entries]
    if blank := undocumented(results):
        parts.append(("Undocumented", _labelled(blank)))
    return Section("card", "Model card", [Text(source), Facts(parts, "prose")])


def _as_prose(entries: Entries) -> str:
    """A lone entry whose label only repeats its part's title needs none."""
    return entries[0][1] if len(entries) == 1 and entries[0][0] in _SELF_EVIDENT else _labelled(entries)


def _labelled(entries: Entries) -> str:
    """Short entries run on in one paragraph. A list, or any other block, starts below its label."""
    prose = ""
    for label, text in entries:
        opens_block = bool(_OPENS_BLOCK.match(text))
        prose += f"**{label}:**\n\n{text}" if opens_block else f"**{label}:** {text}"
        prose += "\n\n" if opens_block or "\n" in text.strip() or len(text) > LONGEST_RUN_IN else "\u2003 "
    return prose.strip()


def _filled(entries: Iterable[tuple[str, str | None]]) -> Entries:
    return [
        (_LABELS.get(key, capital(key.replace("_", " "))), as_markdown(text) if key in _PLAIN_TEXT else text)
        for key, text in entries
        if text
    ]
