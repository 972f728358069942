"""A suite of behavioural tests, known by its capability and test columns."""

from collections.abc import Iterator

from evalsheet.guessing.guess import Guess, Guesser, named
from evalsheet.guessing.survey import Survey


def guess(file: Survey) -> Iterator[Guess]:
    roles = {"capability": file.named("capability"), "test": file.exactly("test", "test_name")}
    if not all(roles.values()):
        return
    roles["type"] = file.exactly("type", "test_type")
    if passed := file.named("pass passed"):
        roles["passed"] = passed
    else:
        roles["prediction"] = file.exactly("prediction", "predicted", "label")
        roles["expected"] = file.named("expected")
        roles["original"] = file.exactly("original", "original_label", "original_prediction")
        by_score = {key: file.exactly(key) for key in ("score", "original_score", "direction")}
        roles |= by_score if all(by_score.values()) else {}
    yield Guess(9, {"task": "behaviour"} | named(**roles), others=list(filter(None, roles.values())))


GUESSER = Guesser(guess)
