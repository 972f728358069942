"""A gate on one benchmark of a suite, or on each. It is judged as it would be in a report on that benchmark alone."""

from typing import Any, NamedTuple

from evalsheet.analysis.benchmarks import each_benchmark
from evalsheet.analysis.gate_evidence import UnusableGateError
from evalsheet.analysis.study import Study
from evalsheet.card.gates import BENCHMARK
from evalsheet.card.gates import Gate as Condition
from evalsheet.errors import quote, quote_all, suggest
from evalsheet.results import Gate, Results
from evalsheet.text import fold
from evalsheet.wording.gates import gate_rule, gate_title
from evalsheet.wording.names import named
from evalsheet.wording.phrases import lower


class Alone(NamedTuple):
    study: Study[Any, Any]
    results: Results
    condition: Condition


def benchmarks_gated(study: Study[Any, Any], results: Results, gate: Condition) -> dict[str, Alone]:
    """Empty for a gate on the whole."""
    named, groups = gate.at.get(BENCHMARK), study.card.apart_from_benchmarks(gate.in_each)
    if not study.benchmarks or (named is None and groups == gate.in_each):
        return {}
    if groups:
        cause = f"one gate cannot divide the rows both by benchmark and by {quote_all(groups)}."
        raise UnusableGateError(cause, "Use a gate for each.")
    at = {key: value for key, value in gate.at.items() if key != BENCHMARK}
    own = gate.model_copy(update={"at": at, "in_each": []})
    chosen = {
        name: Alone(alone, results.benchmarks[name], own)
        for name, alone in each_benchmark(study)
        if named is None or fold(name) == fold(str(named))
    }
    if not chosen:
        raise UnusableGateError(f"there is no benchmark {quote(named)}.", suggest(str(named), study.benchmarks))
    _require_one_meaning(gate, chosen)
    return chosen


def _require_one_meaning(gate: Condition, chosen: dict[str, Alone]) -> None:
    """A comparison follows each benchmark's own direction. A bound or a margin has one direction and one unit."""
    measures = [measure for each in chosen.values() if (measure := each.results.measures.get(gate.metric))]
    has_units, has_directions = (len({getattr(each, key) for each in measures}) > 1 for key in ("unit", "better"))
    if (has_units and (gate.margin or not gate.against)) or (has_directions and not gate.against):
        cause = f"the benchmarks differ in {'scale' if has_units else 'direction'}, so no one figure suits them all."
        raise UnusableGateError(cause, "Give each its own `gates`, under `benchmarks`.")


def of_the_suite(results: Results, gate: Condition, judged: dict[str, Gate], worst: str) -> Gate:
    """The worst benchmark's gate, in words that say which that is."""
    found = judged[worst]
    update: dict[str, Any] = {"rule": gate_rule(gate), "title": gate_title(results.benchmarks[worst], gate)}
    update["brief"] = found.brief and f"On “{named(worst)}”, {lower(found.brief)}"
    if len(judged) > 1:
        passed = sum(each.status == "pass" for each in judged.values())
        update["observed"] = f"{passed:,} of {len(judged):,} benchmarks pass. Worst is “{worst}”. {found.observed}"
    if found.status == "pass" and gate.rows == "all" and results.setup.shifted and not results.setup.subject:
        reason = "Benchmarks are not measured within each test set. With `rows: reference`, the gate does without that."
        update |= {"status": "inconclusive", "reason": reason}
    return found.model_copy(update=update | {"slice": {BENCHMARK: worst}})
