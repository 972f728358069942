"""The benchmarks' jobs still run. Nothing here is timed."""

import inspect

import pytest

from benchmarks import jobs, search, weak_spots
from benchmarks.wide import JOBS
from evalsheet import evaluate


@pytest.mark.parametrize(("name", "unit", "suffix"), [(name, unit, suffix) for name, unit, _, suffix in JOBS])
def test_a_job_gives_its_headline(name, unit, suffix, tmp_path):
    sizes = {"rows": 30_000 if name == "rare_positives" else 200, "tokens": 200, "clusters": 20}
    job, size = getattr(jobs, name), sizes.get(unit, 3)

    def small(size, rng):
        """Some jobs keep their rows at a large number while something else grows. One grouping is enough."""
        has_fixed_rows = unit != "rows" and "rows" in inspect.signature(job).parameters
        frame, card = job(size, rng, rows=200) if has_fixed_rows else job(size, rng)
        return frame, card | {"groups": card.get("groups", [])[:1]}

    results = evaluate(jobs.save(small, size, tmp_path, suffix))
    assert results.value(results.setup.headline) is not None


def test_the_search_job_has_lists_of_a_thousand(tmp_path):
    results = evaluate(search.save(tmp_path, queries=4))
    assert (results.setup.n, results.series["queries"].facts["longest"]) == (4, 1000)


def test_the_job_for_weak_spots_searches_30_columns(tmp_path):
    assert len(evaluate(weak_spots.save(tmp_path, rows=400)[1]).exploration.columns) == 30
