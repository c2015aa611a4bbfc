"""The versus page under taps that come twice or late, and on networks that are slow or dead."""

import pytest

from pipeline import solve
from pipeline.checker.expressions import steps_of
from pipeline.game.puzzle import Puzzle
from tests.report.visiting import PHONE, enter_while_composing
from tests.server.relay import relaying
from tests.server.serving import INTERPRETED, scores, serving
from tests.server.tapping import answer, enter, hand_in

pytestmark = pytest.mark.slow


def link_to(host, place):
    return f"{place.url}/?room={host.welcome['code']}"


def test_joining_twice_on_a_slow_network_gives_one_seat(server, gathered, visitor):
    [ann] = gathered(server, ["Ann"])
    with relaying(server) as relay:
        bo = visitor(link_to(ann, relay), **PHONE)
        relay.delay = 0.2
        bo.fill("#name", "Bo")
        bo.dblclick("#join", delay=150)
        bo.wait_for_selector("#room")
        reopened = bo.context.new_page()
        reopened.goto(link_to(ann, relay))
        reopened.click("#join")
        reopened.wait_for_selector("#room")
        state = ann.send("start").until("state", phase="round")
        assert [(each["name"], each["connected"]) for each in state["players"]] == [
            ("Ann", True),
            ("Bo", True),
        ]
        bo.context.close()


def test_an_answer_on_a_dead_connection_shows_a_sign_and_is_sent_again(server, gathered, visitor):
    [ann] = gathered(server, ["Ann"], rounds=2, seconds=600, scoring="everyone")
    with relaying(server) as relay:
        bo = enter(visitor(link_to(ann, relay), **PHONE), "Bo", "#join")
        ann.send("start")
        hand = hand_in(bo, 1)
        relay.kill_connections()
        answer(bo, str(solve(hand).solution))
        assert bo.inner_text(".board .message") == "Sending your answer…"
        bo.wait_for_selector(".board .message:text('Correct!')")
        assert bo.inner_text("#notice") == ""
        assert scores(ann.until("state", lambda state: state["players"][-1]["score"])) == {"Ann": 0, "Bo": 1}
        bo.context.close()


def test_a_right_answer_that_comes_second_is_told_so_and_steps_are_shown_a_line_each(
    server, gathered, visitor
):
    [ann] = gathered(server, ["Ann"], rounds=1, seconds=600)
    with relaying(server) as relay:
        bo = enter(visitor(link_to(ann, relay)), "Bo", "#join")
        ann.send("start")
        solution = str(solve(hand := hand_in(bo, 1)).solution)
        relay.kill_connections()
        steps = steps_of(solution, Puzzle.read(hand))
        assert ann.send("answer", round=1, text="\n".join(steps)).until("verdict")["ok"]
        answer(bo, solution)
        bo.wait_for_selector("#too-late")
        results = [
            line.split(" = ")[1].replace("−", "-") for line in bo.inner_text("#winning-answer").splitlines()
        ]
        assert results == [step.split("=")[1].strip() for step in steps]
        bo.context.close()


def test_a_second_or_late_tap_on_pass_does_no_harm_and_leaving_asks_first(server, visitor, client):
    ann = visitor(server.url, **PHONE)
    ann.click("label:has([name=rounds][value='1'])")
    bo = client(server, enter(ann, "Ann", "#make").inner_text("#room-code")).send("join", name="Bo")
    ann.click("#advance")
    bo.until("state", phase="round")
    bo.send("pass", round=1)
    asked = []
    ann.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    ann.click("#leave")
    assert "still going on" in asked[0]

    ann.evaluate("void (window.setTimeout = () => {})")  # so the page never thinks that time has passed
    ann.dblclick(".pass", delay=100)
    ann.wait_for_selector("#champion")
    for button in ("#advance", "#leave", ".remove"):
        ann.tap(button, force=True)
    bo.send("ping").until("pong")
    assert ann.is_visible("#champion") and len(asked) == 1
    assert bo.heard[-2]["phase"] == "over"


def test_the_keypad_stays_put_and_a_reload_keeps_the_answer(server, gathered, visitor):
    [ann] = gathered(server, ["Ann"], seconds=600)
    bo = enter(visitor(link_to(ann, server), **PHONE), "Bo", "#join")
    ann.send("start")
    first, second, *_ = hand_in(bo, 1).split()
    place = bo.locator(".keys").evaluate("(keys) => keys.offsetTop")
    for selector in (".card >> nth=0", "[data-key='+']", ".card >> nth=1", "[data-key='=']"):
        bo.tap(f"#playing {selector}")
    assert bo.locator(".keys").evaluate("(keys) => keys.offsetTop") == place
    bo.reload()
    assert bo.input_value(".answer") == f"{first}+{second}={int(first) + int(second)}"


def test_enter_makes_a_room_unless_an_input_method_is_composing(server, visitor):
    ann = visitor(server.url, locale="zh-CN")
    enter_while_composing(ann, "#name", "xiaobo", "小波")
    assert ann.evaluate("room") is None
    ann.press("#name", "Enter")
    assert ann.inner_text("#room:visible .name") == "小波"


def test_a_failure_to_join_says_what_to_do_and_a_pasted_link_works(server, gathered, visitor, tmp_path):
    [ann] = gathered(server, ["Ann"])
    bo = visitor(server.url)
    bo.fill("#name", "Bo")
    bo.fill("#code", "a/b")
    bo.click("#join")
    bo.wait_for_selector("#notice:has-text('Check it with the host')")
    bo.fill("#code", link_to(ann, server) + "&lang=en")
    with relaying(server) as relay, serving(tmp_path, env=INTERPRETED) as restarted:
        assert enter(bo, "Bo", "#join").inner_text("#room-code") == ann.welcome["code"]
        cy = enter(visitor(link_to(ann, relay)), "Cy", "#join")
        relay.server_port = restarted.port
        cy.evaluate("room.connection.socket.close()")
        cy.wait_for_selector("#notice:has-text('the server was restarted')")
        assert cy.is_visible("#making")
