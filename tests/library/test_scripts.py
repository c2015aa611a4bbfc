"""The API that the Lua and JavaScript exports share, and how the JavaScript export is loaded."""

import json
import re
import subprocess
from itertools import groupby

import pytest

from pipeline import Rules, check, solve
from tests.commands import command, program
from tests.interpreters import LUAS, Raised, lua_calls, node_calls

# These scripts expose each export's functions as "classic.solve" and so on. `deal_all` exhausts a dealer, and
# `finish_search` runs a search to its end, ten steps at a time.
JS_FUNCTIONS = """
const functions = {};
for (const name of ["classic", "tiles"]) {
  const library = require(`${FOLDER}/${name}.js`);
  for (const [key, value] of Object.entries(library)) functions[`${name}.${key}`] = value;
  functions[`${name}.deal_all`] = (options) => {
    const [deal, puzzles] = [library.dealer(options), []];
    for (let puzzle = deal(); puzzle; puzzle = deal()) puzzles.push(puzzle);
    return puzzles;
  };
  functions[`${name}.finish_search`] = (...args) => {
    const advance = library.search(...args);
    while (!advance(10));
    return advance(0);
  };
}
"""
LUA_FUNCTIONS = """
local functions = {}
for _, name in ipairs({ "classic", "tiles" }) do
  local library = require(name)
  for key, value in pairs(library) do functions[name .. "." .. key] = value end
  functions[name .. ".deal_all"] = function(options)
    local puzzles = {}
    for puzzle in assert(library.dealer(options)) do puzzles[#puzzles + 1] = puzzle end
    return puzzles
  end
  functions[name .. ".finish_search"] = function(...)
    local advance = library.search(...)
    while not advance(10) do end
    return advance(0)
  end
end
return functions
"""
SEVEN_CARDS = [1, 1, 1, 1, 1, 4, 6]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, classic, tiles):
    folder = tmp_path_factory.mktemp("scripts")
    for name, run in {"classic": classic, "tiles": tiles}.items():
        for suffix in ("lua", "js"):
            assert command("export", run, "--to", folder / f"{name}.{suffix}").status == 0
    return folder


@pytest.fixture(scope="module")
def node(folder):
    with node_calls(f"const FOLDER = {json.dumps(str(folder))};{JS_FUNCTIONS}") as call:
        yield call


def lua_with_exports(name, folder):
    return lua_calls(name, f"package.path = [[{folder}/?.lua]]{LUA_FUNCTIONS}")


@pytest.fixture(scope="module", params=LUAS)
def lua(request, folder):
    return lua_with_exports(request.param, folder)


@pytest.fixture(scope="module", params=["node", "lua51", "lua54"])
def call(request, folder):
    """Call into either language. Lua's `nil, message` becomes None, like JavaScript's null."""
    if request.param == "node":
        return request.getfixturevalue("node")
    in_lua = lua_with_exports(request.param, folder)
    return lambda *values: result[0] if isinstance(result := in_lua(*values), tuple) else result


def without_nulls(fields):
    return {name: value for name, value in fields.items() if value is not None}


def test_javascript_finds_every_row_and_no_other(node, classic, tiles, rows):
    for name, sample in [("classic", rows(classic)), ("tiles", rows(tiles)[::23])]:
        for row in sample:
            found = node(f"{name}.lookup", row["cards"][::-1], row["target"])
            assert found == row.get("solutions", [row["solution"]] if row["solvable"] else [])
    assert node("classic.lookup", "5 a, 5 5") == node("classic.lookup", [1, "5", 5, 5], "24") != []
    for cards in ([1, 2, 3], [0, 1, 1, 1], [13, 13, 13, 14], [1, 2, 3, 4.5], [1, 2, [3], 4], "", None):
        assert node("classic.lookup", cards) is None


