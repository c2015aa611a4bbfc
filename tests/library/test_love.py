"""The example game, played in the real LÖVE on a virtual screen."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

from pipeline import check, solve
from tests.commands import HANG_SECONDS, ROOT, program
from tests.interpreters import lua_calls


def test_a_hand_is_played_with_the_mouse(make_run, export, tmp_path):
    launcher = [
        program("xvfb-run"),
        "--auto-servernum",
        "--server-args=-screen 0 1024x768x24",
        program("love"),
    ]
    game = shutil.copytree(ROOT / "examples/love", tmp_path / "game")
    make_run(cards={"3": 2, "8": 2})
    export(tmp_path / "run", "game/answers.lua")
    with (game / "main.lua").open("a", encoding="utf-8") as main:
        main.write(Path(__file__).with_name("love_player.lua").read_text("utf-8"))

    xdg_folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"), str(tmp_path))
    played = subprocess.run(
        [*launcher, game],
        cwd=tmp_path,
        env=os.environ | xdg_folders,
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
    )

    assert played.returncode == 0, played.stdout + played.stderr
    prompt = "Pick a card, an operator, and another card."
    assert [line.split("|") for line in played.stdout.splitlines() if "|" in line] == [
        ["dealt", "3 3 8 8", "0", prompt],
        ["divided", "8/3 3 8", "0", prompt],
        ["hinted", "8/3 3 8", "0", "Try 3 - 8/3 = 1/3"],
        ["stuck", "8/3 11", "0", "There is no way on from here. Undo a step."],
        ["missed", "88/3", "0", check("8/3*(8+3)", [3, 3, 8, 8]).message],
        ["undone", "8/3 3 8", "0", prompt],
        ["won", "24", "4", "Correct: that makes 24."],  # ten points, less three for each hint
        ["next", "3 3 8 8", "4", prompt],
        ["refused", "0 8 8", "4", check("3-3=0, 8/0=0", [3, 3, 8, 8]).message],
    ]
    screenshots = [(tmp_path / name).read_bytes() for name in ("hint.png", "won.png")]
    assert [struct.unpack(">II", png[16:24]) for png in screenshots] == [(880, 600)] * 2
    assert screenshots[0] != screenshots[1]


HEADLESS_SCRIPT = """
local game = require "game"
game.start(1)
local dealt = {}
for _ = 1, 60 do
  dealt[game.puzzle.target .. ": " .. game.puzzle.solution] = true
  game.next_hand()
end
while game.puzzle.target ~= -8 do game.next_hand() end
game.ask_for_hint()
local hint = game.message
game.pick(1)
game.choose("*")
game.pick(2)
return { play = function() return dealt, hint, game.message end }
"""


def test_under_house_rules_the_game_deals_only_what_its_buttons_can_solve(make_run, export, tmp_path):
    rules = {"roots": True, "powers": True, "factorials": True, "signs": True, "joins": True}
    export(make_run(cards={-2: 1, 4: 1}, sizes=2, targets="-30..30", rules=rules).output, "answers.lua")
    paths = f"package.path = [[{tmp_path}/?.lua;{ROOT}/examples/love/?.lua]]"
    love_stub = 'rawset(_G, "love", { math = {} })'
    dealt, hint, verdict = lua_calls("luajit21", paths + love_stub + HEADLESS_SCRIPT)("play")
    puzzles = {int(target): solution for target, solution in (each.split(": ") for each in dealt)}
    assert set(puzzles) == {target for target in range(-30, 31) if solve([-2, 4], target).solvable}
    assert hint == f"From the start, one solution is {puzzles[-8]}"
    assert verdict == "Correct: that makes -8."
