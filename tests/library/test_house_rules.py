"""Libraries of runs that have house rules or negative numbers."""

import csv
import json
import sqlite3
from contextlib import closing, contextmanager

import pytest

from pipeline import Library, Rules, check
from tests.commands import command, manifest_of
from tests.interpreters import lua_calls, node_calls
from tests.shared_runs import finished

RULES = {"roots": True, "signs": True, "joins": True, "faces": 10}


@pytest.fixture(scope="module")
def house_run(tmp_path_factory):
    return finished(tmp_path_factory, cards="-4..-1, 4, 9-K", sizes="1-2", targets="-12..12", rules=RULES)


@contextmanager
def script_caller(path, interpreter):
    """Yield a function that calls into an export. Lua's `nil, message` result becomes None."""
    if interpreter == "node":
        with node_calls(f"const functions = require({json.dumps(str(path))});") as call:
            yield call
    else:
        in_lua = lua_calls(interpreter, path.read_text("utf-8"))
        yield lambda *values: result[0] if isinstance(result := in_lua(*values), tuple) else result


@pytest.mark.parametrize("interpreter", ["node", "lua51", "lua54"])
def test_a_script_looks_up_deals_and_checks(house_run, rows, export, interpreter):
    path = export(house_run, "a.js" if interpreter == "node" else "a.lua")
    with script_caller(path, interpreter) as call:
        for row in rows(house_run):
            expected = [row["solution"]] if row["solvable"] else []
            assert call("lookup", row["cards"][::-1], row["target"]) == expected
            assert not expected or call("check", *expected, row["hand"], row["target"])["ok"]
        assert call("lookup", "k, -2", "-5") == call("lookup", [-2, 10], -5) != []
        assert call("check", "√9-Q", "9 J", -7)["ok"]

        for seed in range(10):
            dealt = call("deal", {"size": 2, "target": -3, "seed": seed})
            assert (len(dealt["cards"]), dealt["target"]) == (2, -3)
            assert check(dealt["solution"], dealt["cards"], -3, Rules(**RULES)).ok
        assert call("deal", {"target": -99}) is None

        # The library lacks this hand, which only a root solves.
        assert call("solve", [8, 9], 24) is call("hint", [8, 9], 24) is None
        assert not call("check", "no solution", [8, 9], 24)["ok"]
        assert call("check", "no solution", [4], 11)["ok"]


@pytest.mark.parametrize("name", ["a.js", "a.lua"])
def test_a_single_negative_target_is_the_default(house_run, export, name):
    with script_caller(
        export(house_run, name, "--targets", "-8"), "node" if name == "a.js" else "lua54"
    ) as call:
        assert call("lookup", "-2 4") == call("lookup", "-2 4", -8) != []


def test_the_run_and_the_data_exports_have_every_row(house_run, rows, export):
    hands = json.loads(export(house_run, "a.json").read_bytes())["hands"]
    with export(house_run, "a.csv").open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    with Library.open(house_run) as run, Library.open(export(house_run, "a.sqlite")) as database:
        assert run.rules == database.rules == Rules(**RULES)
        assert database.lookup("K -2", -5).cards == (-2, 10)
        assert database.lookup("8 9", 24, fallback=True).solvable
        for row, line in zip(rows(house_run), lines, strict=True):
            entry = run.lookup(row["cards"], row["target"])
            assert entry == database.lookup(row["hand"], row["target"])
            assert entry.solution == row["solution"]
            assert hands[line["key"]][line["target"]]["solutions"] == entry.solutions
            assert check(line["solution"], row["cards"], row["target"], run.rules).ok == row["solvable"]
            assert not line["solution"].startswith("-")  # a spreadsheet would treat it as a formula


def test_filters(house_run, export, tmp_path):
    hands = json.loads(export(house_run, "a.json", "--targets", "-3..-2", "--difficulty").read_bytes())[
        "hands"
    ]
    assert list(hands["-2"]) == ["-3", "-2"]
    assert hands["-2"]["-2"]["level"] == "easy"
    result = command("export", house_run, "--to", tmp_path / "b.json", "--unique")
    assert (result.status, "solutions are not counted" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("settings", "version"),
    [
        ({}, 1),
        ({"rules": {"fractions": False, "powers": False}}, 1),
        *(({"rules": {rule: True}}, 2) for rule in ("signs", "powers", "factorials", "roots", "joins")),
        ({"rules": {"faces": 1}}, 2),
        ({"cards": "-1..1"}, 2),
        ({"targets": "-1..1"}, 2),
        ({"nearest": True}, 2),
    ],
    ids=str,
)
def test_format_2_is_used_only_if_the_first_release_would_misread_the_run(
    make_run, export, settings, version
):
    run = make_run(**{"cards": "1-2", "sizes": 2} | settings).output
    with closing(sqlite3.connect(export(run, "a.sqlite"))) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (version,)
    assert manifest_of(run)["format_version"] == version
    assert json.loads(export(run, "a.json").read_bytes())["format_version"] == version
