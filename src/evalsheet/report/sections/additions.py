"""What a task adds to the shared sections."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evalsheet.report.blocks import Figure, Table
from evalsheet.results import Results, Setting

Rows = Callable[[Results[Any]], Iterable[tuple[str, str]]]
"""Each a term and its text."""


@dataclass(frozen=True)
class Additions:
    outcome: Rows = lambda results: ()
    """For Methods, after the columns: how the truth and the predictions are read."""
    methods: Rows = lambda results: ()
    """For Methods, further down: how its own measures are computed or tested."""
    glossary: Rows = lambda results: ()
    rival_notes: Callable[[Results[Any], list[str]], Iterable[str]] = lambda results, rivals: ()
    """Paragraphs under the conclusion about these rivals."""
    rival_charts: Callable[[Results[Any], list[str]], list[Figure]] = lambda results, rivals: []
    group_notes: Callable[[Results[Any]], Iterable[str]] = lambda results: ()
    """Paragraphs on how to read the gaps between groups."""
    measure_detail: Callable[[Results[Any], str, Setting], str] = lambda results, metric, at: ""
    """Small print beside a measure's name in the tables of every measure, such as the setting that it is at."""
    names_threshold: Callable[[Results[Any]], bool] = lambda results: False
    """Whether, in the table of all measures, a family of rates that need a threshold is headed with that threshold."""
    settings_apart: Mapping[str, str] = field(default_factory=dict)
    """Keys of `at` whose intervals Methods lists apart, each with the words that open its sentence."""
    front_tables: Callable[[Results[Any]], list[Table]] = lambda results: []
    """For page one, in place of its chart: one table in full, then in ever fewer rows. The longest that fits is set."""
    subjects: Mapping[str, str] = field(default_factory=dict)
    """For each metric that measures something other than the model: what page one calls that thing."""
