"""What is counted, given the card and the script that the references are written in."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.tasks.text.card import Kind, Step, TextCard, Tokenizer

_UNSPACED = r"\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
"""With Han, the scripts that put no spaces between words."""
SOME, MOST = 0.05, 0.8
"""Shares of the references."""


class Plan(NamedTuple):
    kind: Kind
    steps: list[Step]
    lenient_steps: list[Step]
    """Those behind the lenient measure. None where it would only repeat the strict one."""
    has_words: bool
    """Whether spaces part the words."""
    tokenizer: Tokenizer | None
    """None where there is no BLEU."""


def make_plan(card: TextCard, references: list[str]) -> Plan:
    unspaced, not_chinese = _unspaced_shares(references)
    wants_words = card.headline is not None and card.headline.metric.lower() == "wer"
    has_words = "spaces" not in card.normalise and (unspaced < SOME or wants_words)
    formatting: list[Step] = ["unicode", "case", "punctuation"]
    formatting += ["numbers", "articles"] if card.kind == "answer" else []
    formatting += [] if has_words else ["spaces"]
    is_lenient = card.kind != "translation" and not set(formatting) <= set(card.normalise)
    lenient = list(dict.fromkeys([*card.normalise, *formatting])) if is_lenient else []
    tokenizer = card.tokenize or _tokenizer(unspaced, not_chinese, has_words=has_words)
    return Plan(card.kind, card.normalise, lenient, has_words, tokenizer if card.kind == "translation" else None)


def _tokenizer(unspaced: float, not_chinese: float, *, has_words: bool) -> Tokenizer | None:
    """`zh` also parts other languages' words, as `13a` does. None suits Japanese or Thai mixed with those."""
    if has_words:
        return "13a"
    if unspaced >= SOME > not_chinese:
        return "zh"
    return "char" if unspaced >= MOST else None


def _unspaced_shares(references: list[str]) -> tuple[float, float]:
    """The share of the texts that are in such a script, and the share in one that is not Chinese."""
    texts = pa.array([text[:200] for text in references[:: 1 + len(references) // 5000] if text], pa.string())
    han, others, letters = (
        np.asarray(pc.count_substring_regex(texts, f"[{each}]")) for each in (r"\p{Han}", _UNSPACED, r"\pL")
    )
    is_unspaced = han + others > letters / 4
    return is_unspaced.sum() / max(len(texts), 1), (is_unspaced & (others > 0)).sum() / max(len(texts), 1)
