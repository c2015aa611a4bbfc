"""Rooms, tested through their WebSocket messages."""

import asyncio
import json
from contextlib import suppress
from time import monotonic
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from pipeline import Rules, check, difficulty, solve
from pipeline.game.deck import Deck
from pipeline.game.puzzle import Puzzle
from pipeline.rating import LEVELS
from pipeline.server import dealer, limits, room
from pipeline.server.dealer import DealtPuzzle, pick_round_puzzle
from pipeline.server.errors import RequestError
from pipeline.server.games import CLASSIC, PRESETS, GameVariant
from pipeline.server.messages import CreateMessage
from pipeline.server.players import RateLimiter, SendQueue
from pipeline.server.registry import RoomRegistry
from tests.commands import HANG_SECONDS
from tests.server.serving import scores


def test_a_whole_game_and_its_rematch(server, make_room):
    ann, bo, cy = players = make_room(server, ["Ann", "Bo", "Cy"], rounds=2, level="hard")
    ann.send("start")
    first, *others = (player.until("state", phase="round") for player in players)
    assert others == [first, first]
    assert difficulty(first["cards"]).level == "hard"

    wrong = cy.send("answer", round=1, text="99").until("verdict")
    assert (wrong["ok"], wrong["message"]) == (False, check("99", first["cards"]).message)
    bo.win(first)
    assert cy.send("answer", round=1, text="99").error() == ("wrong_phase", "round")
    result = ann.until("state", phase="result")["result"]
    assert result["winner"] == bo.welcome["id"]
    assert check(result["solution"], first["cards"]).ok and check(result["answer"], first["cards"]).ok

    second = ann.send("next").until("state", phase="round", round=2)
    assert second["cards"] != first["cards"]
    bo.win(second)
    assert scores(ann.until("state", phase="over")) == {"Ann": 0, "Bo": 2, "Cy": 0}
    assert scores(ann.send("rematch").until("state", phase="round", round=1)) == {"Ann": 0, "Bo": 0, "Cy": 0}

    states = [message for message in ann.received if message["type"] == "state"]
    assert [state["seq"] for state in states] == list(range(1, len(states) + 1))
    assert all((state["result"] is None) == (state["phase"] in ("lobby", "round")) for state in states)
    assert result["solution"] not in json.dumps(states[: states.index(first) + 1])
    assert bo.welcome["token"] not in json.dumps(ann.received)


def test_of_two_right_answers_only_the_first_wins(house_server, make_room):
    ann, bo = make_room(house_server, rounds=1)
    state = ann.send("start").until("state", phase="round")
    assert (state["settings"]["game"], state["rules"]["factorials"]) == ("own", True)
    assert ann.welcome["code"].startswith("H")
    bo.win(state)
    solution = ann.until("state", phase="over")["result"]["solution"]
    assert ann.send("answer", round=1, text=solution).error() == ("wrong_phase", "round")
    assert scores(bo.until("state", phase="over")) == {"Ann": 0, "Bo": 1}


def test_a_round_ends_when_everyone_passes_or_the_time_is_up(server, make_room):
    ann, bo = make_room(server, rounds=1, game="red")
    state = ann.send("start").until("state", phase="round")
    assert ann.send("pass", round=1).until("state")["phase"] == "round"
    result = bo.send("pass", round=1).until("state", phase="over")["result"]
    assert result["winner"] is None and check(result["solution"], state["cards"]).ok

    ann, bo = make_room(server, rounds=1, seconds=1)
    assert ann.send("start").until("state", phase="over")["result"]["winner"] is None


def test_a_player_resumes_with_their_score_and_the_game_survives_the_host_leaving(server, make_room, client):
    ann, bo, cy = make_room(server, ["Ann", "Bo", "Cy"], rounds=3)
    bo.win(ann.send("start").until("state", phase="round"))
    bo.connection.close()
    ann.until("state", lambda state: not state["players"][1]["connected"])

    resumed = client(server, bo.welcome["code"].lower()).send("resume", token=bo.welcome["token"], lang="zh")
    assert scores(resumed.until("state"))["Bo"] == 1
    ann.send("leave")
    resumed.until("state", host=bo.welcome["id"])
    state = resumed.send("next").until("state", phase="round", round=2)
    verdict = resumed.send("answer", round=2, text="").until("verdict")
    assert verdict["message"] == check("", state["cards"], lang="zh").message

    elsewhere = client(server, cy.welcome["code"]).send("resume", token=cy.welcome["token"])
    assert cy.error() == ("replaced", None)
    assert [player["connected"] for player in elsewhere.until("state")["players"]] == [True, True]


