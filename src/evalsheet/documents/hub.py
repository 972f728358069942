"""A README for the Hugging Face Hub: the model card, under a model-index block with its results."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from markdown_it import MarkdownIt

from evalsheet.documents.markdown import summary_blocks
from evalsheet.documents.yaml import to_yaml
from evalsheet.report.sections.card import card_parts, undocumented
from evalsheet.results import Results
from evalsheet.tasks import find_task
from evalsheet.wording.markup import LINK_SCHEMES, as_markdown
from evalsheet.wording.phrases import title_of

# The Hub refuses a card whose licence is not in its own list.
_LICENCES = (
    "mit", "apache-2.0", "bsd-2-clause", "bsd-3-clause", "gpl-2.0", "gpl-3.0", "lgpl-3.0", "agpl-3.0", "mpl-2.0",
    "cc0-1.0", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", "cc-by-nc-sa-4.0", "openrail", "unlicense",
)  # fmt: skip
_DATASET_ID = re.compile(r"([\w-]+/)?[\w.-]+", re.ASCII)
_CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.S)
_HTML_OR_IMAGE = re.compile(r"(\\*)(<|!(?=\[)|\](?=[(:]\s*+(?!https?://|mailto:)))")


def render_hub_card(results: Results) -> str:
    blocks = [f"---\n{to_yaml(_metadata(results))}---", f"# {as_markdown(title_of(results))}"]
    for part in card_parts(results):
        lines = [f"**{label}**\n\n{_as_prose(text)}" for label, text in part.entries]
        if part.holds_results:
            lines = [*summary_blocks(results), *lines]
        blocks += [f"## {part.title}", *lines] if lines else []
    if items := undocumented(results):
        blocks += ["## What is undocumented", "\n".join(f"- **{label}.** {text}" for label, text in items)]
    return "\n\n".join(blocks) + "\n"


def _metadata(results: Results) -> dict[str, Any]:
    card = results.settings
    file = next(item.name for item in results.provenance.inputs if item.role == "predictions")
    name = card.data.evaluation.name or file
    whole = _result(results, results.setup.metrics, name, card.hub.dataset)
    parts = [_result(results.benchmarks[each.name], each.measures, each.name, None) for each in results.suite]
    if len(parts) == 1:
        found = [whole if card.data.evaluation.name or card.hub.dataset else parts[0]]
    else:
        found = [whole, *parts] if whole["metrics"] or not parts else parts
    licence = (card.model.license or "").strip().lower().replace(" ", "-")
    return ({"license": licence} if licence in _LICENCES else {}) | {
        "model-index": [{"name": card.name, "results": found}]
    }


def _result(results: Results, metrics: Iterable[str], dataset: str, dataset_id: str | None) -> dict[str, Any]:
    card, measures, keys = results.settings, results.measures, dict.fromkeys([results.setup.headline, *metrics])
    values = {key: value for key in keys if (value := results.value(key)) is not None and measures[key].unit != "count"}
    return {
        "task": {"type": card.hub_task or find_task(card.task).hub_type},
        "dataset": {"name": dataset, "type": _dataset_id(dataset_id, dataset)},
        "metrics": [{"type": key, "name": measures[key].label, "value": value} for key, value in values.items()],
    }


def _dataset_id(given: str | None, name: str) -> str:
    """The Hub refuses the whole card for an id with any other character than it allows."""
    if given and _DATASET_ID.fullmatch(given):
        return given
    letters = unicodedata.normalize("NFKD", (given or name).casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall(r"\w+", unaccented, re.ASCII)) or "unnamed"


def _as_prose(markdown: str) -> str:
    """Raw HTML, images and odd links stay text, as they do in the report. Code is text already."""

    def escaped(text: str) -> str:
        # After an odd number of backslashes it is escaped already.
        return _HTML_OR_IMAGE.sub(lambda found: found[0] if len(found[1]) % 2 else f"{found[1]}\\{found[2]}", text)

    around_code = "".join(part if i % 2 else escaped(part) for i, part in enumerate(_CODE.split(markdown)))
    return next((text for text in (around_code, escaped(markdown)) if _is_contained(text)), as_markdown(markdown))


def _is_contained(markdown: str) -> bool:
    """Whether it holds no markup of those kinds, and leaves no block open over what follows."""
    blocks = MarkdownIt().parse(f"{markdown}\n\n---")
    tokens = [token for block in blocks for token in (block, *(block.children or []))]
    links = [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]
    has_markup = any(token.type in ("html_block", "html_inline", "image") for token in tokens)
    return blocks[-1].type == "hr" and not has_markup and all(link.startswith(LINK_SCHEMES) for link in links)