def test_solve_looks_in_the_library_before_it_searches(call):
    no_work = {"max_steps": 0}
    assert call("classic.solve", "A 2 3 4", None, no_work) == call("classic.lookup", "A 2 3 4")[:1] != []
    assert call("classic.solve", [1, 1, 1, 1], 24, no_work) == []
    assert call("classic.solve", [1, 2, 3, 4], 25, no_work) is None


def test_solve_takes_other_hands_under_the_librarys_rules(call):
    for name, rules in [("classic", Rules()), ("tiles", Rules(fractions=False, use_all=False))]:
        for cards, target in [([1, 5, 5, 5, 1], 24), ([4, 6, 97], 24), ([3, 3, 7, 7], 24), ([50, 7], 3)]:
            solutions = call(f"{name}.solve", cards, target)
            verdicts = [check(solution, cards, target, rules).ok for solution in solutions]
            assert verdicts == ([True] if solve(cards, target, rules).solvable else [])


def test_giving_up_is_not_no_solution(call):
    assert call("classic.solve", [1, 1, 1, 1, 2], 24, {"max_steps": 5}) is None
    assert call("classic.solve", [1, 1, 1, 1, 2], 24, {"max_steps": 5000}) == []
    assert call("classic.hint", [1, 1, 1, 1, 2], 24, "", {"max_steps": 5}) is None
    assert call("classic.solve", SEVEN_CARDS) is None
    assert call("classic.hint", SEVEN_CARDS) is None
    with pytest.raises(Raised, match="maxSteps is not an option"):
        call("classic.solve", [4, 6], 24, {"maxSteps": 5})


def test_hint_and_search_continue_from_steps(call):
    expected = {"possible": True, "step": "3 - 8/3 = 1/3", "left": ["8/3", 3, 8]}
    assert call("classic.hint", "3 3 8 8", None, "8/3 = 8/3") == expected
    assert call("classic.finish_search", "3 3 8 8", None, ["8/3 = 8/3"]) == expected | {
        "solution": "8/(3-8/3)"
    }
    stuck = call("classic.hint", "3 3 8 8", None, "3+3=6")
    assert without_nulls(stuck) == {"possible": False, "left": [6, 8, 8]}


def test_lua_says_why_it_has_no_answer(lua):
    assert lua("classic.solve", [1, 1, 1, 1, 2], 24, {"max_steps": 5})[2] == "gave_up"
    assert lua("classic.solve", SEVEN_CARDS)[2] == "cannot_tell"
    verdict = check("3+3=7, 8+8=16", [3, 3, 8, 8], lang="zh")
    assert lua("classic.hint", "3 3 8 8", 24, "3+3=7", {"lang": "zh"}) == (
        None,
        verdict.message,
        verdict.reason,
    )


def test_javascript_throws_for_an_illegal_step(node):
    with pytest.raises(Raised, match=r"RangeError: .*every step must be a whole number"):
        node("tiles.hint", "3 3 8 8", 24, "8/3 = 8/3")


@pytest.mark.parametrize(
    ("text", "cards", "reason"),
    [
        ("no solution", [1, 1, 1, 1], "ok"),
        ("无解", [1, 1, 1, 1, 2], "ok"),
        ("no solution", [4, 6], "wrong_claim"),
        ("no solution", SEVEN_CARDS, "syntax"),
        ("1+3=4, 2+4=6, 4×6=24", "A 2 3 4", "ok"),
    ],
)
def test_check_judges_a_claim_of_no_solution_by_solving(call, text, cards, reason):
    assert call("classic.check", text, cards)["reason"] == reason


def test_a_dealer_deals_each_matching_hand_once(call, classic, rows):
    expected = [row["cards"] for row in rows(classic) if row["level"] == "hard"]
    orders = [
        [puzzle["cards"] for puzzle in call("classic.deal_all", {"level": "hard"} | seed)]
        for seed in ({}, {"seed": 0}, {"seed": 1})
    ]
    assert [sorted(order) for order in orders] == [expected] * 3
    assert len({str(order) for order in [expected, *orders]}) == 4
    assert call("classic.deal_all", {"size": 5}) == []


