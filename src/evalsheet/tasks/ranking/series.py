"""The numbers behind the ranking's charts and warnings."""

from evalsheet.results.shapes import Column, Shape


class Queries(Shape):
    """What one model returned for the scored queries."""

    name = "queries"
    unanswered: float
    longest: float
    """The most results that any has."""
    any_hit: float
    """The share that have a relevant result anywhere in their list."""
    ties_averaged: float
    """nDCG as a mean over every order of the items that share a score."""
    shuffled: float
    """nDCG as a mean over every order of each list."""
    is_reversed: float
    """1 if the model's own order is clearly worse than that."""


class Judged(Shape):
    """What the judgments of the scored queries hold."""

    name = "judged"
    never_judged: float
    """The model's queries that have none, and are left out."""
    none_relevant: float
    """The queries whose judged items are all not relevant."""
    relevant: float
    """Items, for the mean query."""
    only_relevant: float
    """1 if no item is judged not to be relevant."""
    all_returned: float
    """1 if the model returned every relevant item."""


class Cutoffs(Shape):
    name = "cutoffs"
    k: Column


class Duels(Shape):
    """Queries by how far the model is ahead of a rival on them. It is stored under the rival's name."""

    name = "wins_and_losses"
    low: Column
    high: Column
    queries: Column
    """In each band from `low` to `high`. The ties are a band from 0 to 0."""
    labels: list[str]
    """The one metric that the gaps are in."""

    @property
    def record(self) -> tuple[int, int, int]:
        """Wins, ties and losses."""
        sides = [(low + high > 0) - (low + high < 0) for low, high in zip(self.low, self.high, strict=True)]
        wins, ties, losses = (
            sum(n for s, n in zip(sides, self.queries, strict=True) if s == side) for side in (1, 0, -1)
        )
        return int(wins), int(ties), int(losses)
