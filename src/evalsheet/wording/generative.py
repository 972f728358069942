"""What a model that writes does, in plain words, and how far to trust one number about it."""

from collections.abc import Iterator

from evalsheet.results import Results, Summary
from evalsheet.wording.baseline import standing
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import count, number, percent
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise

CAVEAT = (
    "One benchmark number deserves more doubt than a classification metric. The likely ranges cover chance in which "
    "items were drawn. They leave out the wording of the prompt, the judge or grader, and contamination: whether the "
    "model met these items in training."
)
FIT_NOT_USE = "Perplexity measures fit to this text, and not usefulness."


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


def perplexity_summary(results: Results) -> Summary:
    perplexity = results.estimate("perplexity")
    assert perplexity
    choices = quantity(results, perplexity, bare=True) or "countless"
    opening = (
        f"At each token, the model is about as unsure as if it were choosing among {choices} "
        f"options{likely(results, perplexity)}."
    )
    detail = (
        f"They hold {count(results.series['by_document'].facts['tokens'], 'token')}, and every token counts the same."
    )
    return summarise(results, opening, detail, None, f"{FIT_NOT_USE} {CAVEAT}")


def pairwise_summary(results: Results) -> Summary:
    wins, (ours, theirs) = results.estimate("win_rate"), results.card["sides"]
    assert wins
    tied = results.value("tie_rate") or 0
    won = max(0, round((wins.value or 0) - tied / 2, 12))
    lost = max(0, round(1 - won - tied, 12))
    rate = quantity(results, wins, bare=True)
    if tied == 1:
        opening = "The judge calls every pair a tie, so the model neither wins nor loses any."
    elif tied:
        opening = (
            f"The model wins {percent(won)} of the judge’s verdicts, ties {percent(tied)} and loses {percent(lost)}. "
            f"With a tie as half a win, its win rate is {rate}{likely(results, wins)}{_allowing_for_length(results)}."
        )
    else:
        opening = (
            f"The model wins {rate} of the judge’s verdicts{likely(results, wins)}{_allowing_for_length(results)}."
        )
    parts: dict[str, tuple[float, Style]] = {"won": (won, "good"), "tied": (tied, "fair"), "lost": (lost, "bad")}
    return summarise(
        results,
        " ".join([opening, *_against_the_judge(results)]),
        f"The model’s answer, “{ours}”, is set against “{theirs}”, {_order(results)}.",
        out_of_every("verdicts", parts, "In the win rate, a tie counts as half a win."),
        CAVEAT,
    )


def is_one_order(results: Results) -> bool:
    return "verdicts" in results.series and not (results.card["winner_swapped"] or results.card.get("order"))


def _order(results: Results) -> str:
    if is_one_order(results):
        return "in one order only"
    return "in both orders" if results.card["winner_swapped"] else "in an order that the card says was random"


def _allowing_for_length(results: Results) -> str:
    adjusted = results.estimate("length_adjusted_win_rate")
    if adjusted and adjusted.value is not None and abs(adjusted.value - (results.value("win_rate") or 0)) >= 0.02:
        return f", or {quantity(results, adjusted, bare=True)} allowing for the answers’ length"
    return ""


def _against_the_judge(results: Results) -> Iterator[str]:
    """What the other measures say against taking the win rate at its word."""
    verdicts = {d.metric: d.verdict for d in results.differences if d.against == "baseline" and not d.slice}
    for key, how in (("length_adjusted_win_rate", "At equal length"), ("human_win_rate", "By the human labels")):
        if {verdicts.get("win_rate"), verdicts.get(key)} == {"better", "worse"}:
            yield f"{how} the result is the opposite: it {standing(results, key)}."
    if verdicts.get("human_agreement") in ("worse", "cannot tell"):
        yield f"In matching the human labels, the judge {standing(results, 'human_agreement')}."
