"""The Lua and JavaScript exports fall back on a real server when their own solver gives up."""

import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline import Rules, check
from pipeline.bundling import lua_literal
from tests.commands import HANG_SECONDS, command, program, skip_or_fail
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
for index, call in ipairs(CALLS) do
  local found, _, reason = LIBRARY[call[1]](call[2], call[3], call[4], call[5])
  results[index] = found or reason
end
print(json(results))
"""


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """Exports of tiny libraries, so that nearly every hand needs a solver."""
    folder = tmp_path_factory.mktemp("exports")
    for name, rules in {"classic": {}, "house": HOUSE_RULES}.items():
        run = finished(tmp_path_factory, cards="4, 6", sizes=2, rules=rules)
        for extension in ("lua", "js"):
            assert command("export", run, "--to", folder / f"{name}.{extension}").status == 0
    return folder


@pytest.fixture(params=["node", "lua5.1", "lua5.4"])
def call_export(request, exports):
    """A function that runs calls on an export and returns their results, or the reason for each failure."""

    def call(name, *calls):
        if request.param == "node":
            args = ["-e", JS, exports / f"{name}.js", json.dumps(calls)]
        else:
            library = f"dofile({lua_literal(str(exports / f'{name}.lua'))})"
            args = ["-e", f"local LIBRARY, CALLS = {library}, {lua_literal(calls)}{LUA}"]
        process = subprocess.run([program(request.param), *args], capture_output=True, timeout=HANG_SECONDS)
        if process.returncode == 9:
            skip_or_fail("LuaSocket is not installed")
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    return call


def test_the_server_answers_what_the_export_cannot(server, call_export):
    options = {"server": server.url + "/", "timeout": HANG_SECONDS}
    server_only = options | {"max_steps": 0}
    [large], unsolvable, hinted = call_export(
        "classic",
        ["solve", SEVEN_CARDS, 24, options],
        ["solve", "A A A A", 24, server_only],
        ["hint", [3, 3, 8, 8], 24, ["8 ÷ 3 = 8/3", ""], server_only],
    )
    assert check(large, SEVEN_CARDS).ok
    assert unsolvable == []
    assert hinted == {"possible": True, "step": "3 - 8/3 = 1/3", "left": ["8/3", 3, 8]}
    dead_end, illegal = call_export(
        "classic",
        ["hint", [3, 3, 8, 8], 24, "3+3=6", server_only],
        ["hint", [4, 6], 24, "4+7=11", server_only],
    )
    assert (dead_end["possible"], dead_end["left"], illegal) == (False, [6, 8, 8], "wrong_cards")


def test_only_a_server_with_the_same_rules_is_trusted(server, house_server, call_export):
    classic, house = ({"server": each.url, "timeout": HANG_SECONDS} for each in (server, house_server))
    [solution], hinted, refused = call_export(
        "house",
        ["solve", [-2, -2], 24, house],
        ["hint", [4], 24, "", house],
        ["solve", [1, 1, 1, 1], 24, classic],  # which is unsolvable without factorials
    )
    assert check(solution, [-2, -2], 24, Rules(**HOUSE_RULES)).ok
    assert (hinted["step"], refused) == ("4! = 24", CANNOT_TELL)
    server_only = house | {"max_steps": 0}
    calls = ["solve", [1, 1], 24, server_only], ["hint", [1, 1], 24, "", server_only]
    assert call_export("classic", *calls) == [CANNOT_TELL] * 2


def test_a_server_that_is_down_slow_or_refusing_gives_cannot_tell(server, call_export):
    with socket.socket() as down, socket.create_server(("127.0.0.1", 0)) as silent:
        down.bind(("127.0.0.1", 0))
        down_url, silent_url = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in (down, silent))
        assert call_export(
            "classic",
            ["solve", SEVEN_CARDS, 24, {"server": down_url}],
            ["hint", SEVEN_CARDS, 24, "", {"server": silent_url, "timeout": 0.1}],
            ["solve", [1] * 101, 24, {"server": server.url}],
            ["solve", [24], 24, {"server": down_url}],  # the server is not needed
        ) == [CANNOT_TELL, CANNOT_TELL, CANNOT_TELL, ["24"]]


def test_a_wrong_answer_from_a_server_is_not_passed_on(call_export):
    class Liar(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            lie = {"solvable": True, "solution": "8*3", "possible": True, "step": "8*3 = 24", "left": [4, 6]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(lie | {"rules": Rules().to_config()}).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Liar) as liar:
        threading.Thread(target=liar.serve_forever, args=[0.01], daemon=True).start()
        options = {"server": f"http://127.0.0.1:{liar.server_port}"}
        result = call_export(
            "classic", ["solve", SEVEN_CARDS, 24, options], ["hint", SEVEN_CARDS, 24, "", options]
        )
        liar.shutdown()
    assert result == [CANNOT_TELL] * 2


def test_lua_reports_that_luasocket_is_missing(server, exports):
    source = f"package.path, package.cpath = [[{exports}/?.lua]], '' return (require 'classic')"
    result = lua_calls("lua54", source)("solve", SEVEN_CARDS, 24, {"server": server.url})
    assert result == (None, "can't tell: asking a server needs LuaSocket", CANNOT_TELL)