def test_nobody_can_act_as_another_player_or_as_the_host(server, make_room, client):
    ann, bo = make_room(server)
    code = ann.welcome["code"]
    assert bo.send("start").error() == ("not_host", "type")
    assert bo.send("answer", round=1, text="", id=1).error() == ("invalid", "id")
    assert bo.send("resume", token=ann.welcome["token"]).error() == ("wrong_phase", "type")
    assert client(server, code).send("resume", token="é").error() == ("unknown_token", "token")
    assert client(server, code).send("join", name=" ａNN ").error() == ("name_taken", "name")
    assert client(server, code).send("start").error() == ("invalid", "type")
    assert make_room(server, ["Alone"])[0].send("start").error() == ("too_few", None)


def test_only_allowed_origins_may_connect(server, client):
    for origin in (server.url, "https://friend.example"):
        assert client(server, origin=origin).send("create", name="Ann").until("welcome")["id"] == 1
    for origin in ("https://stranger.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            client(server, origin=origin)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", " "),
        ("name", "x" * 25),
        ("name", "a\u202eb"),
        ("game", "chess"),
        ("level", "silly"),
        ("rounds", 0),
        ("seconds", "60"),
        ("lang", "fr"),
    ],
)
def test_a_bad_setting_names_its_field(server, client, field, value):
    assert client(server).send("create", **{"name": "Ann", field: value}).error() == ("invalid", field)


def test_bad_messages_are_rejected_and_the_connection_stays_open(server, make_room, client):
    assert client(server, "NOPE").send("join", name="Ann").error() == ("no_room", "code")
    [ann] = make_room(server, ["Ann"])
    for text, field in [("{", "message"), (b"\xff", "message"), ("[]", "message"), ('{"type": []}', "type")]:
        ann.connection.send(text)
        assert ann.error() == ("invalid", field)
    assert ann.send("answer", text="").error() == ("missing", "round")
    assert ann.send("ping").until("pong")


def test_the_limits_on_the_size_and_the_rate_of_messages(server, make_room):
    ann, bo = make_room(server)
    with pytest.raises(ConnectionClosed, match="1009"):
        ann.send("answer", round=1, text="1" * limits.MAX_MESSAGE_BYTES).until("verdict")
    with suppress(ConnectionClosed):
        for _ in range(10 * limits.MESSAGE_BURST):
            bo.send("ping")
    assert bo.error() == ("too_fast", None)
    assert bo.received.count({"type": "pong"}) >= limits.MESSAGE_BURST - 1


def test_a_whole_class_fits_in_a_room_from_one_address(server, make_room, client):
    host, *_, last = make_room(server, [f"Pupil {number}" for number in range(40)])
    assert client(server, host.welcome["code"]).send("join", name="Late").error() == ("room_full", None)
    host.send("start")
    last.win(last.until("state", phase="round"))
    assert scores(host.until("state", phase="result"))["Pupil 39"] == 1


def fake_registry(hand="4 6"):
    """Return a room registry that needs no server, and deals the same hand in every round."""

    async def deal_round(*_):
        return DealtPuzzle(puzzle := Puzzle.read(hand), str(solve(*puzzle).solution))

    settings = SimpleNamespace(room_prefix="")
    return RoomRegistry(SimpleNamespace(games=PRESETS, deal_round=deal_round, settings=settings))


CREATE = CreateMessage(type="create", name="Ann", rounds=2)


async def room_in_first_round(hand="4 6"):
    """Return a room and its two players. The host's messages have been read up to the start of the round."""
    new_room = await fake_registry(hand).open_room(CREATE, "home")
    ann, bo = new_room.admit("Ann"), new_room.admit("Bo")
    for player in (ann, bo):
        new_room.connect(player, SendQueue(), "en")
    new_room.advance(ann, "start")
    while json.loads(await ann.send_queue.pending.get()).get("phase") != "round":
        pass
    return new_room, ann, bo


