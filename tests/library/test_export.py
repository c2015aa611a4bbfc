import csv
import json
import shutil

import duckdb
import pandas as pd
import pytest

from pipeline import Library, Rules, check
from pipeline.library import exporting
from tests.commands import command

FORMATS = ["lua", "json", "sqlite", "csv"]


def read_json_entries(path):
    hands = json.loads(path.read_text())["hands"]
    return {(key, int(target)): entry for key, group in hands.items() for target, entry in group.items()}


def row_key(row):
    return row["hand"].replace(" ", ","), row["target"]


def test_json_has_every_row_and_says_what_it_covers(tiles, rows, export):
    path = export(tiles, "a.json")
    assert read_json_entries(path) == {
        row_key(row): {name: row[name] for name in ("solvable", "needs_fractions", "n_distinct")}
        | {"solutions": [row["solution"]] if row["solvable"] else []}
        for row in rows(tiles)
    }
    library = json.loads(path.read_text())
    assert library["format_version"] == 1
    assert Rules(**library["rules"]) == Rules(fractions=False, use_all=False)
    assert (library["coverage"]["sizes"], library["coverage"]["targets"]) == ("1-2, 4", "0-119")


def test_csv_is_a_plain_table_whose_answers_are_not_dates(tiles, rows, export):
    path = export(tiles, "a.csv", "--sizes", 2)
    with path.open(newline="") as file:
        table = {(row["key"], int(row["target"])): row for row in csv.DictReader(file)}
    assert list(table) == [row_key(row) for row in rows(tiles) if row["n_cards"] == 2]
    assert table["6,12", 2]["solution"] == "12/6 = 2"
    assert table["6,12", 5]["solvable"] == "false"
    for (_, target), row in table.items():
        verdict = check(row["solution"], row["cards"], target, Rules(use_all=False))
        assert verdict.ok == (row["solvable"] == "true")
    assert json.loads(pd.read_csv(path)["about"][0])["coverage"]["sizes"] == "2"
    assert duckdb.read_csv(str(path)).shape[0] == len(table)


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_rows_give_the_same_bytes(make_run, make_job, export, format):
    files = []
    for name in ("one", "two"):
        make_run(name, cards="1-6", name=name)
        files.append(export(make_job(name).output, f"{name}.out", "--format", format))
    assert files[0].read_bytes() == files[1].read_bytes()


@pytest.mark.parametrize(
    ("flags", "passes"),
    [
        (["--solvable"], lambda row: row["solvable"]),
        (["--unsolvable"], lambda row: not row["solvable"]),
        (["--needs-fractions"], lambda row: row["needs_fractions"]),
        (["--unique", "--no-needs-fractions"], lambda row: row["n_distinct"] == 1 > row["needs_fractions"]),
        (["--level", "Hard,expert"], lambda row: row["level"] in ("hard", "expert")),
    ],
)
def test_filters_work_with_or_without_their_columns(classic, bare, rows, export, flags, passes):
    expected = {row_key(row): (row["solutions"][:1]) for row in rows(classic) if passes(row)}
    for folder in (classic, bare):
        found = read_json_entries(export(folder, "a.json", *flags))
        assert {name: entry["solutions"][:1] for name, entry in found.items()} == expected


def test_a_row_that_is_filtered_out_is_not_covered(classic, export):
    with Library.open(export(classic, "a.db", "--level", "expert")) as library:
        assert library.coverage["levels"] == "expert"
        assert library.lookup([3, 3, 8, 8]).level == "expert"
        assert library.lookup([1, 2, 3, 4]) is None


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sizes", "5"], "the run has 4"),
        (["--targets", "9-1"], "--targets is '9-1'"),
        (["--level", "tough"], "choose from easy"),
        (["--level", "easy", "--unsolvable"], "has no level"),
        (["--level", "easy", "--needs-fractions"], "no row of the run matches"),
    ],
)
def test_a_rejected_export_keeps_the_old_file(bare, tmp_path, flags, message):
    (old := tmp_path / "a.lua").write_text("old")
    result = command("export", bare, "--to", old, *flags)
    assert (result.status, message in result.err) == (2, True), result.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("name", "flags"), [("a.lua", []), ("a.lua", ["--level", "easy"]), ("a.js", [])])
def test_lua_and_javascript_have_a_row_limit(bare, tmp_path, monkeypatch, name, flags):
    monkeypatch.setattr(exporting, "MAX_EMBEDDED_ROWS", 10)
    result = command("export", bare, "--to", tmp_path / name, *flags)
    assert (result.status, "--format sqlite" in result.err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("destination", ["run/manifest.json", "run/results/new.csv", "link.json", "run"])
def test_an_export_never_overwrites_a_run(classic, tmp_path, destination):
    folder = shutil.copytree(classic, tmp_path / "run")
    (tmp_path / "link.json").symlink_to(folder / "manifest.json")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert command("export", classic, "--format", "json", "--to", tmp_path / destination).status == 2
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_stored_counts_of_ten_cards_can_be_filtered(make_run, export):
    folder = make_run(cards="1-2", sizes=10, targets=20, rules={"operators": "+"}).output
    assert list(json.loads(export(folder, "a.json", "--unique").read_text())["hands"]) == ["2," * 9 + "2"]
