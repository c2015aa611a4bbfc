"""The Lua and JavaScript exports ask a real server when their own solver gives up."""

import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline import Rules, check
from pipeline.bundling import lua_literal
from tests.commands import PATIENCE, command, lacking, program
from tests.interpreters import lua_calls
from tests.shared_runs import finished

SEVEN_CARDS = [1, 1, 1, 1, 1, 4, 6]
HOUSE_RULES = {"factorials": True, "signs": True, "faces": 10}
CANNOT_TELL = "cannot_tell"

# Each script makes some calls, and prints their results as one JSON list.
JS = """
const library = require(process.argv[1]);
const results = JSON.parse(process.argv[2]).map(([name, ...values]) => library[name](...values).then(
  (found) => found ?? "cannot_tell",
  (error) => error.reason,
));
(async () => console.log(JSON.stringify(await Promise.all(results))))();
"""
LUA = """
if not pcall(require, "socket.http") then os.exit(9) end
local function json(value)
  if type(value) ~= "table" then return type(value) == "string" and '"' .. value .. '"' or tostring(value) end
  local items, is_list = {}, value.possible == nil
  for key, item in pairs(value) do items[#items + 1] = (is_list and "" or json(key) .. ":") .. json(item) end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ","))
end
local results = {}
for place, call in ipairs(CALLS) do
  local found, _, reason = LIBRARY[call[1]](call[2], call[3], call[4], call[5])
  results[place] = found or reason
end
print(json(results))
"""


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """Tiny libraries, which leave nearly every hand to a solver."""
    folder = tmp_path_factory.mktemp("exports")
    for name, rules in {"classic": {}, "house": HOUSE_RULES}.items():
        run = finished(tmp_path_factory, cards="4, 6", sizes=2, rules=rules)
        for ending in ("lua", "js"):
            assert command("export", run, "--to", folder / f"{name}.{ending}").status == 0
    return folder


@pytest.fixture(params=["node", "lua5.1", "lua5.4"])
def results(request, exports):
    """Gives the results of some calls of an export. Where there is none, it gives the reason."""

    def call(name, *calls):
        if request.param == "node":
            words = ["-e", JS, exports / f"{name}.js", json.dumps(calls)]
        else:
            library = f"dofile({lua_literal(str(exports / f'{name}.lua'))})"
            words = ["-e", f"local LIBRARY, CALLS = {library}, {lua_literal(calls)}{LUA}"]
        done = subprocess.run([program(request.param), *words], capture_output=True, timeout=PATIENCE)
        if done.returncode == 9:
            lacking("LuaSocket is not installed")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return call


def test_the_server_answers_what_the_export_cannot(server, results):
    asking = {"server": server.url + "/", "timeout": PATIENCE}
    at_once = asking | {"max_steps": 0}
    [large], unsolvable, hinted = results(
        "classic",
        ["solve", SEVEN_CARDS, 24, asking],
        ["solve", "A A A A", 24, at_once],
        ["hint", [3, 3, 8, 8], 24, ["8 ÷ 3 = 8/3", ""], at_once],
    )
    assert check(large, SEVEN_CARDS).ok
    assert unsolvable == []
    assert hinted == {"possible": True, "step": "3 - 8/3 = 1/3", "left": ["8/3", 3, 8]}
    dead_end, illegal = results(
        "classic", ["hint", [3, 3, 8, 8], 24, "3+3=6", at_once], ["hint", [4, 6], 24, "4+7=11", at_once]
    )
    assert (dead_end["possible"], dead_end["left"], illegal) == (False, [6, 8, 8], "wrong_cards")


def test_only_a_server_with_the_same_rules_is_believed(server, house_server, results):
    classic, house = ({"server": each.url, "timeout": PATIENCE} for each in (server, house_server))
    [solution], hinted, refused = results(
        "house",
        ["solve", [-2, -2], 24, house],
        ["hint", [4], 24, "", house],
        ["solve", [1, 1, 1, 1], 24, classic],  # which is unsolvable without factorials
    )
    assert check(solution, [-2, -2], 24, Rules(**HOUSE_RULES)).ok
    assert (hinted["step"], refused) == ("4! = 24", CANNOT_TELL)
    at_once = house | {"max_steps": 0}
    calls = ["solve", [1, 1], 24, at_once], ["hint", [1, 1], 24, "", at_once]
    assert results("classic", *calls) == [CANNOT_TELL] * 2


def test_a_server_that_is_down_slow_or_refusing_gives_cannot_tell(server, results):
    with socket.socket() as down, socket.create_server(("127.0.0.1", 0)) as silent:
        down.bind(("127.0.0.1", 0))
        down_url, silent_url = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in (down, silent))
        assert results(
            "classic",
            ["solve", SEVEN_CARDS, 24, {"server": down_url}],
            ["hint", SEVEN_CARDS, 24, "", {"server": silent_url, "timeout": 0.1}],
            ["solve", [1] * 13, 24, {"server": server.url}],
            ["solve", [24], 24, {"server": down_url}],  # the server is not needed
        ) == [CANNOT_TELL, CANNOT_TELL, CANNOT_TELL, ["24"]]


def test_a_wrong_answer_from_a_server_is_not_passed_on(results):
    class Liar(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            lie = {"solvable": True, "solution": "8*3", "possible": True, "step": "8*3 = 24", "left": [4, 6]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(lie | {"rules": Rules().written()}).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Liar) as liar:
        threading.Thread(target=liar.serve_forever, args=[0.01], daemon=True).start()
        asking = {"server": f"http://127.0.0.1:{liar.server_port}"}
        found = results("classic", ["solve", SEVEN_CARDS, 24, asking], ["hint", SEVEN_CARDS, 24, "", asking])
        liar.shutdown()
    assert found == [CANNOT_TELL] * 2


def test_lua_without_luasocket_says_so(server, exports):
    source = f"package.path, package.cpath = [[{exports}/?.lua]], '' return (require 'classic')"
    found = lua_calls("lua54", source)("solve", SEVEN_CARDS, 24, {"server": server.url})
    assert found == (None, "can't tell: asking a server needs LuaSocket", CANNOT_TELL)
