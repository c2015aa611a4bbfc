"""DataFrames in and out, and the calls that must do without pandas."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pipeline import InputError, Rules, annotate, read_run, run
from tests.commands import ROOT, subprocess_command

STORED = ROOT / "tests/fixtures/format-1"


def test_read_run_gives_what_pandas_reads(tiles):
    pd.testing.assert_frame_equal(read_run(tiles), pd.read_parquet(tiles / "results"))
    assert list(read_run(str(tiles), ["solvable", "hand"])) == ["solvable", "hand"]
    assert list(read_run(tiles, columns="cards")) == ["cards"]
    with pytest.raises(InputError, match="no column 'level': choose from hand, cards"):
        read_run(tiles, ["level"])


def test_read_run_takes_a_job_or_the_result_of_run(make_job):
    job, other = make_job("one", sizes=1, name="one"), make_job("two", sizes=2, name="two")
    with pytest.raises(InputError, match="is not a run"):
        read_run(job)
    result, other_result = run(job), run(other)
    for source in (job, result):
        pd.testing.assert_frame_equal(read_run(source), read_run(job.output))
    pd.testing.assert_frame_equal(read_run([job, other_result]), read_run([job.output, other.output]))
    with pytest.raises(InputError, match="holds a run with other settings"):
        read_run(make_job("one", sizes=1, targets=10))


@pytest.mark.parametrize("source", [None, 3, {"output": "data/n4"}, [3], [["data/n4"]]], ids=repr)
def test_read_run_says_what_it_takes(source):
    with pytest.raises(InputError, match="a job, or the result of run") as raised:
        read_run(source)
    assert raised.value.field == "path"


def test_read_run_refuses_a_damaged_shard(tmp_path):
    folder = shutil.copytree(STORED / "finished", tmp_path / "run")
    (folder / "results/part-00001.parquet").unlink()
    with pytest.raises(InputError, match=r"part-00001\.parquet is missing"):
        read_run(folder)


def test_annotating_a_runs_puzzles_gives_its_rows(classic):
    rows = read_run(classic)
    found = annotate(rows[["cards", "target"]], difficulty=True, count_paths=True)
    shared = [name for name in rows if name in found]
    assert len(shared) == 10
    pd.testing.assert_frame_equal(found[shared], rows[shared], check_dtype=False)


def test_the_frame_keeps_its_index_and_types_and_is_not_changed():
    frame = pd.DataFrame(
        {
            "set": ["6 4", None, "4 6", "0.5 2"],
            "goal": [24, 24, np.nan, 1],
            "reply": ["4*6", "", pd.NA, "2*0.5"],
            "solvable": pd.Categorical([*"abab"]),
        },
        index=["x", "x", "y", "z"],
    )
    before = frame.copy()
    found = annotate(
        frame, cards_column="set", target_column="goal", answer_column="reply", target=24, lang="zh"
    )
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(found.iloc[:, :4], before)
    assert found.census_solvable.tolist() == [True, pd.NA, True, True]
    assert found.n_distinct.dtype == "Int64"
    assert found.duplicate_of.tolist() == [pd.NA, pd.NA, 1, pd.NA]
    assert found.answer_ok.tolist() == [True, pd.NA, False, True]
    assert found.answer_message.iloc[0] == "正确：结果是 24。"
    assert found.error.notna().tolist() == [False, True, False, False]


def test_rules_come_whole_or_one_by_one():
    frame = pd.DataFrame([[3, 3, 8, 8], [4, 6, 7, None]])
    assert annotate(frame, cards_column=[0, 1, 2, 3], fractions=False).solvable.tolist() == [False, False]
    found = annotate(frame, cards_column=[0, 1, 2, 3], rules=Rules(use_all=False), operators="*")
    assert found.solution.tolist() == ["3*8", "4*6"]
    with pytest.raises(InputError, match="no keyword 'fraction'"):
        annotate(frame, fraction=False)


def test_an_empty_frame_gets_its_columns():
    found = annotate(pd.DataFrame({"nums": []}), difficulty=True)
    assert found.empty and {"solvable", "level", "solution", "error"} < set(found)


def test_solve_check_and_a_look_up_in_sqlite_do_without_pandas():
    script = """
import sys
from pipeline import Library, check, difficulty, solve
library = Library.open(sys.argv[1])
print(solve("1 2 3 4 5 6").n_distinct, check("4*6", "4 6").ok, difficulty("4 6").level)
print(library.lookup("3 3 8 8").solution, library.lookup("4 6", fallback=True).solution)
print({"pandas", "pyarrow"} & set(sys.modules))"""
    completed = subprocess_command("-c", script, STORED / "finished.sqlite", module=None)
    assert completed.out.split()[1:] == ["True", "easy", "8/(3-8/3)", "4*6", "set()"], completed.err


def test_census24_is_another_name_for_the_command():
    program = Path(sys.executable).with_name("census24")
    done = subprocess.run([program, "solve", "1", "1"], capture_output=True, text=True)
    assert done.returncode == 1 and "1 1 is unsolvable" in done.stdout
    assert subprocess.check_output([program, "solve", "-h"], text=True).startswith("usage: census24 solve")


@pytest.mark.parametrize("kind", ["float32", "Float32", "float64", "float32[pyarrow]"])
def test_a_float_cell_stands_for_the_decimal_that_it_prints_as(kind):
    frame = pd.DataFrame({"a": [0.1, 4], "b": [240, 6], "c": [None, 1]}).astype(kind)
    assert annotate(frame, cards_column=["a", "b", "c"]).hand.tolist() == ["0.1 240", "1 4 6"]


def test_odd_arguments_are_understood_or_refused(make_run):
    frame = pd.DataFrame({"nums": ["4 6"], 3: ["3 8"]})
    assert annotate(frame, cards_column=None).hand[0] == "4 6"
    assert annotate(frame, cards_column=np.int64(3)).hand[0] == "3 8"
    with pytest.raises(InputError, match="count_distinct is 'no'"):
        annotate(frame, count_distinct="no")
    folder = make_run(sizes=1).output
    for columns in (3, []):
        with pytest.raises(InputError, match="choose from hand"):
            read_run(folder, columns)
