"""The exported module, in real interpreters and inside a C++ program."""

import importlib
import re
import subprocess
from dataclasses import asdict
from functools import cache

import pytest

from pipeline import Rules, check, solve
from tests.checker.cases import examples, random_answers
from tests.commands import ROOT, command, program, skip_or_fail
from tests.interpreters import LUAS


@pytest.fixture(scope="module")
def modules(tmp_path_factory, classic, tiles):
    folder = tmp_path_factory.mktemp("lua")
    for name, run in {"answers": classic, "tiles": tiles}.items():
        assert command("export", run, "--to", folder / f"{name}.lua").status == 0
    return folder


def strict_runtime(name, folder):
    """Return an interpreter that has both modules loaded, cannot load code, and rejects unknown globals."""
    lua = importlib.import_module(f"lupa.{name}").LuaRuntime()
    lua.globals().package.path = str(folder / "?.lua")
    lua.execute("""
        load, loadstring, dofile, loadfile = nil
        local function refuse(_, name) error("global " .. name) end
        setmetatable(_G, {__index = refuse, __newindex = refuse})
        rawset(_G, "classic", (require "answers"))
        rawset(_G, "tiles", (require "tiles"))
    """)
    return lua


@pytest.fixture(scope="module", params=LUAS)
def lua(request, modules):
    return strict_runtime(request.param, modules)


def test_every_row_is_found(lua, classic, tiles, rows):
    for lookup, folder in [(lua.eval("classic.lookup"), classic), (lua.eval("tiles.lookup"), tiles)]:
        for row in rows(folder):
            found = lookup(lua.table_from(row["cards"][::-1]), row["target"])
            assert list(found.values()) == row.get("solutions", [row["solution"]] if row["solvable"] else [])


@pytest.mark.parametrize(
    "arguments", ["{1,2,3}", "{0,1,1,1}", "{13,13,13,14}", "{1,2,3,4}, 2", "{1,2,3,4.5}", "{1,2,{},4}", "nil"]
)
def test_not_covered_is_nil_and_a_message(lua, arguments):
    found, message = lua.eval(f"classic.lookup({arguments})")
    assert found is None
    assert message.startswith("not covered")


def test_cards_may_be_letters_or_floats_and_stay_in_their_order(lua):
    script = 'local cards = {5.0, "a", 5, 5} return classic.lookup(cards)[1], cards[2]'
    assert lua.execute(script) == (lua.eval('classic.lookup("1,5,5,5", 24)[1]'), "a")


@cache
def python_verdict(text, cards, target, rules, lang):
    """Return Python's verdict. An export decides "no solution" itself, but `check` needs `solvable`."""
    if_solvable, if_unsolvable = (
        check(text, cards, target, rules, lang, solvable=each) for each in (True, False)
    )
    return asdict(
        if_solvable if if_solvable == if_unsolvable or solve(cards, target, rules).solvable else if_unsolvable
    )


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_check_agrees_with_python(lua, lang):
    cases = [case for case in (*examples(), *random_answers(100)) if len(case.text) < 1000]
    for name, rules in [("classic", Rules()), ("tiles", Rules(fractions=False, use_all=False))]:
        judge = lua.eval(f"{name}.check")
        for case in cases:
            verdict = judge(
                case.text.encode(errors="surrogatepass"), lua.table_from(case.cards), case.target, lang
            )
            assert dict(verdict) == python_verdict(case.text, tuple(case.cards), case.target, rules, lang)


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ("", lambda row: row["solvable"]),
        ("level = 'hard', unique = true", lambda row: row["level"] == "hard" and row["n_distinct"] == 1),
        ("needs_fractions = true, size = 4, target = 24", lambda row: row["needs_fractions"]),
    ],
)
def test_deal_can_draw_each_matching_hand_and_no_other(lua, classic, rows, options, passes):
    expected = [(row["cards"], row["solution"], row["level"]) for row in rows(classic) if passes(row)]
    deal = lua.eval(f"function(f) return classic.deal{{random = function(n) return f(n) end, {options}}} end")
    totals = set()
    dealt = [deal(lambda total, n=n: totals.add(total) or n + 1) for n in range(len(expected))]
    assert [(list(each.cards.values()), each.solution, each.level) for each in dealt] == expected
    assert totals == {len(expected)}


def test_deal_explains_why_it_returns_no_puzzle(lua):
    assert lua.eval("#tiles.deal{size = 2}.cards") == 2
    assert "--difficulty" in lua.eval("tiles.deal{level = 'easy'}")[1]
    assert "no solvable hand" in lua.eval("classic.deal{size = 5}")[1]
    for options in ("level = '.*'", "colour = 1", "target = '%d'"):
        assert "is not an option" in lua.eval(f"classic.deal{{{options}}}")[1]


def test_a_seed_deals_the_same_in_every_interpreter(lua, modules):
    script = (
        "local t = {} for n = 1, 50 do t[n] = classic.deal{seed = n}.solution end return table.concat(t, ' ')"
    )
    dealt = lua.execute(script)
    assert dealt == strict_runtime("lua51", modules).execute(script)
    assert len(set(dealt.split())) > 40


def test_the_documented_cpp_program_runs(modules, tmp_path):
    compiler = program("g++")
    flags = subprocess.run(
        [program("pkg-config"), "--cflags", "--libs", "lua5.4"], capture_output=True, text=True
    )
    if flags.returncode:
        skip_or_fail("Lua's headers are not installed (liblua5.4-dev on Debian)")
    [source] = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs" / "libraries.md").read_text("utf-8"), re.S)
    (tmp_path / "embed.cpp").write_text(source)
    subprocess.run([compiler, "embed.cpp", "-o", "embed", *flags.stdout.split()], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "embed"], cwd=modules, text=True) == "8/(3-8/3)\n"
