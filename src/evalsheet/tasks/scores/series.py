"""The numbers behind the charts of scores."""

from evalsheet.results.shapes import Column, Shape


class ItemScores(Shape):
    """A histogram of the items' mean scores, and what is known of the items."""

    name = "item_scores"
    score: Column
    """The middle of each bar."""
    span: Column = []
    """From its lowest score to its highest, which differ where bars of too few rows were joined."""
    share: Column
    items: int
    fewest_samples: int
    most_samples: int
    passes: bool = False
    """A score of 1 is a pass."""
    faults: bool = False
    """A score of 1 is a fault."""
    in_between: bool = False
    """Some scores are neither 0 nor 1."""
    several_prompts: bool = False

    @property
    def has_tries(self) -> bool:
        return self.most_samples > 1


class PassAtK(Shape):
    """The settings at which pass@k is among the estimates."""

    name = "pass_at_k"
    k: Column
