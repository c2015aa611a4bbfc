"""`rows`, `daily` and `entry`, which agree in Lua and JavaScript, with or without the solver."""

import json

import pytest

from pipeline import Library
from tests.interpreters import LUAS, Raised, lua_calls, node_calls


def without_nulls(value):
    if isinstance(value, list):
        return list(map(without_nulls, value))
    return {key: item for key, item in value.items() if item is not None}


@pytest.fixture(params=[[], ["--data-only"]], ids=["full", "data only"])
def load_libraries(request, export):
    def load(run, name=LUAS[0]):
        lua, js = (export(run, f"a.{format}", *request.param) for format in ("lua", "js"))
        return lua_calls(name, lua.read_text("utf-8")), node_calls(
            f"const functions = require({json.dumps(str(js))});"
        )

    return load


@pytest.mark.parametrize("name", LUAS)
def test_rows_are_easiest_first_and_days_do_not_repeat(classic, rows, load_libraries, name):
    lua, node = load_libraries(classic, name)
    options = {"level": ["hard", "expert"], "needs_fractions": False}
    expected = [
        row for row in rows(classic) if row["level"] in options["level"] and not row["needs_fractions"]
    ]
    expected.sort(key=lambda row: row["difficulty"])
    with node as js:
        puzzles = lua("rows", options)
        assert [(each["cards"], each["difficulty"]) for each in puzzles] == [
            (row["cards"], row["difficulty"]) for row in expected
        ]
        assert without_nulls(js("rows", options)) == puzzles
        days = [lua("daily", day, options) for day in range(-7, len(expected) - 7)]
        assert sorted(map(str, days)) == sorted(map(str, puzzles))
        assert lua("daily", len(expected) - 7, options) == days[0]
        for day, seed in [(-7, 0), (0, 5), (20_816, 2**31 - 1), (2**31 - 1, 1)]:
            assert without_nulls(js("daily", day, {"seed": seed})) == lua("daily", day, {"seed": seed})


def test_bad_options_and_empty_selections(classic, load_libraries):
    lua, node = load_libraries(classic)
    with node as js:
        assert js("rows", {"size": 9}) == lua("rows", {"size": 9}) == []
        assert js("daily", 1, {"size": 9}) is lua("daily", 1, {"size": 9})[0] is None
        for call in [("daily", 1.5), ("daily", "today"), ("rows", {"level": ["hard", "silly"]})]:
            assert lua(*call)[0] is None
            with pytest.raises(Raised, match="RangeError"):
                js(*call)


def test_nearest_and_first_miss_are_exported(make_run, load_libraries, export):
    run = make_run(cards="1-4", sizes=3, nearest=True, first_miss=True).output
    lua, node = load_libraries(run)
    with node as js:
        entry = lua("entry", "A A 2")
        assert (entry["nearest"], entry["first_miss"], entry["solutions"]) == (4, 5, [])
        assert without_nulls(js("entry", "A A 2")) == entry
        assert js("lookup", "1 1 2") == lua("lookup", "1 1 2") == []
        assert without_nulls(js("rows")) == lua("rows") and all(each["solution"] for each in lua("rows"))
    for path in (run, export(run, "a.sqlite")):
        assert Library.open(path).lookup([1, 1, 2]).nearest == 4
    assert json.loads(export(run, "a.json").read_text())["hands"]["1,1,2"]["24"]["first_miss"] == 5


@pytest.mark.parametrize("name", ["a.lua", "a.js"])
def test_a_few_rows_of_data_take_a_few_kilobytes(make_run, export, name):
    text = export(make_run(cards="1-9", sizes=1).output, name, "--data-only").read_bytes()
    assert len(text) < 10_000 and b"hint" not in text
