"""The benchmarks' jobs still run. Nothing here is timed."""

import pytest

from benchmarks import jobs
from benchmarks.wide import JOBS
from evalsheet import evaluate


@pytest.mark.parametrize(("name", "unit", "suffix"), [(name, unit, suffix) for name, unit, _, suffix in JOBS])
def test_a_job_gives_its_headline(name, unit, suffix, tmp_path):
    job, size = getattr(jobs, name), {"rows": 30_000 if name == "rare_positives" else 2000, "clusters": 50}.get(unit, 4)
    results = evaluate(jobs.save(job, size, tmp_path, suffix))
    assert results.value(results.setup.headline) is not None
