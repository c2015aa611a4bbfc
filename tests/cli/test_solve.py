import json

import pytest

from pipeline import clock
from pipeline.solver import Result
from tests.commands import command, subprocess_command


def test_steps():
    assert command("solve", "3,3", 8, 8, "--steps").out.splitlines() == [
        "8/(3-8/3) = 24",
        "  8 / 3 = 8/3",
        "  3 - 8/3 = 1/3",
        "  8 / (1/3) = 24",
        "3 3 8 8 makes 24, but only with fractions: 1 distinct solution.",
    ]


def test_json():
    answer = json.loads(command("solve", "a", 2, 3, 4, "--all", "--json").out)
    assert (answer["cards"], answer["n_distinct"], answer["n_paths"]) == ([1, 2, 3, 4], 3, 62)
    assert answer["solutions"] == [answer["solution"], "4*(1+2+3)", "(1+3)*(2+4)"]


def test_an_unsolvable_hand_shows_the_nearest_number():
    completed = command("solve", 1, 1, 1, 1)
    assert completed.status == 1
    assert completed.out.endswith("The nearest whole number that it makes is 4:\n1+1+1+1 = 4\n")


def test_a_hand_without_spaces_is_explained_with_its_leading_zeros():
    assert "for several, write 0 0 4 6." in command("solve", "0046").out


def test_negative_numbers_are_not_flags():
    completed = command("solve", "-1/2", "-3", "--target", "-3.5")
    assert completed.status == 0
    assert completed.out.endswith("Distinct solutions are not counted with a negative number.\n")


def test_paths_are_explained_when_they_are_asked_for():
    assert command("solve", 3, 3, 8, 8, "--count-paths").out.endswith(
        "1 distinct solution. A brute-force search, combining two numbers at a time, reaches 24 by 4 paths.\n"
    )


def test_rules():
    flags = ["--target", 917, "--no-use-all", "--no-fractions", "--no-negatives", "--json"]
    assert json.loads(command("solve", 1, 3, 3, 5, 25, 100, *flags).out)["n_distinct"] == 2


@pytest.mark.parametrize(
    "words", [["x"], [1, "--target", "1/0"], [1] * 101, [1] * 10 + ["--all"], [1, "--operators", "-^"], []]
)
def test_bad_input(words):
    completed = command("solve", *words)
    assert (completed.status, completed.out) == (2, "")


@pytest.mark.parametrize("hand", ["2 3 4 6 12", "1 2 3 4 5 6 7 8 9 10 11 12", "1 2 3 4 5 " * 20])
def test_small_hands_and_small_cores_need_no_compiler(hand):
    completed = subprocess_command("-X", "importtime", "-m", "pipeline", "solve", hand, module=None)
    assert completed.status == 0 and "numba" not in completed.err


def test_digits_that_were_read_as_one_card_are_pointed_out():
    assert (
        "It was read as one card: for several, write 1 1 5 8." in command("solve", 1158, "--target", 10).out
    )


def test_the_nearest_number_can_be_skipped():
    assert command("solve", 1, 1, 1, 1, "--no-nearest").out == "1 1 1 1 is unsolvable: it cannot make 24.\n"
    assert json.loads(command("solve", 1, 1, 1, 1, "--no-nearest", "--json").out)["nearest"] is None


@pytest.mark.parametrize(
    ("attribute", "words", "known", "notice"),
    [
        ("n_distinct", "4 6", "4*6 = 24\n4 6 makes 24.\n", "--no-count-distinct skips"),
        (
            "n_paths",
            "4 6 --count-paths",
            "4*6 = 24\n4 6 makes 24: 1 distinct solution.\n",
            "--no-count-paths skips",
        ),
        ("solutions", "4 6 --all", "4*6 = 24\n4 6 makes 24.\n", "Leave out --all"),
        ("nearest", "1 1", "1 1 is unsolvable: it cannot make 24.\n", "--no-nearest skips"),
        ("solution", "1 1", "", "Still looking for a solution"),
        ("n_distinct", "4 6 --json", "", "--no-count-distinct skips"),
    ],
)
def test_what_is_known_is_printed_and_what_is_slow_is_named(monkeypatch, attribute, words, known, notice):
    now = [0.0]

    def endless(result):
        while True:
            now[0] += 1
            clock.check_time()

    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    monkeypatch.setattr(Result, attribute, property(endless))
    completed = command("solve", *words.split(), "--timeout", 10)
    assert (completed.status, completed.out, completed.err.count(notice)) == (3, known, 1)
    assert completed.err.endswith("error: the time limit of 10 s has passed: raise --timeout\n")


@pytest.mark.parametrize("timeout", ["0", "-1", "nan", "soon"])
def test_a_bad_timeout(timeout):
    completed = command("solve", 4, 6, "--timeout", timeout)
    assert (completed.status, completed.out) == (2, "") and "--timeout is" in completed.err


@pytest.mark.parametrize("targets", ["3-5", "3..5", "3,4,5", "5, 3-4", "3 4 5"])
def test_several_targets_get_a_line_each(targets):
    completed = command("solve", "1 1 1 1", "--target", targets)
    three, four, five = completed.out.splitlines()
    assert completed.status == 1 and three.endswith(" = 3") and four == "1+1+1+1 = 4"
    assert five == "1 1 1 1 is unsolvable: it cannot make 5."


def test_several_targets_in_json_and_with_counts():
    completed = command("solve", "1 2 5 8", "--target=-2..51", "--json", "--first-miss")
    rows = list(map(json.loads, completed.out.splitlines()))
    assert completed.status == 0 and [(row["target"], row["first_miss"]) for row in rows] == [
        (n, 52) for n in range(-2, 52)
    ]
    assert (
        "makes 23: 1 distinct solution."
        in command("solve", "3 3 8 8", "--target", "23-24", "--count-distinct").out
    )


@pytest.mark.parametrize(
    ("targets", "words"),
    [
        ("1,000", "thousands mark"),
        ("1-2,500", "thousands mark"),
        ("1/2,3", "ranges and lists take only"),
        ("9-1", "reversed"),
        ("1-200000", "100,000 targets"),
    ],
)
def test_bad_targets_are_refused(targets, words):
    completed = command("solve", "1 2", "--target", targets)
    assert (completed.status, completed.out) == (2, "") and words in completed.err
