"""Made-up worlds in which several lines make one case: a query's results, or a sentence's tokens."""

import numpy as np
from numpy.random import Generator

from simulations.rows import Layout, World
from simulations.tasks import with_card

RANKING = {"task": "ranking", "query": "q", "item": "doc", "score": "p", "relevance": "y"}
SPANS = {"task": "spans", "sentence": "s", "truth": "y", "prediction": "p"}
TAGS = np.array(["O", "B-LOC", "I-LOC", "B-PER", "I-PER", "B-WORK", "I-WORK"], object)


def lines_of(name, cases, size, in_a_cluster=1):
    """Half of a line's noise is its case's, and half of that its cluster's."""

    def layout(rng: Generator, scale: int) -> Layout:
        case = np.repeat(np.arange(cases * scale), size)
        unit = case // in_a_cluster

        def noise():
            shared = rng.normal(size=case[-1] + 1)[case] + rng.normal(size=unit[-1] + 1)[unit]
            return shared / 2 + rng.normal(size=len(case)) / 2**0.5

        return Layout({name: case, "unit": unit}, noise)

    return layout


def searches(relevant_above):
    """The higher the bar, the fewer items are relevant. Some are not judged, and the lowest are not returned."""

    @with_card(**RANKING, k=5)
    def outcome(layout: Layout) -> dict:
        merit, hardness = layout.noise(), np.exp(0.5 * layout.noise())
        grades = np.digitize(merit, [relevant_above, relevant_above + 0.6])
        is_first = np.diff(layout.columns["q"], prepend=-1) > 0
        columns = {"doc": np.arange(len(merit)), "y": np.where(is_first | (layout.noise() < 1), grades, np.nan)}
        for name, noise in (("p", 1), ("old", 1.4)):
            scores = merit + noise * hardness * layout.noise()
            columns[name] = np.where(is_first | (layout.noise() < 1.3), scores, np.nan)
        return columns

    return outcome


def true_tags(noise):
    """As codes into TAGS. An entity is one token or two, and its type is common, usual or rare."""
    starts = np.digitize(noise(), [0.9, 1.25, 1.9])
    tags = np.maximum(2 * starts - 1, 0)
    continues = np.flatnonzero((starts[:-1] > 0) & (noise()[1:] > 0))
    tags[continues + 1] = tags[continues] + 1
    return tags


def slipped(tags, noise, bar):
    """A tag in an entity slips more often than one outside."""
    slips = noise() > bar + (tags == 0)
    return TAGS[np.where(slips, np.digitize(noise(), [0, 0.5, 0.7, 1.2, 1.4, 2]), tags)]


def taggers(bar):
    @with_card(**SPANS)
    def outcome(layout: Layout) -> dict:
        tags = true_tags(layout.noise)
        return {"y": TAGS[tags], "p": slipped(tags, layout.noise, bar), "old": slipped(tags, layout.noise, bar - 0.2)}

    return outcome


WORLDS = (
    World("Ranking, 50 queries", lines_of("q", 50, 20), searches(0.7)),
    World("Ranking, 300 queries, few relevant items", lines_of("q", 300, 14), searches(1.5)),
    World("Spans, 150 sentences", lines_of("s", 150, 8), taggers(1.2)),
    World("Spans, 40 documents of 15 sentences", lines_of("s", 600, 8, 15), taggers(1.4), {"cluster": "unit"}),
)


def query_cases(rng, scale):
    """Six candidates for each query, of which one is relevant."""
    merit = rng.normal(size=(240 * scale, 6))
    query = np.repeat(np.arange(len(merit)), 6)
    is_best = (merit + 0.5 * rng.normal(size=merit.shape)).argsort(1).argsort(1).ravel() == 5
    return {"q": query, "unit": query, "doc": np.arange(len(query)), "y": is_best.astype(int)}, merit.ravel()


def rankings(rng, frame, merit, noise):
    return {"p": rng.normal(size=len(frame)) if merit is None else merit + 0.6 * noise * rng.normal(size=len(frame))}


def sentence_cases(rng, scale):
    sentence = np.repeat(np.arange(300 * scale), 8)
    tags = true_tags(lambda: rng.normal(size=len(sentence)))
    return {"s": sentence, "unit": sentence, "y": TAGS[tags]}, tags


def taggings(rng, frame, tags, noise):
    """A useless model marks as much, at places that have nothing to do with the truth."""

    def draw():
        return rng.normal(size=len(frame))

    return {"p": TAGS[true_tags(draw)] if tags is None else slipped(tags, draw, 1.6 - 0.2 * noise)}
