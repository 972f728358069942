"""A judge's verdicts between two answers."""

from collections.abc import Iterator

from evalsheet.guessing import names
from evalsheet.guessing.guess import Choice, Guess, Guesser, named
from evalsheet.guessing.survey import Column, Survey
from evalsheet.tasks.pairwise.logs import recognise
from evalsheet.tasks.pairwise.read import TIES

OURS = {"new", "ours", "mine", "model", "candidate", "challenger"}


def guess(file: Survey) -> Iterator[Guess]:
    human = file.named("human")
    verdicts = [column for column in file.columns if column.is_named("winner verdict preference preferred first")]
    verdicts = [column for column in verdicts if column is not human] or verdicts
    for winner in verdicts:
        sides = sorted(name for key, name in winner.spellings.items() if key not in TIES)
        alike = [other for other in verdicts if other is not winner and other.levels <= {*winner.levels, *TIES}]
        if len(sides) != 2 or not (alike or winner.is_named("winner")):
            continue
        # Two columns of verdicts may be two judges, and not two orders.
        swapped = next((other for other in alike if _names_an_order(other)), None)
        person = human if human and human is not winner and human.levels <= {*winner.levels, *TIES} else None
        keys = {"task": "pairwise", "sides": _ours_first(sides)}
        keys |= named(winner=winner, winner_swapped=swapped, human=person)
        yield Guess(8, keys, output=winner, others=[*alike, *filter(None, [person])])
        if swapped:
            return


def _names_an_order(column: Column) -> bool:
    return column.is_named("swap swapped reversed flipped first second order ab ba")


def _ours_first(sides: list[str]) -> list[str] | Choice:
    orders = [sides, sides[::-1]]
    known = [order for order in orders if order[0].lower() in OURS or order[1].lower() in names.RIVAL.split()]
    return known[0] if len(known) == 1 else Choice(orders, "The file does not show which side is your model")


GUESSER = Guesser(
    guess,
    meanings={"sides": "the model's name first, then the other side's", "order": "the judge's tool shuffled each pair"},
    recognise=recognise,
)
