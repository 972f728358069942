"""Made-up texts, and worlds of them.

A dataset is drawn with replacement from a pool, so the pool's own figures are the truth, and each text needs to be
aligned only once.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from evalsheet.tasks.text import counting, read
from simulations.rows import World

POOL, VOCABULARY = 10_000, 3000


@cache
def _words():
    """With frequencies that follow Zipf's law."""
    rng = np.random.default_rng(0)
    letters, ranks = list("eeeettaaooiinnsshrdlcumwfgypb"), np.arange(1, VOCABULARY + 1)
    words = ["".join(rng.choice(letters, 2 + rng.poisson(np.log(rank) / 1.7))) for rank in ranks]
    return np.array(words), np.cumsum(1 / ranks) / np.sum(1 / ranks)


def _draw_words(rng, count):
    words, shares = _words()
    return words[np.searchsorted(shares, rng.random(count))].tolist()


def sentences(rng, count, length=12):
    sizes = np.ceil(rng.gamma(3, length / 3, count)).astype(int)
    return [" ".join(_draw_words(rng, size)) for size in sizes]


def garbled(rng, texts, rates):
    """Each word is replaced, dropped or followed by another at the text's rate."""
    outputs = []
    for text, rate in zip(texts, np.broadcast_to(rates, len(texts)), strict=True):
        words = text.split()
        slips = np.searchsorted([0.6, 0.85, 1], rng.random(len(words)) / rate)
        triples = zip(words, _draw_words(rng, len(words)), slips, strict=True)
        outputs.append(" ".join(filter(None, ([new, "", f"{word} {new}", word][slip] for word, new, slip in triples))))
    return outputs


@cache
def _pool(kind, speaker_rows, runaway):
    rng = np.random.default_rng(list(kind.encode()))
    speaker = np.arange(POOL) // speaker_rows
    hardness = np.exp(0.5 * rng.normal(size=POOL)[speaker] + 0.5 * rng.normal(size=POOL))
    said = sentences(rng, POOL, 1 if kind == "answer" else 12)
    frame, rate = pd.DataFrame({"unit": speaker, "y": said}), 0.1 if kind == "transcript" else 0.25
    for name, factor in (("p", 1), ("old", 1.15)):
        texts, luck = pd.Series(garbled(rng, said, rate * factor * hardness)), rng.random(POOL)
        texts = texts.mask(luck > 0.8, texts.str.capitalize()).mask(luck > 0.98, "")
        frame[name] = texts.mask(luck < runaway, texts + " thank you" * 50)
    return frame


def _count_each_once(counter, rows, known={}):  # noqa: B006
    """In place of `counting.count`, whose answers it keeps."""
    counts = known.setdefault(repr(counter), {})
    if new := [row for row in rows if row not in counts]:
        counts.update(zip(new, np.moveaxis(counting.count(counter, new), -1, 0), strict=True))
    return np.stack([counts[row] for row in rows], -1)


@dataclass(frozen=True, kw_only=True)
class TextWorld(World):
    layout: None = None
    outcome: None = None
    is_bootstrapped: bool = False
    rows: int
    speaker_rows: int = 1
    runaway: float = 0
    """The share of outputs that end in a hundred words of nonsense."""

    def draw(self, seed, scale=1):
        read.count = _count_each_once
        pool = _pool(self.keys["kind"], self.speaker_rows, self.runaway)
        if scale > 1:
            return pool.assign(w=1, cases=1)
        rng = np.random.default_rng([seed, *self.name.encode()])
        speakers = rng.integers(POOL // self.speaker_rows, size=self.rows // self.speaker_rows)
        places = (speakers[:, None] * self.speaker_rows + np.arange(self.speaker_rows)).ravel()
        units, weights = np.arange(self.rows) // self.speaker_rows, np.exp(0.8 * rng.normal(size=self.rows))
        return pool.iloc[places].assign(unit=units, w=weights, cases=1)

    def card(self, frame):
        return {"name": self.name, "task": "text", "truth": "y", "prediction": "p", **self.keys}


_HEARD, _TRANSLATED = {"kind": "transcript"}, {"kind": "translation"}
WORLDS = (
    TextWorld("Text, 60 transcripts", keys=_HEARD, rows=60),
    TextWorld("Text, 1,000 rows of transcripts", keys=_HEARD, rows=1000),
    TextWorld("Text, 300 transcripts, 1% runaway", keys=_HEARD, rows=300, runaway=0.01),
    TextWorld("Text, 40 speakers of 10 transcripts", keys=_HEARD | {"cluster": "unit"}, rows=400, speaker_rows=10),
    # Without `count`, texts that were drawn twice are taken for copies, as they are in the worlds beside this one.
    TextWorld("Text, 1,000 rows of translations", keys=_TRANSLATED | {"count": "cases"}, rows=1000),
    TextWorld("Text, 400 translations, uneven weights", keys=_TRANSLATED | {"weight": "w"}, rows=400),
    TextWorld("Text, 300 answers", keys={"kind": "answer"}, rows=300),
)
