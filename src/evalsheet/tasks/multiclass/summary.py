"""What a model of several classes does, in plain words."""

from evalsheet.results import Breakdown, Results, Summary
from evalsheet.results.classifiers import ClassSizes
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.series import Confusions
from evalsheet.wording.breakdown import Style, base_of, how_often_wrong, out_of_every
from evalsheet.wording.classes import Noun, ranking_opening, weakest_class
from evalsheet.wording.names import named
from evalsheet.wording.phrases import in_words, likely, quantity
from evalsheet.wording.summary import summarise

CLASS = Noun("class", "classes", pair="in a class and one outside it")


def multiclass_summary(results: Results[MulticlassCard]) -> Summary:
    setup, right = results.setup, results.value("accuracy") or 0
    parts: dict[str, tuple[float, Style]] = {
        "in the right class": (right, "good"),
        "in a wrong one": (1 - right, "bad"),
    }
    if (near := results.value("within_one")) is not None:
        del parts["in a wrong one"]
        parts |= {"one step away": (near - right, "poor"), "further away": (1 - near, "bad")}
    present = sum(rows > 0 for rows in ClassSizes.of(results).rows)
    classes = f"one of {in_words(present)} classes" if present > 1 else "the same class"
    detail = f"Each is in {classes}, by “{results.settings.truth}”."
    if results.settings.ordered:
        detail += f" They run from “{setup.classes[0]}” to “{setup.classes[-1]}”."
    breakdown = out_of_every(setup.cases, parts, commonest_mistake(results))
    opening, *then = _opening(results, breakdown)
    return summarise(results, opening, detail, breakdown, then=[*then, weakest_class(results, CLASS, "It")])


def _opening(results: Results[MulticlassCard], breakdown: Breakdown) -> list[str]:
    setup = results.setup
    accuracy, headline = results.estimate("accuracy"), results.estimate(setup.headline)
    assert accuracy
    assert headline
    wrong = f"is wrong on {how_often_wrong(results, breakdown, setup.cases, accuracy)}"
    shares = {name: results.value("base_rate", at={"class": name}) or 0 for name in setup.classes}
    commonest = max(shares, key=lambda name: shares[name])
    base = base_of(breakdown)
    constant = f"Always saying “{named(commonest)}” would be wrong on {round(base * (1 - shares[commonest])):,}."
    if results.estimate("within_one"):
        # Of three classes, the middle one is never more than a step away.
        near = f", though {breakdown.parts[1].number} of those are only one step off" if len(shares) > 3 else ""
        return [f"The model {wrong}{near}.", constant]
    if setup.headline not in ("balanced_accuracy", "roc_auc"):
        return [f"The model {wrong}."]
    overall = f"In all, it {wrong}. {constant}"
    if setup.headline == "roc_auc":
        return [ranking_opening(results, CLASS), overall]
    balanced = f"{quantity(results, headline, bare=True)} of the time{likely(results, headline)}"
    return [f"With every class counted equally, the model is right {balanced}.", overall]


def commonest_mistake(results: Results[MulticlassCard]) -> str:
    pairs, names = Confusions.of(results), list(map(named, results.setup.classes))
    true, said = int(pairs.truth[0]), int(pairs.predicted[0])
    return f"Its most frequent mistakes include taking “{names[true]}” for “{names[said]}”." if true != said else ""
