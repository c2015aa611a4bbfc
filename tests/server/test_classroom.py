"""Game records, watching hosts and duplicate messages, tested through the WebSocket messages."""

import io
from base64 import b64decode

import openpyxl

from pipeline import solve
from tests.server.serving import scores

KEY = "a secret that the app chose"


def test_a_finished_game_never_changes(server, make_room, client):
    ann, bo, cy = make_room(server, ["Ann", "Bo", "Cy"], rounds=1)
    bo.win(ann.send("start").until("state", phase="round"))
    over = ann.until("state", phase="over")
    record = ann.send("record").until("record")
    bo.send("leave")
    ann.until("state", lambda state: not state["players"][1]["connected"])
    ann.connection.close()

    resumed = client(server, ann.welcome["code"]).send("resume", token=ann.welcome["token"])
    state = resumed.until("state")
    assert (scores(state), state["result"]) == ({"Ann": 0, "Bo": 1, "Cy": 0}, over["result"])
    assert cy.send("record").error() == ("not_host", "type")
    assert scores(resumed.send("rematch").until("state", phase="round")) == {"Ann": 0, "Cy": 0}
    assert resumed.send("record").until("record") | {"xlsx": ""} == record | {"xlsx": ""}


def test_the_last_game_can_be_read_after_a_pupil_has_begun_a_rematch(server, make_room, client):
    ann, bo, cy = make_room(server, ["Ann", "Bo", "Cy"], rounds=1)
    assert ann.send("record").error() == ("wrong_phase", "type")
    state = ann.send("start").until("state", phase="round")
    ann.connection.close()
    bo.until("state", host=bo.welcome["id"])
    cy.win(state)
    assert bo.send("remove", id=ann.welcome["id"]).error() == ("not_host", "id")
    bo.send("rematch").until("state", phase="round", games_finished=1)

    resumed = client(server, ann.welcome["code"]).send("resume", token=ann.welcome["token"])
    record = resumed.send("record").until("record")
    assert record["players"][0] == {
        "id": cy.welcome["id"],
        "name": "Cy",
        "score": 1,
        "status": "finished",
        "rank": 1,
    }
    assert record["rounds"][0]["cards"] == state["cards"]


def test_everyone_who_solves_the_hand_scores_and_the_teacher_gets_a_table(server, make_room):
    names = ["Teacher", "=1+1", "007", "小波", "{=A1}"]
    teacher, first, second, passer, leaver = make_room(
        server, names, rounds=1, scoring="everyone", watch=True
    )
    state = teacher.send("start").until("state", phase="round")
    assert teacher.send("pass", round=1).error() == ("watching", "type")
    for _ in range(2):
        first.win(state)
    for _ in range(2):
        assert not second.send("answer", round=1, text="12/6").until("verdict")["ok"]
    second.win(state)
    assert teacher.until("state", lambda state: scores(state)["007"])["result"] is None
    assert not leaver.send("answer", round=1, text="=SUM(A1)").until("verdict")["ok"]
    passer.send("pass", round=1).send("pass", round=1).send("ping").until("pong")
    leaver.send("leave")  # the last player that the round was waiting for
    over = teacher.until("state", phase="over")
    assert over["result"]["scorers"] == [first.welcome["id"], second.welcome["id"]]

    record = teacher.send("record").until("record")
    efforts = [(each["outcome"], each["wrong_answers"]) for each in record["rounds"][0]["efforts"]]
    assert efforts == [("solved", 0), ("solved", 1), ("passed", 0), ("wrong", 1)]
    players, answers = openpyxl.load_workbook(io.BytesIO(b64decode(record["xlsx"])))
    rows = list(players.values)[1:]
    assert [row[:2] for row in rows] == [("=1+1", 1), ("007", 1), ("小波", 0), ("{=A1}", 0)]
    puzzle = f"{' '.join(map(str, state['cards']))} → 24"
    round_headings = (f"Round 1: result ({puzzle})", "Round 1: seconds to solve")
    assert next(players.values) == ("Name", "Points", "Rank", "Status", *round_headings)
    seconds = [each["seconds"] for each in record["rounds"][0]["efforts"]]
    assert [row[2:] for row in rows] == [
        (1, "finished", "solved", seconds[0]),
        (1, "finished", "solved", seconds[1]),
        (3, "finished", "passed", None),
        (None, "left early", "wrong", None),
    ]
    assert list(answers.values)[-1][-1] == "=SUM(A1)"
    assert not any(
        cell.data_type == "f" for sheet in (players, answers) for row in sheet.rows for cell in row
    )


def test_a_watching_host_is_not_one_of_the_forty_players_and_stays_host_while_offline(
    server, make_room, client
):
    names = ["Teacher", *(f"Pupil {number}" for number in range(40))]
    teacher, pupil, *_ = make_room(server, names, watch=True)
    teacher.connection.close()
    state = pupil.until("state", lambda state: not state["players"][0]["connected"])
    assert (state["host"], state["players"][0]["watching"]) == (1, True)
    assert pupil.send("start").error() == ("not_host", "type")
    assert client(server, pupil.welcome["code"]).send("join", name="Late").error() == ("room_full", None)


def test_removing_a_player_is_idempotent(server, make_room, client):
    ann, bo, cy = make_room(server, ["Ann", "Bo", "Cy"])
    assert bo.send("remove", id=3).error() == ("not_host", "type")
    ann.send("remove", id=3).send("remove", id=3).send("ping").until("pong")
    assert list(scores(ann.received[-2])) == ["Ann", "Bo"]
    assert cy.error() == ("removed", None)
    resuming = client(server, cy.welcome["code"]).send("resume", token=cy.welcome["token"])
    assert resuming.error() == ("unknown_token", "token")


def test_joining_twice_with_one_key_gives_one_seat(server, make_room, client):
    [ann] = make_room(server, ["Ann"], key=KEY)
    code = ann.welcome["code"]
    first, second = (client(server, code).send("join", name="Bo", key=KEY).until("welcome") for _ in range(2))
    assert first == second
    stranger = client(server, code).send("join", name="Bo", key=KEY.upper())
    assert stranger.error() == ("name_taken", "name")
    resumed = client(server, code).send("join", name="Ann", key=KEY)
    assert list(scores(resumed.until("state", host=1))) == ["Ann", "Bo"] and resumed.welcome["id"] == 1


def test_a_late_answer_gets_was_right_and_the_winner_may_resend(server, make_room):
    ann, bo = make_room(server, rounds=1)
    state = ann.send("start").until("state", phase="round")
    for _ in range(2):
        bo.win(state)
    for text, was_right in [(str(solve(state["cards"]).solution), True), ("99", False)]:
        error = ann.send("answer", round=1, text=text).until("error")
        assert (error["code"], error["was_right"]) == ("wrong_phase", was_right)
    assert [player["score"] for player in ann.send("record").until("record")["players"]] == [1, 0]
