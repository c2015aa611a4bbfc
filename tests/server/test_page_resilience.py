"""The versus page with double or late taps, and on slow or dead networks."""

import pytest

from pipeline import solve
from pipeline.checker.expressions import solution_steps
from pipeline.game.puzzle import Puzzle
from tests.report.visiting import PHONE, enter_while_composing
from tests.server.page_actions import answer, enter, wait_for_hand
from tests.server.relay import running_relay
from tests.server.serving import INTERPRETED, scores, serving

pytestmark = pytest.mark.slow


def link_to(host, server):
    return f"{server.url}/?room={host.welcome['code']}"


def test_joining_twice_on_a_slow_network_gives_one_seat(server, make_room, open_page):
    [ann] = make_room(server, ["Ann"])
    with running_relay(server) as relay:
        bo = open_page(link_to(ann, relay), **PHONE)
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


def test_an_answer_on_a_dead_connection_shows_as_pending_and_is_resent(server, make_room, open_page):
    [ann] = make_room(server, ["Ann"], rounds=2, seconds=600, scoring="everyone")
    with running_relay(server) as relay:
        bo = enter(open_page(link_to(ann, relay), **PHONE), "Bo", "#join")
        ann.send("start")
        hand = wait_for_hand(bo, 1)
        relay.kill_connections()
        answer(bo, str(solve(hand).solution))
        assert bo.inner_text(".board .message") == "Sending your answer…"
        bo.wait_for_selector(".board .message:text('Correct!')")
        assert bo.inner_text("#notice") == ""
        assert scores(ann.until("state", lambda state: state["players"][-1]["score"])) == {"Ann": 0, "Bo": 1}
        bo.context.close()


def test_a_late_right_answer_is_acknowledged_and_steps_are_shown_one_per_line(server, make_room, open_page):
    [ann] = make_room(server, ["Ann"], rounds=1, seconds=600)
    with running_relay(server) as relay:
        bo = enter(open_page(link_to(ann, relay)), "Bo", "#join")
        ann.send("start")
        solution = str(solve(hand := wait_for_hand(bo, 1)).solution)
        relay.kill_connections()
        steps = solution_steps(solution, Puzzle.read(hand))
        assert ann.send("answer", round=1, text="\n".join(steps)).until("verdict")["ok"]
        answer(bo, solution)
        bo.wait_for_selector("#too-late")
        results = [
            line.split(" = ")[1].replace("−", "-") for line in bo.inner_text("#winning-answer").splitlines()
        ]
        assert results == [step.split("=")[1].strip() for step in steps]
        bo.context.close()


def test_double_or_late_taps_are_ignored_and_leaving_needs_confirmation(server, open_page, client):
    ann = open_page(server.url, **PHONE)
    ann.click("label:has([name=rounds][value='1'])")
    bo = client(server, enter(ann, "Ann", "#make").inner_text("#room-code")).send("join", name="Bo")
    ann.click("#advance")
    bo.until("state", phase="round")
    bo.send("pass", round=1)
    dialogs = []
    ann.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    ann.click("#leave")
    assert "still going on" in dialogs[0]

    ann.evaluate("void (window.setTimeout = () => {})")  # so that the tap guard never expires
    ann.dblclick(".pass", delay=100)
    ann.wait_for_selector("#champion")
    for button in ("#advance", "#leave", ".remove"):
        ann.tap(button, force=True)
    bo.send("ping").until("pong")
    assert ann.is_visible("#champion") and len(dialogs) == 1
    assert bo.received[-2]["phase"] == "over"


def test_the_keypad_does_not_move_and_a_reload_keeps_the_answer(server, make_room, open_page):
    [ann] = make_room(server, ["Ann"], seconds=600)
    bo = enter(open_page(link_to(ann, server), **PHONE), "Bo", "#join")
    ann.send("start")
    first, second, *_ = wait_for_hand(bo, 1).split()
    top = bo.locator(".keys").evaluate("(keys) => keys.offsetTop")
    for selector in (".card >> nth=0", "[data-key='+']", ".card >> nth=1", "[data-key='=']"):
        bo.tap(f"#playing {selector}")
    assert bo.locator(".keys").evaluate("(keys) => keys.offsetTop") == top
    bo.reload()
    assert bo.input_value(".answer") == f"{first}+{second}={int(first) + int(second)}"


def test_enter_makes_a_room_unless_an_input_method_is_composing(server, open_page):
    ann = open_page(server.url, locale="zh-CN")
    enter_while_composing(ann, "#name", "xiaobo", "小波")
    assert ann.evaluate("room") is None
    ann.press("#name", "Enter")
    assert ann.inner_text("#room:visible .name") == "小波"


def test_a_failure_to_join_says_what_to_do_and_a_pasted_link_works(server, make_room, open_page, tmp_path):
    [ann] = make_room(server, ["Ann"])
    bo = open_page(server.url)
    bo.fill("#name", "Bo")
    bo.fill("#code", "a/b")
    bo.click("#join")
    bo.wait_for_selector("#notice:has-text('Check it with the host')")
    bo.fill("#code", link_to(ann, server) + "&lang=en")
    with running_relay(server) as relay, serving(tmp_path, env=INTERPRETED) as restarted:
        assert enter(bo, "Bo", "#join").inner_text("#room-code") == ann.welcome["code"]
        cy = enter(open_page(link_to(ann, relay)), "Cy", "#join")
        relay.server_port = restarted.port
        cy.evaluate("room.connection.socket.close()")
        cy.wait_for_selector("#notice:has-text('the server was restarted')")
        assert cy.is_visible("#making")
