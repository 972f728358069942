"""The few kinds of block that every section is made of. Each has a template of the same name."""

from dataclasses import dataclass, field
from typing import Literal

from evalsheet.results import Breakdown
from evalsheet.results.base import Record


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""


@dataclass(frozen=True)
class Heading:
    text: str
    id: str = ""


@dataclass(frozen=True)
class Facts:
    items: list[tuple[str, str]]
    style: Literal["plain", "keys", "prose", "terms"] = "plain"
    """In "keys", backticks mark card keys. "prose" is the card's Markdown. "terms" are run in, to save room."""


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    style: str = ""
    tag: str = ""
    """A word that marks the cell, so that no meaning rests on colour alone."""
    source: Record | None = None
    """A record that it shows in a form of its own, so that a link can find it."""
    link: str = ""
    """The claim whose evidence it links to, and once the report is finished, that place."""


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    style: str = ""
    id: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    head: list[Cell]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    style: str = ""

    @property
    def bare_columns(self) -> set[int]:
        """Those in which no cell has small print."""
        return set(range(len(self.head))) - {at for row in self.rows for at, c in enumerate(row.cells) if c.detail}


@dataclass(frozen=True)
class Figure:
    title: str
    svg: str
    caption: str
    """How to read it."""
    alt: str
    """What it shows."""
    wide: bool = False


@dataclass(frozen=True)
class Figures:
    """Wide figures, or narrow ones set two abreast."""

    items: list[Figure]


@dataclass(frozen=True)
class Dot:
    """An estimate and its interval, placed from 0 to 1 along a gauge."""

    model: str
    text: str
    low: float | None
    value: float | None
    high: float | None


@dataclass(frozen=True)
class Gauge:
    name: str
    detail: str
    rule: str
    dots: list[Dot]


@dataclass(frozen=True)
class Scoreboard:
    title: str
    gauges: list[Gauge]
    caption: str


@dataclass(frozen=True)
class Callout:
    label: str
    style: str
    text: str
    advice: str = ""
    link: str = ""
    claim: str = ""
    """Its figures may have a more exact place than `link`."""

    def link_in(self, sections: "list[Section]") -> str:
        return place_of(self.claim, sections) or self.link


Block = Text | Heading | Facts | Table | Figures | Scoreboard | Breakdown | Callout


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: list[Block]
    places: dict[str, str] = field(default_factory=dict)
    """For each claim whose figures it shows, their anchor."""


def place_of(claim: str, sections: list[Section]) -> str:
    return next((section.places[claim] for section in sections if claim in section.places), "")


def anchors_of(sections: list[Section]) -> set[str]:
    """The places that a link may lead to."""
    blocks = [block for section in sections for block in section.blocks]
    headings = (block for block in blocks if isinstance(block, Heading))
    rows = (row for block in blocks if isinstance(block, Table) for row in block.rows)
    places: list[Section | Heading | Row] = [*sections, *headings, *rows]
    return {each.id for each in places if each.id}


def lead(*sentences: str) -> Text:
    """The conclusion that a section opens with."""
    return Text(" ".join(filter(None, sentences)), "lead")
