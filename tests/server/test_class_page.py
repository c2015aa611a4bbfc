"""What the versus page shows of a class's results, and the host's controls, in Chromium."""

import io

import openpyxl
import pytest

from tests.report.visiting import PHONE
from tests.server.page_actions import answer, enter, wait_for_hand
from tests.server.relay import running_relay
from tests.server.serving import INTERPRETED, serving

pytestmark = pytest.mark.slow

NO_TAP_GUARD = "document.body.classList.remove('tap-guard')"


def open_class(open_page, server):
    teacher = open_page(server.url)
    for name, value in {"rounds": 10, "seconds": 300, "scoring": "everyone", "role": "watch"}.items():
        teacher.click(f"label:has([name={name}][value='{value}'])")
    return teacher, enter(teacher, "Teacher", "#make").inner_text("#room-code")


def press(page, button, accept=True):
    """Click a button without waiting for the tap guard. Return the text of any confirmation."""
    messages = []

    def reply(dialog):
        messages.append(dialog.message)
        dialog.accept() if accept else dialog.dismiss()

    page.on("dialog", reply)
    page.wait_for_selector(f"{button}:enabled")
    page.evaluate(NO_TAP_GUARD)
    page.click(button)
    page.remove_listener("dialog", reply)
    return "".join(messages)


def test_the_banner_the_list_and_the_table_agree_and_outlive_the_server(server, open_page, client, tmp_path):
    with running_relay(server) as relay, serving(tmp_path, env=INTERPRETED) as restarted:
        teacher, code = open_class(open_page, relay)
        names = ["Leader", "Ann", "Bo", "Cy", "Di", "Ed", "Last"]
        leader, *winners, last = pupils = [client(server, code) for _ in names]
        for pupil, name in zip(pupils, names, strict=True):
            pupil.send("join", name=name).until("welcome")
        press(teacher, "#advance")
        for pupil in (leader, *winners):
            pupil.win(pupil.until("state", phase="round"))
        assert press(teacher, "#skip") == ""
        press(teacher, "[data-phase=result] #advance")
        state = leader.until("state", phase="round", round=2)
        leader.win(state)
        teacher.wait_for_selector("[data-phase=round] #scores .solved")
        assert "Remove Leader" in press(teacher, "[title='Remove Leader']")
        assert press(teacher, "#finish", accept=False).startswith("End the game now?")
        last.send("pass", round=2).until("state", lambda state: state["players"][-1]["passed"], phase="round")
        press(teacher, "#finish")

        teacher.wait_for_selector("#record")
        assert teacher.text_content("#champion") == "5 players tie for first place: Ann, Bo, Cy, Di, Ed"
        assert teacher.locator("#scores .winner .name").all_inner_texts() == names[1:-1]
        assert teacher.locator("#scores .solved, #ending:visible").count() == 0
        assert teacher.locator("#record .winner bdi").all_text_contents() == names[1:-1]
        last_row = teacher.locator("#record tr").last.locator("> *").all_text_contents()
        assert last_row[:3] == ["Leader", "2", "removed"]
        warning = press(teacher, "#leave", accept=False)
        assert "Ann will become the host, and will be able to see everyone's answers." in warning

        relay.server_port = restarted.port
        teacher.evaluate("room.connection.socket.close()")
        teacher.wait_for_selector("#notice:has-text('the server was restarted')")
        teacher.click("#record summary")
        with teacher.expect_download() as download:
            teacher.click("#save")
        sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))["Players"]
        assert list(sheet.values)[-1][:4] == ("Leader", 2, None, "removed")


@pytest.mark.parametrize("game", ["classic", "countdown"])
def test_a_wrong_first_step_is_recorded_and_an_empty_box_is_not(server, make_room, open_page, game):
    [teacher] = make_room(server, ["Teacher"], game=game, watch=True, seconds=600)
    pupil = enter(open_page(f"{server.url}/?room={teacher.welcome['code']}"), "Bo", "#join")
    teacher.send("start")
    first, second, *_ = map(int, wait_for_hand(pupil, 1).split())
    answer(pupil, "")
    assert pupil.inner_text(".board .message").startswith("There is no expression")
    pupil.locator(".answer").press_sequentially(f"{first}+{second}={first + second}\n")  # only a new line
    answer(pupil, text := f"{first}*{second}={first * second + 1}")
    pupil.wait_for_selector(f".board .message:text('Step 1 is wrong. It makes {first * second}')")
    [effort] = teacher.send("finish").send("record").until("record")["rounds"][0]["efforts"]
    assert (effort["outcome"], effort["wrong_answers"], effort["answer"]) == ("wrong", 1, text)
    assert not pupil.is_visible("#ending")


def test_reloading_after_the_winner_has_left_and_tapping_leave_twice(server, make_room, open_page):
    ann, bo = make_room(server, seconds=600)
    cy = enter(open_page(f"{server.url}/?room={ann.welcome['code']}", **PHONE), "Cy", "#join")
    bo.win(ann.send("start").until("state", phase="round"))
    bo.send("leave")
    ann.until("state", lambda state: len(state["players"]) == 2)
    ann.send("finish").until("state", phase="over")
    cy.reload()
    assert cy.inner_text("#round-winner:visible") == "The winner of this round has left"
    assert cy.inner_text("#champion") == "The game ends with no winner"

    cy.evaluate(NO_TAP_GUARD)
    button, link = cy.locator("#leave").bounding_box(), cy.locator("[data-lang]").bounding_box()
    for _ in range(2):
        cy.touchscreen.tap(button["x"] + button["width"] / 2, button["y"] + button["height"] / 2)
    cy.wait_for_selector("#making")
    assert cy.locator("[data-lang]").bounding_box() == link and "lang=" not in cy.url
