"""Which column is the truth and which the model's, by their names and by how their values agree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from evalsheet.guessing import names
from evalsheet.guessing.agreement import is_cut_from
from evalsheet.guessing.guess import Choice, Guess, Keys
from evalsheet.guessing.survey import Column, Survey

FEW_COLUMNS, MOST_COLUMNS = 6, 60
Fit = Callable[[Column, Column], float | None]
"""How well an output follows a truth, as in agreement.py. None if it could not be a prediction of it."""
NO_TRUTH = "The file does not show that this is what really happened. Without such a column there is nothing to score"
NO_OUTPUT = "The file does not show that this is what the model said"


@dataclass(frozen=True)
class Pair:
    truth: Column
    output: Column
    fit: float
    for_truth: float
    for_output: float
    rivals: tuple["Pair", ...] = ()
    possible_rivals: tuple[Column, ...] = ()

    def guess(self, task: str, role: str, keys: Keys | None = None, *others: Column | None) -> Guess:
        """`role` is the key that names the output."""
        # One column that is named for its role can vouch for another whose values follow it.
        is_vouched_for = self.fit > 0 and self.for_output >= 2 and names.as_output(self.output) == 2
        knows_truth = self.for_truth >= 1 or (self.for_truth >= 0 and is_vouched_for)
        knows_output = self.for_output >= 2 or (self.for_output >= 1 and self.for_truth >= 2 and self.fit != 0)
        own: Keys = {
            "task": task,
            "truth": self.truth.name if knows_truth else Choice([self.truth.name], NO_TRUTH),
            role: self.output.name if knows_output else Choice([self.output.name], NO_OUTPUT),
        }
        rivals = [rival.output for rival in self.rivals]
        own |= keys or {}
        if rivals:
            own["compare"] = [rival.name for rival in rivals]
        used = [*rivals, *filter(None, others)]
        unused = [column.name for column in self.possible_rivals if column not in used]
        suggestions = {"compare": unused} if unused and not rivals else {}
        evidence = self.for_truth + self.for_output
        return Guess(evidence, own | ignoring(self.truth), self.truth, self.output, used, suggestions)


def ignoring(truth: Column) -> Keys:
    why = f"The truth is {truth.ignored} on some rows, which may mean that they have no label. This leaves them out"
    return {"ignore": Choice([truth.ignored, None], why)} if truth.ignored else {}


def pair_up(file: Survey, fit: Fit, is_on_scale: Callable[[Column, Column], bool] = lambda *_: True) -> list[Pair]:
    """`is_on_scale` says whether an output that follows the truth also has the values of a prediction of it."""
    usable = _likeliest([column for column in file.columns if not names.is_bookkeeping(column)])
    truths = [column for column in usable if names.could_be_truth(column)]
    # Agreement says less among many features, where some column follows any other, and where it is that of a copy.
    has_features = len(usable) > FEW_COLUMNS
    pairs = []
    for output in (column for column in usable if names.as_truth(column) <= 2):
        found = ((truth, fit(truth, output)) for truth in truths if truth is not output)
        fits = {truth: each for truth, each in found if each is not None}
        for truth, own in fits.items():
            if not (own or _are_named_as_a_pair(truth, output)):
                continue
            is_borne_out = own != 0 and is_on_scale(truth, output)
            for_truth = _truth_evidence(file, truth, output, abs(own), max(map(abs, fits.values())))
            could_be_a_feature = not is_borne_out or (has_features and truth.is_yes_or_no)
            if 0 <= for_truth < 1 and names.as_truth(truth) < 1 and could_be_a_feature:
                for_truth -= 0.75  # Enough to make it a question, and too little to rule it out.
            for_output = names.as_output(output) + (1 if is_borne_out else 0)
            if not names.as_output(output) and (has_features or own == 1 or output.is_named(names.KNOWN_BEFORE)):
                for_output /= 2
            pairs.append(Pair(truth, output, own, for_truth, for_output))
    return pairs


def _likeliest(columns: list[Column]) -> list[Column]:
    """In a very wide file, those that are named for a role and those nearest either end, still in their order."""
    from_an_end = {column: min(place, len(columns) - place) for place, column in enumerate(columns)}
    ranked = sorted(columns, key=lambda c: (not (names.as_truth(c) or names.as_output(c)), from_an_end[c]))
    kept = set(ranked[:MOST_COLUMNS])
    return [column for column in columns if column in kept]


def _are_named_as_a_pair(truth: Column, output: Column) -> bool:
    """Where the values show no agreement, as for a model with no skill, only the names can make a pair."""
    if names.as_truth(truth) > 1:
        return names.as_output(output) > 0
    is_like_an_outcome = truth.is_numeric or truth.is_yes_or_no or truth.is_named(names.EVENT)
    return output.is_named(names.PREDICTION) or (names.as_output(output) == 2 and is_like_an_outcome)


def _truth_evidence(file: Survey, truth: Column, output: Column, fit: float, best_fit: float) -> float:
    """From 1 it is taken for the truth. Under 0 it never is, unless the user says so."""
    by_name = names.as_truth(truth)
    if by_name > 2:
        return by_name
    is_derived = fit == 1 or (len(truth.values) > 30 and is_cut_from(truth, output))
    if is_derived and by_name < 2 and not truth.is_named(names.EVENT):  # It may be the model's own answer again.
        return -1
    if not fit and best_fit:  # The model follows another column, so the name may mislead.
        return min(by_name, 0.5)
    if by_name >= 2 or (by_name > 1 and (fit or output.is_named(names.PREDICTION))):
        return by_name
    if truth.is_named(f"{names.KNOWN_BEFORE} {names.MODEL} {names.RIVAL}") and not truth.words <= output.words:
        return -1
    if names.as_output(truth) == 2 and not output.is_named(names.PREDICTION):  # As two models' scores are.
        return -1
    if fit and truth.words and truth.words - {"is", "flag"} < output.words and not names.as_output(truth):
        return 2  # As `churn` beside `churn_probability`.
    if fit and fit == best_fit:
        # PyCaret puts the truth just before its own columns.
        after = file.columns[file.columns.index(truth) + 1 :][:1]
        if [column.name for column in after] == ["prediction_label"]:
            return 2
        if by_name or names.is_event(truth):
            return 1
    return min(by_name, 0.5) + (0.2 if names.is_event(truth) else 0)


def with_rivals(pairs: list[Pair], is_alike: Callable[[Pair, Pair], bool] = lambda *_: True) -> Iterator[Pair]:
    """Of several columns that are named as predictions of one truth, one is the model's and the rest are rivals."""
    for truth in dict.fromkeys(pair.truth for pair in pairs):
        own = [pair for pair in pairs if pair.truth is truth]
        models = [pair for pair in own if pair.for_output >= 2 and names.as_output(pair.output)]
        if models:
            lead = min(models, key=lambda pair: (not pair.fit, -pair.for_truth, *precedence(pair.output), pair.fit < 0))
            rivals = [pair for pair in models if pair is not lead and _is_rival(pair) and is_alike(pair, lead)]
            possible = [
                pair.output
                for pair in own
                if 0 < pair.for_output < 2 and names.as_truth(pair.output) == 0 and pair.fit and is_alike(pair, lead)
            ]
            yield replace(lead, rivals=tuple(rivals), possible_rivals=tuple(possible))
        yield from (pair for pair in own if pair not in models and not (models and pair.for_output < 2))


def precedence(output: Column) -> tuple[bool, float, int]:
    """A baseline comes last, and a later version before an earlier one. Otherwise the file's order holds."""
    version = re.search(r"(?<![a-z])v(\d+)$", output.name.lower())
    return output.is_named(names.RIVAL), -names.as_output(output), -int(version[1]) if version else 0


def _is_rival(pair: Pair) -> bool:
    return pair.fit != 0 or pair.output.is_named(names.RIVAL)