def test_rooms_are_limited_and_idle_ones_are_dropped(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROOMS", 3)
    monkeypatch.setattr(limits, "MAX_ROOMS_PER_ADDRESS", 2)

    async def scenario():
        rooms, send_queue = fake_registry(), SendQueue()
        empty, inactive = await rooms.open_room(CREATE, "school"), await rooms.open_room(CREATE, "school")
        with pytest.raises(RequestError, match="too many rooms"):
            await rooms.open_room(CREATE, "school")
        await rooms.open_room(CREATE, "home")
        with pytest.raises(RequestError, match="too many rooms"):
            await rooms.open_room(CREATE, "office")

        empty.admit("Ann")
        inactive.connect(inactive.admit("Bo"), send_queue, "en")
        for seconds, remaining in [(0, 2), (limits.EMPTY_ROOM_SECONDS, 1), (limits.INACTIVE_ROOM_SECONDS, 0)]:
            rooms.drop_idle(monotonic() + seconds + 1)
            assert (len(rooms), send_queue.is_open) == (remaining, remaining > 0)

    asyncio.run(scenario())


def test_the_next_round_starts_automatically(monkeypatch):
    monkeypatch.setattr(room, "PAUSE_SECONDS", 0)

    async def scenario():
        new_room, send_queue = await fake_registry().open_room(CREATE, "home"), SendQueue()
        ann, bo = new_room.admit("Ann"), new_room.admit("Bo")
        new_room.connect(ann, SendQueue(), "en")
        new_room.connect(bo, send_queue, "en")
        new_room.advance(ann, "start")
        new_room.remove(ann)
        while (message := json.loads(await send_queue.pending.get())).get("phase") != "over":
            if message.get("phase") == "round":
                new_room.answer(bo, message["round"], "6*4")
        assert scores(message) == {"Bo": 2}

    asyncio.run(asyncio.wait_for(scenario(), HANG_SECONDS))


def test_a_round_waits_only_briefly_for_a_player_whose_connection_has_closed(monkeypatch):
    monkeypatch.setattr(room, "RECONNECT_SECONDS", 0)

    async def scenario():
        new_room, ann, bo = await room_in_first_round()
        new_room.pass_round(ann, 1)
        new_room.disconnect(bo, bo.send_queue)
        assert [json.loads(await ann.send_queue.pending.get())["phase"] for _ in range(3)] == [
            "round",
            "round",
            "result",
        ]

    asyncio.run(asyncio.wait_for(scenario(), CREATE.seconds / 2))


def test_a_round_still_waits_for_a_player_who_disconnected_just_before_the_others_finished():
    async def scenario():
        new_room, ann, bo = await room_in_first_round()
        new_room.disconnect(bo, bo.send_queue)
        new_room.pass_round(ann, 1)
        new_room.connect(bo, SendQueue(), "en")
        new_room.answer(bo, 1, "4*6")
        states = [json.loads(await ann.send_queue.pending.get()) for _ in range(4)]
        assert [state["phase"] for state in states] == ["round", "round", "round", "result"]
        assert scores(states[-1]) == {"Ann": 0, "Bo": 1}

    asyncio.run(asyncio.wait_for(scenario(), HANG_SECONDS))


def test_slow_judging_times_out_and_cpu_time_counts_against_the_rate_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JUDGING_SECONDS", 1e-9)

    async def scenario():
        new_room, ann, _ = await room_in_first_round("-1 -1 4 6")
        with pytest.raises(RequestError, match="too long to judge"):
            new_room.answer(ann, 1, "4*6-1-(-1)")

    asyncio.run(scenario())
    (rate_limiter := RateLimiter()).charge_cpu_time(HANG_SECONDS)
    with pytest.raises(RequestError, match="messages a second"):
        rate_limiter.charge_message()


def test_a_connection_that_reads_nothing_is_closed():
    send_queue = SendQueue()
    for _ in range(2 * limits.MAX_PENDING_MESSAGES):
        send_queue.send("{}")
    assert (send_queue.is_open, send_queue.pending.qsize()) == (False, limits.MAX_PENDING_MESSAGES + 1)


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_deals_a_valid_hand_and_solution(name):
    (hand, target, rules), solution = pick_round_puzzle(PRESETS[name], None, "any", ())
    assert len(hand) in PRESETS[name].sizes and set(hand) <= set(PRESETS[name].deck.cards)
    assert check(solution, hand, target, rules).ok


@pytest.mark.parametrize("level", LEVELS)
def test_the_classic_game_uses_the_difficulty_models_levels(level):
    assert difficulty(pick_round_puzzle(CLASSIC, None, level, ()).puzzle.hand).level == level


def test_a_small_game_ranks_its_hands_and_repeats_one_only_when_it_must(monkeypatch):
    monkeypatch.setattr(dealer, "RANKING_SECONDS", HANG_SECONDS)
    game = GameVariant(Deck.parse("3: 2, 8: 2"), (4,), (22, 24), Rules())
    easy, expert = (pick_round_puzzle(game, None, level, ()).puzzle for level in ("easy", "expert"))
    assert (easy.target, expert.target) == (22, 24)
    assert pick_round_puzzle(game, None, "any", [easy]).puzzle == expert
    assert pick_round_puzzle(game, None, "any", [easy, expert]).puzzle in (easy, expert)
