"""Dask's worker processes and a local Spark give what a file gives, even when a worker dies part way."""

import os
import shutil
import signal

import dask
import dask.dataframe as dd
import numpy as np
import pytest
from manual import ON_ENGINES, blocks
from support import ROOT

from evalsheet import InputError, evaluate, load
from evalsheet.reading.table import Request
from evalsheet.streaming import on_dask

CARD = {"name": "Test", "task": "binary", "truth": "y", "score": "p", "groups": ["g"]}


@pytest.fixture(scope="session")
def expected(rows):
    """From one partition, with the rows in another order."""
    with dask.config.set(scheduler="synchronous"):
        return evaluate(CARD, dd.from_pandas(rows[::-1].reset_index(drop=True), npartitions=1))


def assert_same(results, expected):
    assert results.setup.streamed
    assert results.setup.n == 6_000
    assert results.provenance.inputs[0].sha256 == expected.provenance.inputs[0].sha256
    ours, theirs = (each.to_frame()[["value", "low", "high"]].to_numpy(float) for each in (results, expected))
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)


def dying_once(folder):
    """A function that kills the worker that calls it seventh, when other partitions have been tallied."""
    driver = os.getpid()

    def visit():
        for call in range(7):
            try:
                (folder / str(call)).touch(exist_ok=False)
            except FileExistsError:
                continue
            if call == 6 and os.getpid() != driver:
                (folder / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return

    return visit


def parts_with_a_fault(rows, folder):
    faulty = rows.assign(p=rows.p.mask(rows.index == 4_004, 7.0))
    for number in range(3):
        faulty[2_000 * number : 2_000 * (number + 1)].to_parquet(folder / f"{number}.parquet", index=False)
    return str(folder)


def test_the_figures_are_those_of_a_table_in_memory(rows, expected):
    whole = evaluate(CARD, rows)
    assert expected.value("brier") == pytest.approx(whole.value("brier"), rel=1e-9)
    assert expected.value("roc_auc") == pytest.approx(whole.value("roc_auc"), abs=1e-4)


def test_dask_loses_a_worker(dask_client, rows, expected, tmp_path):
    visit = dying_once(tmp_path)
    frame = dd.from_pandas(rows, npartitions=4)
    frame = frame.map_partitions(lambda part: visit() or part, meta=frame._meta)
    with dask.config.set(scheduler=dask_client):
        assert_same(evaluate(CARD, frame), expected)
    assert (tmp_path / "killed").exists()


def test_dask_places_a_bad_row(dask_client, rows, tmp_path):
    frame = dd.read_parquet(parts_with_a_fault(rows, tmp_path))
    with dask.config.set(scheduler=dask_client), pytest.raises(InputError, match=r"row 5 of partitions\[2\].*outside"):
        evaluate(CARD, frame)


def test_dask_passes_over_empty_partitions_and_refuses_no_rows(rows, expected):
    frame = dd.from_pandas(rows.iloc[np.arange(12_000) % 6_000].reset_index(drop=True).reset_index(), npartitions=5)
    assert_same(evaluate(CARD, frame[frame["index"] >= 6_000]), expected)
    with pytest.raises(InputError, match="no rows"):
        evaluate(CARD, frame[frame.p > 1])


def test_rows_that_change_between_passes_are_refused(rows):
    class Counting:
        tally, add = staticmethod(len), staticmethod(int.__add__)

    frame = dd.from_pandas(rows, npartitions=2).map_partitions(lambda part: part.assign(p=np.random.random(len(part))))
    engine, request = on_dask.Engine(frame), Request({"p": "score"})
    assert engine.run(Counting(), request) == 6_000
    with pytest.raises(InputError, match="other rows when it was read again"):
        engine.run(Counting(), request)


def test_a_card_that_needs_its_rows_gets_them_if_they_fit(rows):
    frame = dd.from_pandas(rows.assign(k=rows.index % 3), npartitions=2)
    assert not evaluate(CARD | {"groups": [], "fold": "k"}, frame).setup.streamed


def test_spark_loses_a_worker(spark, rows, expected, tmp_path):
    visit = dying_once(tmp_path)

    def passing(batches):
        yield from batches
        visit()

    frame = spark.createDataFrame(rows).repartition(3, "p")
    assert_same(evaluate(CARD, frame.mapInArrow(passing, frame.schema)), expected)
    assert (tmp_path / "killed").exists()


def test_spark_gives_a_bad_rows_file_and_place(spark, rows, tmp_path):
    frame = spark.read.parquet(parts_with_a_fault(rows, tmp_path))
    with pytest.raises(InputError, match=r"row 5 of file:.*/2\.parquet, column 'p'.*outside"):
        evaluate(CARD, frame)


@pytest.mark.parametrize("code", blocks("python", [ON_ENGINES]), ids=["dask", "spark"])
def test_the_manuals_code_runs(code, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/loan-default", tmp_path / "loans"))
    # Spark's working folder is fixed when it starts.
    exec(code.replace("predictions.csv", str(tmp_path / "loans/predictions.csv")), {})
    streamed = load("report")
    assert streamed.setup.streamed
    assert streamed.value("recall") == pytest.approx(evaluate("card.yaml").value("recall"))
