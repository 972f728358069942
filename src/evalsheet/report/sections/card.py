"""What the model's owners say about it, in their own words."""

from typing import Any

from evalsheet.report.blocks import Block, Facts, Heading, Section, Text
from evalsheet.results import Results
from evalsheet.wording.phrases import capital

_LABELS = {"intended": "Intended use", "users": "Intended users", "changes": "Changes in this version"}


def card_parts(results: Results) -> dict[str, list[tuple[str, str]]]:
    """Each heading of the card with its filled entries, of which there may be none."""
    card = results.card
    risks = [
        (f"Risk {number}", f"{risk['risk']}\n\n**Mitigation:** {risk['mitigation'] or 'none is stated.'}")
        for number, risk in enumerate(card["risks"], 1)
    ]
    approvals = [
        (item["role"] or "Approved by", ", ".join(filter(None, [item["name"], item["date"]])))
        for item in card["approvals"]
    ]
    return {
        "The model": _filled(card["model"]),
        "Use": _filled(card["use"]) + _filled({"factors": card["factors"]}),
        "Training data": _filled(card["data"]["training"]),
        "Evaluation data": _filled(card["data"]["evaluation"]),
        "Risks and limitations": risks
        + _filled({key: card[key] for key in ("ethics", "limitations", "recommendations")}),
        "Approvals": approvals,
    }


def model_card(results: Results) -> Section | None:
    blocks: list[Block] = []
    for heading, entries in card_parts(results).items():
        blocks += [Heading(heading), Facts(entries, "prose")] if entries else []
    if not blocks:
        return None
    source = Text("This section is the model card as its authors wrote it. Nothing in it has been checked.")
    return Section("card", "Model card", [source, *blocks])


def _filled(entries: dict[str, Any]) -> list[tuple[str, str]]:
    return [(_LABELS.get(key, capital(key.replace("_", " "))), text) for key, text in entries.items() if text]
