"""How the items were graded, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.series import ItemScores
from evalsheet.tasks.scores.suite.lines import is_suite
from evalsheet.tasks.scores.suite.summary import suite_summary
from evalsheet.wording.benchmarks import CAVEAT, IN_FULL
from evalsheet.wording.breakdown import Style, how_often_wrong, out_of_every
from evalsheet.wording.names import named
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise


def scores_summary(results: Results[ScoresCard]) -> Summary:
    if is_suite(results):
        return suite_summary(results)
    mean, spread = results.estimate("mean_score"), ItemScores.of(results)
    assert mean
    card = next(map(results.settings.of_benchmark, results.benchmarks), results.settings)
    column, measure = f"“{named(str(card.score))}”", results.measures["mean_score"]
    value, breakdown = quantity(results, mean, bare=True), None
    opening = f"The model’s average score in {column} is {value}{likely(results, mean)}."
    direction = f"A {measure.better} score is {'better' if card.better else 'taken as better'}."
    if measure.unit == "share" and not spread.in_between:
        verb, ones, zeros = _words_for_ones(spread, column)
        cases, whose = ("tries", "its ") if spread.has_tries else (results.setup.cases, "")
        opening = f"The model {verb} {value} of {whose}{cases}{likely(results, mean)}."
        styles: tuple[Style, Style] = ("good", "bad") if measure.better == "higher" else ("bad", "good")
        share = mean.value or 0
        breakdown = out_of_every(cases, {ones: (share, styles[0]), zeros: (1 - share, styles[1])})
        if spread.passes and measure.better == "higher":
            opening, direction = f"The model fails {how_often_wrong(results, breakdown, cases, mean)}.", ""
    cases_repeat = any(each.source in ("ids", "runs", "copies") for each in results.setup.dependence)
    detail = " ".join([*(f"They are of “{name}”." for name in results.benchmarks), _items_and_tries(spread, column)])
    return summarise(
        results,
        opening,
        detail,
        breakdown,
        CAVEAT,
        then=[direction],
        about_measure=[IN_FULL],
        dependence_is_said=cases_repeat,
    )


def _words_for_ones(spread: ItemScores, column: str) -> tuple[str, str, str]:
    """What the model does when it scores 1, and what cases do that score 1 and that score 0."""
    if spread.passes:
        return "passes", "pass", "fail"
    if spread.faults:
        return f"is marked {column} on", "are marked", "are not"
    return f"scores 1 in {column} on", "score 1", "score 0"


def _items_and_tries(spread: ItemScores, column: str) -> str:
    detail = f"Each is scored in {column}."
    if spread.has_tries:
        fewest, most = number(spread.fewest_samples), number(spread.most_samples)
        detail = (
            f"There are {most if fewest == most else f'{fewest} to {most}'} samples of each item, scored in {column}."
        )
    if spread.several_prompts:
        detail += " The same questions were put under several prompts, and each counts as an item under each of them."
    return detail
