"""Which rows were scored, whether they were new to the model, and what they cannot show."""

from collections.abc import Iterator

from evalsheet.results import Point, Results
from evalsheet.wording.dependence import dependence_phrase, doubt_about_every_range
from evalsheet.wording.names import named
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import listing

FEW_ROWS = 30


def which_rows(results: Results, detail: str, *, dependence_is_said: bool) -> Iterator[str]:
    setup, card = results.setup, results.settings
    yield _how_many(results)
    yield detail
    if card.where:
        rules = (f"“{name}” is {' or '.join(f'“{value}”' for value in values)}" for name, values in card.where.items())
        yield f"Only rows where {listing(rules)} are used."
    if setup.ignored:
        yield f"Another {count(setup.ignored, 'row')} had a truth that the card says to ignore."
    if setup.effective_n:
        yield f"They are weighted, and carry the information of about {number(setup.effective_n, 1)} equal rows."
    if setup.dependence and not dependence_is_said:
        yield f"They {listing(dict.fromkeys(map(dependence_phrase, setup.dependence)))}."
    if card.shift and setup.subject:
        yield f"This is the set “{setup.subject}”, and the reference is “{card.shift.reference}”."
    elif card.shift:
        yield f"This is the reference set, “{card.shift.reference}”."


def _how_many(results: Results) -> str:
    setup, data = results.setup, results.settings.data.evaluation
    repeats = any(dependent.source in ("ids", "runs", "copies") for dependent in setup.dependence)
    cases = "rows" if repeats or (setup.dependence and setup.cases == "cases") else setup.cases
    kind = "test " if results.settings.split and not cases.startswith("test") else ""
    sentence = f"{setup.n:,} {kind}{cases if setup.n > 1 else 'row'}"
    if data.name:
        sentence += f" from {data.name}"
    if data.period:
        sentence += f", {data.period}"
    return f"{sentence.removesuffix('.')}."


def whether_held_out(results: Results, tasks_own: str) -> str:
    """Empty if that is unknown, which is one of the doubts."""
    held_out, later = results.check("held_out"), results.check("later")
    if not (held_out and _is_known_whether_held_out(results)):
        return ""
    if held_out.holds is False:
        return "Some test rows were also used to build the model."
    if later and later.holds is False:
        return "The model was trained on later rows."
    if tasks_own:
        return tasks_own
    if not results.settings.split:
        return "They were tested in rounds, each on cases held back from training (cross-validation)."
    sentence = "The file says that the test rows were kept out of training."
    if held_out.status == "checked":
        sentence = "None shares an id with the rows used to build the model."
    is_later = later and later.status == "checked" and results.setup.parts
    return f"None is earlier than the training rows. {sentence}" if is_later else sentence


def doubts_about_the_rows(results: Results, *, heavy_tailed: bool) -> Iterator[Point]:
    setup = results.setup
    if setup.n < FEW_ROWS:
        few = f"With only {count(setup.n, 'case')}, every figure here is very rough, and could be far out in use."
        yield Point(text=few)
    if not _is_known_whether_held_out(results):
        unseen = f"Nothing shows that these {setup.cases} were new to the model."
        yield Point(text=f"{unseen} If it had seen them, it will do worse in use.", evidence="protocol")
    if setup.n >= FEW_ROWS:
        yield Point(text=doubt_about_every_range(setup), severity="note")
        yield Point(text=_too_rare_to_see(results, heavy_tailed=heavy_tailed), severity="note")


def _is_known_whether_held_out(results: Results) -> bool:
    return bool((check := results.check("held_out")) and check.status != "unknown")


def _too_rare_to_see(results: Results, *, heavy_tailed: bool) -> str:
    """On independent rows, a rate's own interval allows for rare faults. One for a mean of misses cannot."""
    setup = results.setup
    # A fault may lie in one small benchmark, so no one bound holds for a suite.
    if len(results.suite) > 1:
        return ""
    clusters = min((d for d in setup.dependence if d.kind == "cluster"), key=lambda d: d.units, default=None)
    passed = [results.measures[gate.metric] for gate in results.gates if gate.status == "pass"]
    is_open_ended = "mae" in results.measures or any(measure.unit in ("target", "number") for measure in passed)
    if not (heavy_tailed or (passed and (is_open_ended or clusters))):
        return ""
    units, what = clusters.units if clusters else setup.effective_n or setup.n, "case"
    if clusters and clusters.source in ("card", "people"):
        what = named(clusters.column)
    # The rule of three: a sample lacks something this rare one time in twenty.
    if (rarity := units // 3) < 2:
        return ""
    in_every = number(rarity, 2, whole=False)
    return f"The test is too small to rule out a fault that strikes under 1 {what} in {in_every}."
