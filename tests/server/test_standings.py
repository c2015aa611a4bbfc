"""The ranking of a game, and the host's `skip` and `finish`, tested through the WebSocket messages."""

import io
from base64 import b64decode

import openpyxl
import pytest

from pipeline.game.puzzle import Puzzle
from pipeline.server import record as record_module
from pipeline.server.dealer import DealtPuzzle
from pipeline.server.players import Player
from pipeline.server.record import GameRecord, RoundRecord

CLASS = {"scoring": "everyone", "watch": True, "seconds": 600}
KEY = "the secret of one browser"


def standings(message):
    players = [each for each in message["players"] if not each.get("watching")]
    return [(each["name"], each["score"], each["status"], each["rank"]) for each in players]


def test_a_removed_leader_has_no_rank_in_the_state_the_record_or_the_workbook(server, make_room):
    teacher, ann, bo, cy, di = make_room(server, ["Teacher", "Ann", "Bo", "Cy", "Di"], rounds=2, **CLASS)
    ann.win(teacher.send("start").until("state", phase="round"))
    teacher.send("skip", round=1).until("state", phase="result")
    state = teacher.send("next").until("state", phase="round", round=2)
    assert {(each["status"], each["rank"]) for each in state["players"]} == {(None, None)}
    for pupil in (ann, cy, di):
        pupil.win(state)
    teacher.send("remove", id=ann.welcome["id"])
    over = teacher.send("skip", round=2).until("state", phase="over")

    expected = [("Cy", 1, "finished", 1), ("Di", 1, "finished", 1), ("Bo", 0, "finished", 3)]
    assert standings(over) == standings(bo.until("state", phase="over")) == sorted(expected)
    record = teacher.send("record").until("record")
    assert standings(record) == [*expected, ("Ann", 2, "removed", None)]
    sheet = openpyxl.load_workbook(io.BytesIO(b64decode(record["xlsx"])))["Players"]
    assert [(name, score, status, rank) for name, score, rank, status, *_ in sheet.values][1:] == standings(
        record
    )


@pytest.mark.parametrize(("name", "key"), [("ann", None), ("Anne", KEY)])
def test_a_removed_player_who_returns_has_one_row_and_one_point_per_round(
    server, make_room, client, name, key
):
    teacher, _ = make_room(server, ["Teacher", "Bo"], **CLASS)
    code = teacher.welcome["code"]
    ann = client(server, code).send("join", name="Ann", key=KEY)
    ann_id = ann.until("welcome")["id"]
    ann.win(state := teacher.send("start").until("state", phase="round"))
    teacher.send("remove", id=ann_id)
    assert ann.error() == ("removed", None)
    again = client(server, code).send("join", name=name, key=key)
    again.win(state)
    record = teacher.send("finish").send("record").until("record")
    assert standings(record) == [(name, 1, "finished", 1), ("Bo", 0, "finished", 2)]
    assert record["rounds"][0]["scorers"] == [again.welcome["id"]] == [record["players"][0]["id"]]


def test_leaving_and_returning_after_the_game_changes_nothing(server, make_room, client):
    ann, bo = make_room(server, rounds=1)
    bo.win(ann.send("start").until("state", phase="round"))
    over, record = ann.until("state", phase="over"), ann.send("record").until("record")
    bo.send("leave")
    assert standings(ann.until("state")) == standings(over)
    again = client(server, ann.welcome["code"]).send("join", name="Bo")
    state = again.until("state")
    assert standings(state) == standings(over) and state["result"]["winner"] == again.welcome["id"]
    assert ann.send("record").until("record") | {"xlsx": ""} == record | {"xlsx": ""}


def test_only_the_host_skips_a_round_and_a_repeat_does_not_end_the_next(server, make_room):
    ann, bo = make_room(server, seconds=600)
    assert ann.send("skip", round=0).error() == ("wrong_phase", "round")
    ann.send("start").until("state", phase="round")
    assert bo.send("skip", round=1).error() == ("not_host", "type")
    assert ann.send("skip", round=1).until("state", phase="result")["result"]["winner"] is None
    assert ann.send("skip", round=1).error() == ("wrong_phase", "round")
    ann.send("next").until("state", phase="round", round=2)
    assert ann.send("skip", round=1).error() == ("wrong_phase", "round")
    assert ann.send("skip").error() == ("missing", "round")


@pytest.mark.parametrize("n_rounds", [1, 2])
def test_finishing_early_gives_the_record_so_far(server, make_room, n_rounds):
    ann, bo = make_room(server, rounds=10, seconds=600)
    assert ann.send("finish").error() == ("wrong_phase", "type")
    bo.win(ann.send("start").until("state", phase="round"))
    if n_rounds == 2:
        ann.send("next").until("state", phase="round", round=2)
    assert bo.send("finish").error() == ("not_host", "type")
    over = ann.send("finish").until("state", phase="over")
    assert (over["round"], over["seconds_left"], over["games_finished"]) == (n_rounds, None, 1)
    assert ann.send("finish").error() == ("wrong_phase", "type")
    record = ann.send("record").until("record", game=1)
    assert len(record["rounds"]) == n_rounds
    assert standings(record) == [("Bo", 1, "finished", 1), ("Ann", 0, "finished", 2)]
    assert standings(ann.send("rematch").until("state", phase="round", round=1))[1] == ("Bo", 0, None, None)


def test_a_blank_answer_is_not_recorded_and_a_silent_player_who_leaves_is(server, make_room):
    ann, bo = make_room(server, seconds=600)
    ann.send("start").until("state", phase="round")
    assert not ann.send("answer", round=1, text=" \n").until("verdict")["ok"]
    bo.send("leave")
    ann.until("state")
    record = ann.send("finish").send("record").until("record")
    assert standings(record) == [("Ann", 0, "finished", 1), ("Bo", 0, "left", None)]
    assert [each["outcome"] for each in record["rounds"][0]["efforts"]] == ["silent", "silent"]


def test_repeated_joining_cannot_bloat_the_record(monkeypatch):
    monkeypatch.setattr(record_module, "MAX_RECORDED_PLAYERS", 3)
    game = GameRecord()
    game.rounds.append(RoundRecord(DealtPuzzle(Puzzle.read("4 6"), "4*6")))
    for number in range(1, 10):
        game.add_to_round(player := Player(number, f"Visitor {number}", None, watching=False))
        game.record_answer(player, "4*6", is_right=number == 9)
        game.note_departure(player, "left")
    record = game.finish()
    assert [each["id"] for each in record["players"]] == [9, 1, 2, 3]
    assert len(record["rounds"][0]["efforts"]) == 4
