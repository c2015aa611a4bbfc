"""Injects errors into a job's rows, which recomputing the rows must detect."""

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from pipeline import PipelineError
from pipeline.batch import computing, recheck, tasks
from pipeline.game.columns import COLUMNS
from pipeline.solver.options import SolverOptions
from tests.commands import command, manifest_of, rows_of

pytestmark = pytest.mark.slow

JOB = {
    "cards": "3-4",
    "sizes": 6,
    "targets": "24, 983",
    "count_paths": True,
    "difficulty": True,
    "nearest": True,
    "first_miss": True,
}


def corrupted(columns, name):
    values = columns[name]
    if name == "nearest":
        return pc.if_else(columns["solvable"], values, pc.add(values, 10_000))
    if name == "solution":
        return pc.binary_join_element_wise("(", values, ")", "")
    if values.type == pa.bool_():
        return pc.invert(values)
    return pc.utf8_upper(values) if values.type == pa.string() else pc.multiply(values, 2)


@pytest.fixture
def inject_error(monkeypatch):
    """Makes every shard store wrong values in one column."""
    shard_columns = tasks.shard_columns

    def inject_error(name):
        def with_an_error(*arguments):
            columns = shard_columns(*arguments)
            return columns | {name: corrupted(columns, name)} if name else columns

        monkeypatch.setattr(tasks, "shard_columns", with_an_error)

    return inject_error


@pytest.mark.parametrize("name", [*(column.name for column in COLUMNS), "solution"])
def test_a_job_with_a_wrong_column_stops_and_says_so(make_job, make_run, inject_error, monkeypatch, name):
    monkeypatch.setattr(recheck, "STARTUP_SECONDS", 10**5)  # so that no busy machine cuts the check short
    inject_error(name)
    with pytest.raises(PipelineError, match=f"failed its own check.* {name} is .* but recomputing it finds"):
        make_run(**JOB)
    job = make_job(**JOB)
    assert not manifest_of(job.output)["complete"] and not (job.reports / "summary.json").exists()
    assert list((job.output / "results").iterdir()) == [] and list(
        job.output.glob(".census24.failed/*.parquet")
    )
    inject_error(None)
    monkeypatch.setattr(recheck, "STARTUP_SECONDS", 1)
    assert rows_of(make_run(**JOB).output) == rows_of(make_run("clean", **JOB).output)
    assert not (job.output / ".census24.failed").exists()


def test_a_run_that_is_stopped_during_its_check_is_not_complete(make_job, make_run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(computing, "check_sample", interrupt)
        make_run()
    assert "unfinished" in command("verify", make_job().output).out
    assert manifest_of(make_run().output)["complete"]


@pytest.mark.parametrize("method", ["per_hand", "by_value"])
@pytest.mark.parametrize("name", ["n_distinct", "n_paths", "nearest", "difficulty", "level", "solution"])
def test_a_recount_finds_what_the_audit_says_that_it_did_not_check(
    make_run, inject_error, monkeypatch, method, name
):
    monkeypatch.setattr(computing, "check_sample", lambda *_: None)
    inject_error(name)
    folder = make_run(options=SolverOptions(method), **JOB).output
    completed = command("verify", folder)
    assert completed.status == 0 and name in completed.out.partition("Not checked in any row:")[2]
    completed = command("verify", folder, "--recount", 6)
    assert completed.status == 1 and f": {name} is " in completed.out


def test_a_recount_takes_a_run_without_cores(make_run):
    folder = make_run(cards="-2..2", sizes=3, nearest=True).output
    completed = command("verify", folder, "--recount", 35)
    assert "recomputing 35 sampled rows" in completed.out and "Not checked" not in completed.out
    assert "not an independent check" in completed.out and "Another method" not in completed.out


def test_only_a_count_is_said_to_be_confirmed_by_another_method(make_run, caplog, monkeypatch):
    monkeypatch.setattr(recheck, "STARTUP_SECONDS", 10**5)
    caplog.set_level("INFO", "pipeline")
    make_run("house", cards="1-3", sizes=3, rules={"powers": True})
    make_run("uncounted", cards="1-3", sizes=3, count_distinct=False, count_paths=True, first_miss=True)
    assert caplog.text.count("not an independent check") == 2 and "Another method" not in caplog.text
    make_run("counted", options=SolverOptions("by_value"), cards="1-3", sizes=3)
    assert "Another method agrees on the counts of" in caplog.text
