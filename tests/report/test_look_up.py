"""Looking up a hand, in Chromium."""

import json
import shlex

import pytest

from pipeline import Rules, check, solve
from pipeline.game.cards import ranges_text
from tests.commands import command
from tests.report.runs import COUNTDOWN_RULES
from tests.report.visiting import IN_VIEW, PHONE, dealt_hand, look_up

pytestmark = pytest.mark.slow


def test_looking_up_a_hand(visit, get_run):
    page = visit(get_run("classic"))
    found = look_up(page, "8, 3 8　３")
    assert all(part in found for part in ("1 solution", "Expert", "Needs fractions", "3 − 8/3 = 1/3"))
    assert "3 solutions" in look_up(page, "4 3 2 a")
    assert page.locator("#found summary").count() == 3
    assert look_up(page, "qKjA") == look_up(page, "1 11 12 13")
    assert "Unsolvable" in look_up(page, "1 1 1 1")
    for text in ("", "1.5 2 3 4", "1-2 3 4", "constructor"):
        assert "Type whole numbers" in look_up(page, text)
    page.click(".most_solutions button >> nth=0")
    assert "11 solutions" in page.inner_text("#found")


def test_a_hand_outside_the_sample_is_solved_in_the_page(visit, get_run, tmp_path, monkeypatch):
    whole = get_run("classic")
    monkeypatch.setattr("pipeline.report.page.MAX_SAMPLE_BYTES", 5000)
    run = whole.rewrite_reports(tmp_path)
    known = {*run.data["sizes"]["4"]["hands"], *(row[0] for row in run.data["listed"])}
    absent = next(
        hand for (hand,) in run.query("SELECT hand FROM results WHERE solvable") if hand not in known
    )
    page = visit(run)
    assert "holds a sample" in page.inner_text("#sample")
    found = look_up(page, absent)
    assert "not in the sample" in found
    assert "unsolvable" not in found.lower()
    assert check(page.inner_text("#found summary"), absent).ok


def test_several_sizes_and_targets(visit, get_run):
    run = get_run("mixed")
    page = visit(run)
    found = look_up(page, "4 6", 24)
    assert "makes 1 of the 13 targets" in found
    assert found.endswith("It makes 24")
    [(missed,)] = run.query("SELECT list(target) FROM results WHERE hand = '2 2 3 3' AND NOT solvable")
    assert look_up(page, "2 2 3 3", 24).endswith("It misses " + ranges_text(missed).replace("-", "–"))
    assert "Unsolvable" in look_up(page, "4 6", 25)
    assert "10 is not among the targets on this page: 18–30." in look_up(page, "4 6", 10)
    assert "Type a whole number" in look_up(page, "4 6", "ten")
    page.select_option("#play-size", "3")
    assert len(dealt_hand(page).split()) == 3
    page.click("#size-choice span >> text=2")
    assert page.locator("[data-size]:visible").get_attribute("data-size") == "2"


def test_any_hand_of_up_to_six_cards_is_solved_under_the_runs_rules(visit, get_run):
    page, rules = visit(get_run("tiles"), **PHONE), Rules(**COUNTDOWN_RULES)
    for hand, target in [("3 6 25 50 75 100", 952), ("1 1 2 2 3 3", 999), ("1 5 5 5", 24), ("7 9", 63)]:
        found = look_up(page, hand, target)
        assert ("Unsolvable" not in found) == solve(hand, target, rules).solvable
        if "Unsolvable" not in found:
            assert check(page.inner_text("#found summary"), hand, target, rules).ok
            assert check(page.inner_text("#found ol"), hand, target, rules).ok
            assert page.eval_on_selector("#found .solution", IN_VIEW)


def test_a_search_yields_to_the_browser_and_the_next_look_up_cancels_it(visit, get_run):
    # With this fake clock every time slice expires at once, however fast the machine is.
    page = visit(get_run("tiles"), init_script="let now = 0; performance.now = () => (now += 100);")
    texts = page.evaluate("""async () => {
      explore("3 6 25 50 75 100", 952);
      const during = byId("found").innerText;
      explore("4 6", 24);
      // Wait for an identical search. If the first was not cancelled, it finishes before this one.
      const puzzle = { cards: [3, 6, 25, 50, 75, 100], target: 952 };
      await new Promise((onFound) => new Searcher().start(puzzle, { onFound, onSlow() {} }));
      return [during, byId("found").innerText];
    }""")
    assert "Searching" in texts[0]
    assert "6 × 4 = 24" in texts[1] or "4 × 6 = 24" in texts[1]


def test_a_larger_hand_gets_a_command_that_has_the_rules(visit, get_run):
    page = visit(get_run("tiles"))
    assert "unsolvable" not in look_up(page, "1 2 3 4 5 6 7", 100).lower()
    words = shlex.split(page.inner_text(".command"))
    assert words[0] == "census24"
    result = json.loads(command(*words[1:], "--json", "--no-count-distinct").out)
    assert (result["hand"], result["target"]) == ("1 2 3 4 5 6 7", 100)
    assert Rules(**result["rules"]) == Rules(**COUNTDOWN_RULES)


def test_cards_typed_without_spaces_are_split(visit, get_run):
    page = visit(get_run("classic"))
    for typed, hand in [
        ("3388", "3 3 8 8"),
        ("３３８８", "3 3 8 8"),
        ("101044", "4 4 10 10"),
        ("a23k", "1 2 3 13"),
    ]:
        assert f"Read as {hand}." in look_up(page, typed)
        assert page.locator("#found .card b").all_inner_texts() == hand.split()
    assert "Read as" not in look_up(visit(get_run("lone")), "24")


def test_the_cause_is_named_when_the_census_lacks_a_puzzle(visit, get_run):
    page = visit(get_run("classic"))
    for cards, target, cause in [
        ("4 6", 24, "have 4 cards, but this one has 2."),
        ("1 2 3 14", 24, "cannot be dealt from the cards of this census: 1-13"),
        ("1 2 3 4", 25, "25 is not among the targets on this page: 24."),
        ("1 " * 13, 24, "at most 12 cards"),
        ("1 2 3 1000001", 24, "at most 1,000,000"),
        ("1 2 3 4", "9" * 400, "at most 1,000,000"),
    ]:
        assert cause in look_up(page, cards, target)
    assert solve("1 7 7 7", 48).needs_fractions
    assert "Needs fractions" in look_up(page, "1 7 7 7", 48)


def test_a_look_up_in_chinese_separates_the_cards_and_counts_solutions(visit, get_run, tmp_path):
    found = look_up(visit(get_run("classic").rewrite_reports(tmp_path, "zh")), "24810")
    assert "已按 2、4、8、10 理解" in found and "另有 5 个解" in found


def test_many_solutions_are_collapsed_and_not_hidden_in_a_scroll_box(visit, get_run):
    page = visit(get_run("classic"), **PHONE)
    look_up(page, "2 4 8 10")
    page.tap("#found >> text=5 more")
    assert page.locator("#found .solution:visible").count() == 11
    assert page.eval_on_selector(".solutions", "(list) => list.scrollHeight === list.clientHeight")
