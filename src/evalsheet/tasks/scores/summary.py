"""How the items were graded, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.wording.benchmarks import CAVEAT
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import number
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise


def scores_summary(results: Results) -> Summary:
    mean, facts = results.estimate("mean_score"), results.series["item_scores"].facts
    assert mean
    column, measure = f"“{results.card['score']}”", results.measures["mean_score"]
    value, breakdown = quantity(results, mean, bare=True), None
    opening = f"The model’s average score in {column} is {value}{likely(results, mean)}."
    if measure.unit == "share":
        verb, ones, zeros = (
            ("passes", "pass", "fail")
            if facts["passes"]
            else (f"is marked {column} on", "are marked", "are not")
            if facts["faults"]
            else (f"scores 1 in {column} on", "score 1", "score 0")
        )
        cases, whose = ("tries", "its ") if facts["most_samples"] > 1 else (results.setup.cases, "")
        opening = f"The model {verb} {value} of {whose}{cases}{likely(results, mean)}."
        styles: tuple[Style, Style] = ("good", "bad") if measure.better == "higher" else ("bad", "good")
        share = mean.value or 0
        breakdown = out_of_every(cases, {ones: (share, styles[0]), zeros: (1 - share, styles[1])})
    direction = f"A {measure.better} score is {'better' if results.card['better'] else 'taken as better'}."
    return summarise(results, f"{opening} {direction}", _items_and_tries(facts, column), breakdown, CAVEAT)


def _items_and_tries(facts: dict[str, float], column: str) -> str:
    detail = f"Each is scored in {column}."
    if facts["most_samples"] > 1:
        samples = " to ".join(dict.fromkeys(number(facts[key]) for key in ("fewest_samples", "most_samples")))
        detail = f"There are {samples} samples of each item, scored in {column}."
    if facts["several_prompts"]:
        detail += " The same questions were put under several prompts, and each counts as an item under each of them."
    return detail
