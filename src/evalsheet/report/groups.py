"""The subgroups in Results, and which of them there is room to show."""

from dataclasses import dataclass, field

from evalsheet.results import Gap, Results, Slice

MOST_GROUPS = 16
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
        return " and ".join(self.columns)

    @property
    def shown(self) -> list[Group]:
        return worst_and_largest(self.groups, MOST_GROUPS)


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
    ranked = sorted(everything, key=lambda grouping: not any(group.is_worse for group in grouping.groups))
    drawn = {grouping.id for grouping in ranked[:MOST_GROUPINGS]}
    return [grouping for grouping in everything if grouping.id in drawn]


def worst_and_largest(groups: list[Group], most: int) -> list[Group]:
    """At most this many, in their own order: those that are served worse, and then the largest."""

    def priority(position: int) -> tuple[float, int]:
        group = groups[position]
        return min((gap.p_adjusted or 0 for gap in group.gaps.values() if gap.worse), default=2), -group.n

    return [groups[position] for position in sorted(sorted(range(len(groups)), key=priority)[:most])]