def test_a_seed_deals_the_same_in_both_languages(lua, node):
    for name, options in [
        ("classic", {"seed": 0, "needs_fractions": True}),
        ("classic", {"seed": 2**31 - 1, "level": "expert", "unique": True}),
        ("tiles", {"seed": 7, "size": 2, "target": 6}),
    ]:
        dealt = lua(f"{name}.deal_all", options)
        assert dealt == list(map(without_nulls, node(f"{name}.deal_all", options)))
        assert dealt[0] == lua(f"{name}.deal", options) == without_nulls(node(f"{name}.deal", options))


def test_seeded_deals_are_stable_across_releases(call):
    assert [call("classic.deal", {"seed": seed})["cards"] for seed in (0, 1)] == [
        [2, 2, 4, 11],
        [3, 4, 4, 13],
    ]


@pytest.mark.parametrize("options", [{"level": ".*"}, {"colour": 1}, {"seed": -1}, {"toString": 1}, "hard"])
def test_bad_options_of_a_dealer_are_refused(call, options):
    with pytest.raises(Raised, match=r"is not an option|give the options"):
        call("classic.deal_all", options)


def test_dealing_by_level_needs_a_library_with_levels(call):
    with pytest.raises(Raised, match="--difficulty"):
        call("tiles.deal_all", {"level": "easy"})


LOAD_AS_CLASSIC_SCRIPT = """
const page = require("vm").createContext({ console });
require("vm").runInContext(require("fs").readFileSync("a.js", "utf8"), page);
require("vm").runInContext("const library = 0, solve = census24.solve; console.log(solve([4, 6])[0])", page);
"""


@pytest.mark.parametrize(
    ("name", "kind", "script"),
    [
        ("a.js", "commonjs", LOAD_AS_CLASSIC_SCRIPT),
        ("a.js", "module", 'import { solve } from "./a.js"; console.log(solve([4, 6])[0])'),
        ("a.cjs", "module", 'import a from "./a.cjs"; console.log(a.solve([4, 6])[0])'),
        ("a.mjs", "module", 'import a, { rules } from "./a.mjs"; console.log(rules && a.solve([4, 6])[0])'),
    ],
)
def test_javascript_loads_as_a_script_and_by_import(classic, export, tmp_path, name, kind, script):
    export(classic, name, "--needs-fractions")
    (tmp_path / (main := "main.mjs" if kind == "module" else "main.cjs")).write_text(script)
    assert subprocess.check_output([program("node"), main], cwd=tmp_path, text=True) == "6*4\n"


def test_the_declarations_name_all_that_is_exported(folder):
    script = 'console.log(Object.keys(require("./classic.js")).join(" "))'
    exported = subprocess.check_output([program("node"), "-e", script], cwd=folder, text=True).split()
    declared = re.findall(r"^export (?:const|function) (\w+)", (folder / "classic.d.ts").read_text(), re.M)
    # The overloads of one function are adjacent.
    assert sorted(name for name, _ in groupby(declared)) == sorted(exported)


def test_only_our_own_declarations_are_replaced(classic, export, tmp_path):
    for _ in range(2):
        export(classic, "a.mjs", "--needs-fractions")
    assert "export default" in (tmp_path / "a.d.mts").read_text()

    (tmp_path / "b.d.ts").write_text("// mine")
    result = command("export", classic, "--to", tmp_path / "b.js")
    assert (result.status, "b.d.ts" in result.err) == (2, True)
    assert (tmp_path / "b.d.ts").read_text() == "// mine"
    assert not (tmp_path / "b.js").exists()
    export(classic, "b.js", "--needs-fractions", "--overwrite")
    assert "export function solve" in (tmp_path / "b.d.ts").read_text()
