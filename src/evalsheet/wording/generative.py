"""What a model that writes does, in plain words, and how far to trust one number about it."""

from evalsheet.results import Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import likely, quantity
from evalsheet.wording.summary import summarise

CAVEAT = (
    "One benchmark number deserves more doubt than a classification metric. The likely ranges cover chance in which "
    "items were drawn. They leave out the wording of the prompt, the judge or grader, and contamination: whether the "
    "model met these items in training."
)
FIT_NOT_USE = "Perplexity measures fit to this text, and not usefulness."


def scores_summary(results: Results) -> Summary:
    mean, facts, cases = results.estimate("mean_score"), results.series["item_scores"].facts, results.setup.cases
    assert mean
    value, breakdown = quantity(results, mean, bare=True), None
    opening = f"The model’s average score is {value}{likely(results, mean)}."
    if results.measures["mean_score"].unit == "share":
        is_good, share = results.measures["mean_score"].better == "higher", mean.value or 0
        verb, others = ("passes", "fail") if is_good else ("is marked on", "are clear")
        tries = "tries" if facts["most_samples"] > 1 else cases
        opening = f"The model {verb} {value} of {'its ' * (tries == 'tries')}{tries}{likely(results, mean)}."
        styles: tuple[Style, Style] = ("good", "bad") if is_good else ("bad", "good")
        breakdown = out_of_every(
            tries, {"pass" if is_good else "are marked": (share, styles[0]), others: (1 - share, styles[1])}
        )
    detail = f"Each is scored in “{results.card['score']}”."
    if facts["most_samples"] > 1:
        samples = " to ".join(dict.fromkeys(number(facts[key]) for key in ("fewest_samples", "most_samples")))
        detail = f"There are {samples} samples of each item, scored in “{results.card['score']}”."
    return summarise(results, opening, detail, breakdown, CAVEAT)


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
    wins, adjusted, (ours, theirs) = (
        results.estimate("win_rate"),
        results.estimate("length_adjusted_win_rate"),
        results.card["sides"],
    )
    assert wins
    opening = f"The model wins {quantity(results, wins, bare=True)} of the judge’s verdicts{likely(results, wins)}"
    if adjusted and adjusted.value is not None and abs(adjusted.value - (wins.value or 0)) >= 0.02:
        opening += f", or {quantity(results, adjusted, bare=True)} allowing for the answers’ length"
    tied = results.value("tie_rate") or 0
    won = (wins.value or 0) - tied / 2
    parts: dict[str, tuple[float, Style]] = {
        "won": (won, "good"),
        "tied": (tied, "fair"),
        "lost": (round(1 - won - tied, 12), "bad"),
    }
    order = "in both orders" if results.card["winner_swapped"] else "in one order only"
    detail = f"The model’s answer, “{ours}”, is set against “{theirs}”, {order}."
    return summarise(
        results,
        opening + ".",
        detail,
        out_of_every("verdicts", parts, "In the win rate, a tie counts as half a win."),
        CAVEAT,
    )
