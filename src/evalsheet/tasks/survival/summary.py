"""What a model of time to an event does, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.series import Endings
from evalsheet.tasks.survival.words import span, the_event, within
from evalsheet.wording.breakdown import Style, how_often_wrong, out_of_every, two_kinds
from evalsheet.wording.harms import positive_cases, wrong_pairs
from evalsheet.wording.names import named
from evalsheet.wording.numbers import percent, show
from evalsheet.wording.phrases import capital, likely, quantity
from evalsheet.wording.summary import summarise


def survival_summary(results: Results[SurvivalCard]) -> Summary:
    horizon = results.settings.horizon
    then = [risks_sentence(results, horizon)] if horizon else []
    detail = " ".join(_follow_up(results))
    opening, outcomes = _opening(results), _outcomes(results)
    if outcomes:
        wrong = how_often_wrong(results, outcomes, results.setup.cases, None)
        opening, then = f"The model is wrong on about {wrong}{two_kinds(outcomes)}.", []
        if (recall := results.estimate("recall")) and recall.value is not None:
            then = [f"It catches {show(results, recall).value} of {positive_cases(results)}{likely(results, recall)}."]
    return summarise(results, opening, detail, outcomes, _caveat(results), then=then)


def _opening(results: Results[SurvivalCard]) -> str:
    c_index = results.estimate("c_index")
    assert c_index
    if c_index.value is None:
        return "No two cases can be compared here, so the model’s ranking cannot be judged."
    return (
        f"Asked for which of two {results.setup.cases} {the_event(results)} comes first, the model picks the wrong one "
        f"{wrong_pairs(results, c_index)}."
    )


def risks_sentence(results: Results[SurvivalCard], horizon: float) -> str:
    """Empty if the observed risk is undefined."""
    seen, predicted = (results.estimate(key, at={"time": horizon}) for key in ("observed_risk", "predicted_risk"))
    if not seen or seen.value is None:
        return ""
    expects = f", and the model predicts {quantity(results, predicted, bare=True)}" if predicted else ""
    return (
        f"{capital(within(results, horizon))}, the risk of {the_event(results)} is "
        f"{quantity(results, seen, named=True)}{expects}."
    )


def _follow_up(results: Results[SurvivalCard]) -> Iterator[str]:
    endings, card = Endings.of(results), results.settings
    events, competing, when = endings.all_events, endings.all_competing, "at any time"
    if card.horizon:
        place = endings.time.index(card.horizon)
        events, competing, when = endings.events[place], endings.competing[place], within(results, card.horizon)
    yield f"{capital(the_event(results))} was seen in {events:,.0f} of them {when}."
    if competing:
        yield f"In {competing:,.0f}, something else {'had ruled it out by then' if card.horizon else 'ruled it out'}."
    if card.horizon and len(card.horizons) > 1:
        yield f"This page is for {span(results, card.horizon)}."


def _caveat(results: Results[SurvivalCard]) -> str:
    endings, card = Endings.of(results), results.settings
    if not card.horizon:
        return "Only the order of the cases is judged, so any risks that the model gives could be far too high or low."
    if not (censored := endings.censored[endings.time.index(card.horizon)]):
        return ""
    alike = f" with a like “{named(card.strata_column)}”" if card.strata_column else ""
    return (
        f"{capital(percent(censored / results.setup.n))} of the {results.setup.cases} were followed for less than "
        f"{span(results, card.horizon)}. If they went on to fare better or worse than the others{alike}, these figures "
        "are off."
    )


def _outcomes(results: Results[SurvivalCard]) -> Breakdown | None:
    card, flagged = results.settings, results.value("flag_rate")
    if flagged is None or not card.horizon or not card.threshold.value:
        return None
    caught, cleared = flagged * (results.value("precision") or 0), (1 - flagged) * (results.value("npv") or 0)
    parts: dict[str, tuple[float, Style]] = {
        "caught": (caught, "good"),
        "missed": (1 - flagged - cleared, "bad"),
        "false alarms": (flagged - caught, "poor"),
        "rightly cleared": (cleared, "fair"),
    }
    note = (
        f"A case is flagged when its risk of {the_event(results)} {within(results, card.horizon)} is "
        f"{percent(card.threshold.value, 6)} or more."
    )
    return out_of_every(results.setup.cases, parts, note)
