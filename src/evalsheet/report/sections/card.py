"""The model card, in the nine parts of Mitchell et al. (2019). Seven are its owners' words, and two are measured."""

from typing import Any

from evalsheet.report.blocks import Block, Facts, Heading, Section, Text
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
Entries = list[tuple[str, str]]


def card_parts(results: Results) -> dict[str, Entries]:
    """Each part with its filled entries as Markdown, of which there may be none."""
    card = results.card
    risks = [
        (f"Risk {number}", f"{risk['risk']}\n\n**Mitigation:** {risk['mitigation'] or 'none is stated.'}")
        for number, risk in enumerate(card["risks"], 1)
    ]
    return {
        "Model details": _filled(card["model"]),
        "Intended use": _filled(card["use"]),
        "Factors": _filled({"factors": card["factors"]}),
        "Metrics": [("Headline", as_markdown(results.summary.measure))],
        "Evaluation data": _filled(card["data"]["evaluation"]),
        "Training data": _filled(card["data"]["training"]),
        "Quantitative analyses": [("Groups", as_markdown(groups_conclusion(results)))] if results.gaps else [],
        "Ethical considerations": _filled({"ethics": card["ethics"]}) + risks,
        "Caveats and recommendations": _filled({key: card[key] for key in ("limitations", "recommendations")}),
    }


def undocumented(results: Results) -> Entries:
    """The blank parts, and the blank headings of any datasheet that was begun."""
    parts = card_parts(results)
    blank = [lower(part) for part, entries in parts.items() if not entries]
    items = [("Model card", f"{capital('; '.join(blank))}.")] if blank else []
    for role in ("evaluation", "training"):
        missing = [key for key in DATASHEET if not results.card["data"][role][key]]
        if missing and parts[part := f"{capital(role)} data"]:
            items.append((f"Datasheet of the {lower(part)}", f"{capital(listing(missing))}."))
    return items


def model_card(results: Results) -> Section:
    source = (
        "The metrics and the analyses were measured for this report. The rest is as the card’s authors wrote it, "
        "unchecked."
    )
    blocks: list[Block] = [Text(source)]
    for heading, entries in card_parts(results).items():
        blocks += [Heading(heading), Facts(entries, "prose")] if entries else []
    if items := undocumented(results):
        blocks += [Heading("What is undocumented"), Facts(items)]
    return Section("card", "Model card", blocks)


def _filled(entries: dict[str, Any]) -> Entries:
    return [
        (_LABELS.get(key, capital(key.replace("_", " "))), as_markdown(text) if key in _PLAIN_TEXT else text)
        for key, text in entries.items()
        if text
    ]
