"""A weak spot in plain words: which cases, what goes wrong there, and what that costs."""

from evalsheet.results import Condition, Estimate, OneOf, Results, WeakSpot
from evalsheet.wording.names import named
from evalsheet.wording.numbers import number, percent, setting
from evalsheet.wording.phrases import capital, frequency_base, joined, listing, plain, quantity, rests_on_default

TOPIC = "Weak spots"


def in_words(condition: Condition) -> str:
    if isinstance(condition, OneOf):
        return " or ".join(named(value, condition.column) for value in condition.values)
    low, high = (None if end is None else setting(end) for end in (condition.at_least, condition.below))
    return f"under {high}" if low is None else f"{low} or more" if high is None else f"{low} to under {high}"


def where(spot: WeakSpot) -> str:
    def clause(condition: Condition) -> str:
        if isinstance(condition, OneOf):
            values = (f"“{named(value, condition.column)}”" for value in condition.values)
            return f"{named(condition.column)} is {' or '.join(values)}"
        return f"{named(condition.column)} is {in_words(condition)}"

    return f"where {listing(map(clause, spot.conditions))}"


def described(results: Results, spot: WeakSpot) -> str:
    opening = "The model does worse" if spot.fault == "high loss" else "The model has a weak spot"
    which = f"{opening} {where(spot)} ({percent(spot.share)} of {results.setup.cases})."
    return " ".join(filter(None, [which, what_goes_wrong(results, spot), cost(spot)]))


def what_goes_wrong(results: Results, spot: WeakSpot) -> str:
    if spot.fault in ("too low", "too high"):
        return _bias(results, spot)
    if spot.fault == "overconfident":
        observed, expected, base = _frequencies(spot)
        return f"There it expects to be right {expected} times in {base}, and is right {observed} times."
    if spot.fault == "behind" and spot.against in (*results.setup.rivals, "baseline"):
        rival = "the baseline" if spot.against == "baseline" else f"“{spot.against}”"
        return f"It does worse than {rival} there. {_figures(results, spot, spot.against)}"
    opening = {
        "behind": f"It does worse than {spot.against} there. ",
        "too extreme": "Its predictions there say less about the outcome than they seem to. ",
        "uninformed": "A simple formula on the other columns would improve its predictions there. ",
        "high loss": "",
    }
    return opening[spot.fault] + _figures(results, spot)


def cost(spot: WeakSpot) -> str:
    share = "nearly all its error" if spot.cost > 0.99 else f"about {percent(spot.cost)} of all its error"
    return f"The excess is {share}." if spot.fault == "high loss" else f"Putting that right would remove {share}."


def _bias(results: Results, spot: WeakSpot) -> str:
    setup = results.setup
    if spot.unit == "target":
        return f"Its predictions there are {_size(results, spot)} {spot.fault} on average."
    observed, expected, base = _frequencies(spot)
    event, cases = setup.event or "the event", f"of every {base} {setup.cases}"
    if only_ranks(results):
        return f"There {event} happens in {observed} {cases}, against {expected} for all those with the same scores."
    return f"There it expects {event} in {expected} {cases}, but that happens in {observed}."


def only_ranks(results: Results) -> bool:
    """Such a score states no chance, so the search holds each score to what happens at that score overall."""
    return results.measures.keys().isdisjoint(("ece", "observed_expected"))


def in_figures(results: Results, spot: WeakSpot) -> list[tuple[str, str]]:
    """What was expected and what happened, each with its name, rounded as `what_goes_wrong` gives them."""
    setup = results.setup
    if spot.fault not in ("too low", "too high", "overconfident"):
        return []
    if spot.unit == "target":
        return [(f"Predictions {spot.fault} by, on average", _size(results, spot))]
    observed, expected, base = _frequencies(spot)
    if spot.fault == "overconfident":
        return [("It expects to be right", f"{expected} in {base}"), ("It is right", f"{observed} in {base}")]
    event = setup.event or "the event"
    foreseen = "For all those with the same scores" if only_ranks(results) else f"It expects {event}"
    return [(f"{capital(event)} happens", f"{observed} in {base}"), (foreseen, f"{expected} in {base}")]


def _size(results: Results, spot: WeakSpot) -> str:
    size = number(abs((spot.observed or 0) - (spot.expected or 0)), 2, whole=False)
    return joined([size, results.setup.unit or ""])


def _frequencies(spot: WeakSpot) -> tuple[str, str, str]:
    observed, expected = spot.observed or 0, spot.expected or 0
    base = frequency_base(max(observed, expected) / 5)
    return number(observed * base, 1), number(expected * base, 1), f"{base:,}"


def _figures(results: Results, spot: WeakSpot, rival: str | None = None) -> str:
    """The first measure on which the spot looks worse, against a rival there or against all the rows."""
    theirs = {each.metric: each for each in spot.estimates if each.model == rival}
    for own in (each for each in spot.estimates if each.model == "model"):
        other = theirs.get(own.metric) if rival else results.estimate(own.metric)
        if other and _is_worse(results, own, other) and not rests_on_default(results, own.metric):
            figures = f"{quantity(results, own, bare=True)}, against {quantity(results, other, bare=True)}"
            return f"{plain(results, own.metric)}: {figures}{'' if rival else ' overall'}."
    return ""


def _is_worse(results: Results, own: Estimate, other: Estimate) -> bool:
    if own.value is None or other.value is None:
        return False
    better = results.measures[own.metric].better
    return own.value < other.value if better == "higher" else better == "lower" and own.value > other.value
