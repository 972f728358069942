"""Pieces of sentences."""

from collections.abc import Iterable
from datetime import datetime
from unicodedata import category

from evalsheet.results import POOL, Measure, Measured, Results, Slice, Tuning
from evalsheet.wording.names import as_words, name_of_group, named
from evalsheet.wording.numbers import MINUS, percent, setting, show

_NAMES = ("Brier", "Cohen", "Gini")
# Not from the locale, which would make one report read differently on another machine.
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def title_of(results: Results) -> str:
    return " ".join(filter(None, [results.settings.name, results.settings.model.version]))


def date_of(results: Results) -> str:
    return day_of(results.provenance.created)


def day_of(moment: str) -> str:
    created = datetime.fromisoformat(moment)
    return f"{created.day} {_MONTHS[created.month - 1]} {created.year}"


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def in_words(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else f"{count:,}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower(text: str) -> str:
    """For the middle of a sentence. Abbreviations and people's names keep their capitals."""
    return text[0].lower() + text[1:] if text[1:2].islower() and not text.startswith(_NAMES) else text


def group_name(slice: Slice) -> str:
    return POOL if set(slice.values()) == {POOL} else " · ".join(named(v, column) for column, v in slice.items())


def group_phrase(slice: Slice) -> str:
    if group_name(slice) == POOL:
        return f"the pooled small groups of {' by '.join(map(named, slice))}"
    return listing(name_of_group(c, value) or f"{named(c)} “{named(value)}”" for c, value in slice.items())


def for_whom(slice: Slice) -> str:
    """A group as page one names it."""
    phrase = group_phrase(slice)
    for column in slice:
        phrase = phrase.replace(f"{column} “", f"{as_words(column)} “")
    return f"for {phrase}"


def joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def columns_phrase(columns: Iterable[str]) -> str:
    return " and ".join(map(named, columns))


def with_unit(figure: str, symbol: str | None) -> str:
    """A currency's sign goes before the digits, and any other unit after them."""
    if not (symbol and figure):
        return figure
    digits = figure.lstrip(f"+{MINUS}")
    return figure.removesuffix(digits) + symbol + digits if category(symbol[-1]) == "Sc" else f"{figure} {symbol}"


def frequency_base(share: float) -> int:
    """The smallest of 100, 1,000 and so on in which this share makes at least one case."""
    return next((base for base in (int(10**power) for power in range(2, 13)) if share * base >= 0.95), 100)


def quantity(
    results: Results, record: Measured, *, named: bool = False, bare: bool = False, decimals: int | None = None
) -> str:
    """A value with its unit and, unless `bare`, its interval."""
    measure = results.measures[record.metric]
    shown = show(results, record, decimals=decimals)
    symbol = results.setup.unit if measure.unit == "target" else measure.symbol
    name = "likely range " if named else ""
    interval = "" if bare or not shown.interval else f" ({name}{shown.hedged})"
    return with_unit(shown.value, symbol) + interval


def likely(results: Results, record: Measured, *, as_share: bool = False) -> str:
    """The interval in brackets, to follow a phrase. Empty if there is none."""
    shown = show(results, record, as_share=as_share)
    return f" (likely range {shown.hedged})" if shown.interval else ""


def label_with_unit(results: Results, measure: Measure, label: str = "") -> str:
    unit = {"target": "{}", "target squared": "{} squared"}.get(measure.unit) if results.setup.unit else None
    symbol = unit.format(results.setup.unit) if unit else measure.symbol
    return (label or measure.label) + (f" ({symbol})" if symbol else "")


def rests_on_default(results: Results, metric: str) -> bool:
    """Whether a metric depends on a threshold that nobody chose."""
    return results.setup.default_threshold and results.measures[metric].needs_threshold


def threshold_phrase(results: Results) -> str:
    setup = results.setup
    kind = "logit threshold" if setup.logit_threshold else "threshold"
    if setup.top is not None:
        return f"with {top_share(results, setup.top)} flagged"
    if setup.default_threshold:
        return f"at the default {kind} of {0 if setup.logit_threshold else 0.5}"
    return "with its own labels" if setup.threshold is None else f"at the {kind} of {setting(setup.threshold)}"


def top_share(results: Results, share: float) -> str:
    return f"the {'lowest' if results.setup.flags_low_scores else 'highest'}-scoring {percent(share, 10)}"


def the_model(results: Results, metric: str) -> str:
    """The subject of a sentence about a metric, with the threshold if nobody chose it."""
    return f"{capital(threshold_phrase(results))}, the model" if rests_on_default(results, metric) else "The model"


def aim(tuning: Tuning) -> str:
    """What a threshold was chosen for."""
    if tuning.at_least is None:
        return "the best F1" if tuning.metric == "f1" else "the least cost"
    return f"a {tuning.metric} of at least {setting(100 * tuning.at_least)}%"


def plain(results: Results, metric: str) -> str:
    """A metric's everyday name, in the card's own word for the event."""
    text = results.measures[metric].plain
    if event := results.setup.event:
        text = text.replace("Positive cases", f"{capital(event)} cases").replace("Negative cases", "Other cases")
    return text


def stated(results: Results, metric: str) -> str:
    """A metric on all the rows, as a sentence."""
    estimate, label = results.estimate(metric), results.measures[metric].label
    assert estimate
    if estimate.value is None:
        return f"{label} is undefined, because {estimate.reason}."
    return f"{label} is {quantity(results, estimate)}."
