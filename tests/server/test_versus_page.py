"""Whole games in Chromium."""

import io

import openpyxl
import pytest

from pipeline import Rules, check, solve
from tests.report.visiting import IN_VIEW, PHONE
from tests.server.page_actions import answer, enter, scores, skip_pause, wait_for_hand

pytestmark = pytest.mark.slow

HOSTILE_NAME = "<img src=x onerror=f()>"


def test_a_game_of_three_with_a_reload_a_lost_connection_and_a_host_who_leaves(server, open_page):
    ann = open_page(server.url)
    ann.click("label:has([name=rounds][value='3'])")
    ann.click("label:has([name=seconds][value='300'])")
    enter(ann, "Ann", "#make")
    assert ann.is_disabled("#advance")
    bo = enter(open_page(ann.input_value("#link"), locale="zh-CN", **PHONE), "小波", "#join")
    cy = open_page(server.url)
    cy.fill("#code", ann.inner_text("#room-code").lower())
    cy.fill("#name", "ann")
    cy.click("#join")
    cy.wait_for_selector("#notice:has-text('has that name')")
    enter(cy, HOSTILE_NAME, "#join")
    assert not bo.is_visible("#advance")

    ann.click("#advance")
    hand = wait_for_hand(ann, 1)
    assert wait_for_hand(bo, 1) == wait_for_hand(cy, 1) == hand
    answer(bo, "99")
    assert bo.inner_text(".message:not(:empty)") == check("99", hand, lang="zh").message
    assert bo.evaluate("document.documentElement.scrollWidth <= innerWidth")
    answer(bo, str(solve(hand).solution))
    assert ann.inner_text("[data-phase=result] #round-winner") == "小波 wins the round"
    assert check(ann.inner_text("#solution"), hand).ok

    ann.close()  # the host disconnects without sending "leave"
    bo.reload()
    skip_pause(bo)
    hand = wait_for_hand(bo, 2)
    assert scores(bo) == {"小波": "1", "Ann": "0", HOSTILE_NAME: "0"}
    assert wait_for_hand(cy, 2) == hand

    cy.fill(".answer", str(solve(hand).solution))
    with cy.expect_websocket() as reconnection:
        cy.evaluate("room.connection.socket.close()")
    reconnection.value.wait_for_event("framereceived")
    cy.click(".check")  # what was typed is still there
    assert bo.inner_text("[data-phase=result] #round-winner") == f"{HOSTILE_NAME} 赢了这一轮"

    skip_pause(bo)
    answer(cy, str(solve(wait_for_hand(cy, 3)).solution))
    assert cy.inner_text("#champion:visible") == "You win the game!"
    assert cy.locator("img").count() == 0
    bo.click("#advance:has-text('再来一局')")
    wait_for_hand(cy, 1)
    assert set(scores(cy).values()) == {"0"}


def test_a_game_by_house_rules_with_a_closed_tab(house_server, open_page):
    ann = open_page(f"{house_server.url}/?lang=zh")
    assert "阶乘" in ann.inner_text("#game-about")
    ann.click("label:has([name=rounds][value='1'])")
    link = enter(ann, "Ann", "#make").input_value("#link")
    first_tab = enter(open_page(link), "Bo", "#join")
    bo = first_tab.context.new_page()
    first_tab.close()
    bo.goto(link)
    bo.click("text=Come back as Bo")

    ann.click("#advance")
    hand, rules = wait_for_hand(bo, 1), Rules(factorials=True, signs=True, faces=10)
    ann.click(".pass")
    answer(bo, str(solve(hand, 24, rules).solution))
    assert ann.inner_text("#champion:visible") == "Bo 赢了这一局"
    assert check(ann.inner_text("#solution"), hand, 24, rules).ok
    bo.click("#leave")
    ann.wait_for_selector("#advance:disabled")
    assert bo.is_visible("#making")


@pytest.mark.parametrize("game", ["classic", "countdown"])
def test_a_teacher_watches_a_class_of_forty_on_a_projector(server, open_page, client, game):
    teacher = open_page(server.url)
    teacher.select_option("#game", game)
    for name, value in {"rounds": 1, "seconds": 300, "scoring": "everyone", "role": "watch"}.items():
        teacher.click(f"label:has([name={name}][value='{value}'])")
    code = enter(teacher, "Teacher", "#make").inner_text("#room-code")
    names = ["=1+1", *(f"Pupil with a long name{number}" for number in range(39))]
    pupils = [client(server, code).send("join", name=name) for name in names]
    teacher.wait_for_selector("#head-count:text('40')")

    def assert_that_all_fits():
        for width, height in [(1024, 768), (1920, 1080), (1280, 720)]:
            teacher.set_viewport_size({"width": width, "height": height})
            assert teacher.evaluate("document.documentElement.scrollHeight <= innerHeight"), width
            assert all(name.evaluate(IN_VIEW) for name in teacher.locator("#scores .name").all()[-2:])

    assert_that_all_fits()
    teacher.click("#advance")
    state = pupils[0].until("state", phase="round")
    assert teacher.locator("#shown:visible .card").first.bounding_box()["height"] > 100
    assert_that_all_fits()
    pupils[0].win(state)
    for pupil in pupils[1:-1]:
        pupil.send("pass", round=1)
    teacher.locator("#scores small:text('passed')").nth(37).wait_for()
    teacher.once("dialog", lambda dialog: dialog.accept())
    teacher.get_by_title(f"Remove {names[-1]}").click()
    assert pupils[-1].error() == ("removed", None)

    teacher.wait_for_selector("#record")
    assert teacher.inner_text("#champion") == "=1+1 wins the game" and "Teacher" not in scores(teacher)
    assert_that_all_fits()
    teacher.click("#record summary")
    assert teacher.locator("#record td.passed").count() == 38
    with teacher.expect_download() as download:
        teacher.click("#save")
    book = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))
    assert list(book["Players"].values)[1][:2] == ("=1+1", 1)
