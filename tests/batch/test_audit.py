"""`verify` on runs whose rows are wrong although their checksums are right."""

import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.commands import command, manifest_of, subprocess_command
from tests.tables import parquet


@pytest.fixture
def done(make_run):
    return make_run(cards=[1, 3, 4, 8], solutions=2, count_paths=True).output


def tamper(folder, change):
    file = folder / "results/part-00000.parquet"
    table = pq.read_table(file)
    rows = {row["hand"]: row for row in table.to_pylist()}
    change(rows)
    pq.write_table(pa.Table.from_pylist(list(rows.values()), table.schema), file)
    update_checksum(folder)


def update_checksum(folder):
    file, manifest = folder / "results/part-00000.parquet", manifest_of(folder)
    manifest["shards"][0]["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))


def solved_by(text):
    return {"solution": text, "solutions": [text]}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (solved_by("8+8+3+3"), "makes 22"),
        (solved_by("8*3"), "uses other cards"),
        (solved_by("8*3/(3-3)"), "divides by zero"),
        (solved_by("8/(3-8/3"), "not an expression"),
        (solved_by("(3-8)*(3-8)-1"), "negative step"),
        ({"solutions": []}, "solutions is []"),
        ({"solution": None}, "solution is None"),
        ({"needs_fractions": False}, "contradicts needs_fractions"),
        ({"n_distinct": 2}, "do not match"),
        ({"deals": 5}, "deals is 5, not 6"),
        ({"cards": [3, 3, 8, 9]}, "cards is"),
        ({"hand": "3 3 3 8"}, "the row for 3 3 8 8 and target 24 belongs here"),
        ({"n_paths": 5}, "the reference solver finds 4"),
        (
            {"solvable": False, "needs_fractions": False, "n_distinct": 0, "n_paths": 0}
            | {"solution": None, "solutions": []},
            "the reference solver finds True",
        ),
    ],
)
def test_a_wrong_row_fails(done, values, message):
    tamper(done, lambda rows: rows["3 3 8 8"].update(values))
    completed = command("verify", done, "--sample", 35)
    assert completed.status == 1
    assert message in completed.out and "part-00000.parquet" in completed.out


@pytest.mark.parametrize(
    ("settings", "values", "message"),
    [
        ({"nearest": True}, {"nearest": 23}, "nearest is 23, but solvable is True"),
        ({"first_miss": True}, {"first_miss": 24}, "first_miss is 24, but solvable is True"),
        (
            {"rules": {"fractions": False}},
            {"needs_fractions": True},
            "needs_fractions is set where it cannot",
        ),
        ({"rules": {"powers": True}}, {"solution": "3*4+1+8"}, "3*4+1+8 is refused"),
        ({"rules": {"powers": True}}, {"needs_fractions": True}, "contradicts needs_fractions"),
        (
            {"rules": {"fractions": False}, "solutions": 2},
            {"solution": "8+4*(1+3)", "solutions": ["8+4*(1+3)", "8/(4/3-1)"]},
            "8/(4/3-1) has a fraction",
        ),
    ],
)
def test_a_wrong_row_fails_with_other_columns_and_rules(make_run, settings, values, message):
    folder = make_run(cards={1: 1, 3: 1, 4: 1, 8: 1}, **settings).output
    tamper(folder, lambda rows: rows["1 3 4 8"].update(values))
    completed = command("verify", folder, "--sample", 0)
    assert completed.status == 1 and message in completed.out


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"text", "is not Parquet"), (parquet(pa.table({"hand": ["1"]})), "does not have the job's columns")],
    ids=["text", "other columns"],
)
def test_a_shard_that_is_another_file_fails(done, content, message):
    (done / "results/part-00000.parquet").write_bytes(content)
    update_checksum(done)
    completed = command("verify", done)
    assert completed.status == 1 and message in completed.out


def test_a_lost_row_fails(done):
    tamper(done, lambda rows: rows.pop("3 3 8 8"))
    assert "has 34 rows, not 35" in command("verify", done).out


def test_a_stray_file_fails(done):
    (done / "results/copy.parquet").write_bytes((done / "results/part-00000.parquet").read_bytes())
    assert command("verify", done)[:2] == (
        1,
        f"FAILED: {done}/results/copy.parquet is not a shard of this run: move it out\n",
    )


@pytest.mark.parametrize("name", [".DS_Store", "._part-00000.parquet", ".ipynb_checkpoints/notes.txt"])
def test_a_hidden_file_fails_only_if_it_is_parquet(done, name):
    (file := done / "results" / name).parent.mkdir(exist_ok=True)
    file.write_bytes(b"\0\0\0\1Bud1")
    assert command("verify", done, "--sample", 0).status == 0
    file.write_bytes((done / "results/part-00000.parquet").read_bytes())
    assert command("verify", done, "--sample", 0).status == 1


def test_a_correct_run_passes_without_the_engine(done):
    completed = subprocess_command(
        "-X", "importtime", "-m", "pipeline", "verify", done, "--sample", 99, module=None
    )
    assert completed.status == 0 and "agrees on 35 sampled rows" in completed.out
    assert "pipeline.game.reference" in completed.err and "pipeline.engine" not in completed.err
