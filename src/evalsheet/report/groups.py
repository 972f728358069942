"""The subgroups in Results, and which of them there is room to show."""

from dataclasses import dataclass, field

from evalsheet.results import Gap, Results, Slice
from evalsheet.wording.phrases import columns_phrase

MOST_GROUPS = 16
MOST_FINDINGS = 20
MOST_GROUPINGS = 8


@dataclass(frozen=True)
class Group:
    slice: Slice
    n: int
    gaps: dict[str, Gap] = field(default_factory=dict)

    @property
    def differs(self) -> bool:
        return any(gap.flagged for gap in self.gaps.values())

    @property
    def is_worse(self) -> bool:
        return any(gap.worse for gap in self.gaps.values())


@dataclass(frozen=True)
class Grouping:
    id: str
    columns: tuple[str, ...]
    groups: list[Group]

    @property
    def title(self) -> str:
        return columns_phrase(self.columns)

    @property
    def shown(self) -> list[Group]:
        """There is room for every group that a printed finding can be about."""
        differing = min(sum(group.differs for group in self.groups), MOST_FINDINGS)
        return worst_and_largest(self.groups, max(MOST_GROUPS, differing))

    @property
    def is_tested(self) -> bool:
        """Bands of the model's own score are not."""
        return any(gap.p_value is not None for group in self.groups for gap in group.gaps.values())

    @property
    def differs(self) -> bool:
        return any(group.differs for group in self.groups)


def groupings(results: Results) -> list[Grouping]:
    by_columns: dict[tuple[str, ...], dict[tuple[str, ...], Group]] = {}
    for gap in results.gaps:
        groups = by_columns.setdefault(tuple(gap.slice), {})
        groups.setdefault(tuple(gap.slice.values()), Group(gap.slice, gap.n)).gaps[gap.metric] = gap
    return [
        Grouping(f"grouping-{number}", columns, list(groups.values()))
        for number, (columns, groups) in enumerate(by_columns.items(), 1)
    ]


def drawn_groupings(results: Results) -> list[Grouping]:
    """Those there is room for, in their own order, favouring any with a group that is served worse."""
    everything = groupings(results)
    ranked = sorted(everything, key=lambda each: (not any(group.is_worse for group in each.groups), not each.differs))
    drawn = {grouping.id for grouping in ranked[:MOST_GROUPINGS]}
    return [grouping for grouping in everything if grouping.id in drawn]


def worst_and_largest(groups: list[Group], most: int) -> list[Group]:
    """At most this many, in their own order: those that are served worse, those that differ, and the largest."""

    def priority(position: int) -> tuple[float, int]:
        group = groups[position]
        doubts = (gap.p_adjusted or 0 for gap in group.gaps.values() if gap.worse)
        return min(doubts, default=2 if group.differs else 3), -group.n

    return [groups[position] for position in sorted(sorted(range(len(groups)), key=priority)[:most])]
