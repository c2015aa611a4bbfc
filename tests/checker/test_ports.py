"""Compares the Lua and JavaScript checkers, run in real interpreters, with the Python checker."""

import importlib
import json
import random
import subprocess
from dataclasses import asdict

import pytest

from pipeline.checker import REASONS, check
from pipeline.checker.ports import js_source, lua_source
from tests.checker.cases import shared_cases
from tests.commands import program

BAD_ARGUMENTS = [
    ([], 24, "en"),
    ([1] * 501, 24, "en"),
    ([4, 0.5], 24, "en"),
    ([4, -(10**7)], 24, "en"),
    ([4, "6"], 24, "en"),
    ([4, 6], 10**7, "en"),
    ([4, 6], 24, "reason"),
]
CORRECT = {"ok": True, "reason": "ok", "message": "Correct: that makes 24."}


@pytest.fixture(scope="module")
def verdicts():
    return [
        asdict(check(c.text, c.cards, c.target, c.rules, c.lang, solvable=c.solvable)) for c in shared_cases()
    ]


def test_the_shared_cases_reach_every_reason(verdicts):
    assert {verdict["reason"] for verdict in verdicts} == set(REASONS)


@pytest.fixture(scope="module", params=["lua51", "lua52", "lua53", "lua54", "luajit21"])
def lua_check(request):
    """Return `check` in an interpreter that cannot load code and that raises on unknown globals."""
    lua = importlib.import_module(f"lupa.{request.param}").LuaRuntime()
    lua.execute("""
        load, loadstring, dofile, require = nil
        local function refuse(_, name) error("global " .. name) end
        setmetatable(_G, {__index = refuse, __newindex = refuse})
    """)
    function = lua.execute(lua_source() + "return check")

    def as_lua(value):
        return lua.table_from(value, recursive=True) if isinstance(value, list | dict) else value

    def call(text, *others):
        data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
        return dict(function(*map(as_lua, (data, *others))))

    return call


def test_lua_agrees_with_python(request, lua_check, verdicts):
    """Each interpreter runs all the labelled cases, and a fifth of the others."""
    share = request.node.callspec.indices["lua_check"]
    for index, (case, verdict) in enumerate(zip(shared_cases(), verdicts, strict=True)):
        if case.reason or index % 5 == share:
            assert lua_check(*case.arguments()) == verdict, case


def test_lua_defaults(lua_check):
    assert lua_check("8/(3-8/3)", [8.0, 3, 8, 3]) == CORRECT
    assert lua_check(None, [4, 6])["reason"] == "syntax"


def test_lua_messages_are_valid_utf8_for_invalid_input(lua_check):
    rng = random.Random(7)
    for _ in range(300):
        junk = bytes([rng.randrange(0xC0, 0x100), *rng.choices(range(0x80, 0xC0), k=rng.randrange(5))])
        assert lua_check(b"4+6" + junk, [4, 6])["message"].encode()
        assert not lua_check(junk[1:] + b"4+6", [4, 6])["ok"]


@pytest.mark.parametrize(("cards", "target", "lang"), BAD_ARGUMENTS)
def test_lua_raises_on_bad_arguments(lua_check, cards, target, lang):
    with pytest.raises(Exception, match=r"is not a|must be a list"):
        lua_check("4*6", cards, target, None, lang)


def check_in_node(calls: list[list]) -> list:
    """Call `check` in Node with each list of arguments. Return each verdict, or the name of its error."""
    node = program("node")
    script = (
        js_source()
        + """
        const attempt = (call) => { try { return check(...call); } catch (error) { return error.name; } };
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(attempt)));
    """
    )
    command = [node, "--disallow-code-generation-from-strings", "-e", script]
    done = subprocess.run(command, input=json.dumps(calls).encode(), stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def test_javascript_agrees_with_python(verdicts):
    found = check_in_node([case.arguments() for case in shared_cases()])
    for case, ported, verdict in zip(shared_cases(), found, verdicts, strict=True):
        assert ported == verdict, case


def test_javascript_defaults_and_bad_arguments():
    bad = [["4*6", cards, target, None, lang] for cards, target, lang in BAD_ARGUMENTS]
    right, missing, *refused = check_in_node([["8/(3-8/3)", [8, 3, 8, 3]], [None, [4, 6]], *bad])
    assert right == CORRECT
    assert missing["reason"] == "syntax"
    assert refused == ["RangeError"] * len(bad)


def test_javascript_is_safe_inside_a_script_element():
    assert js_source().isascii()
    assert "</" not in js_source()
    assert "<!--" not in js_source()
