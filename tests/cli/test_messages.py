"""Each kind of bad input names its cause, and each unusual result is explained."""

import shlex

import pandas as pd
import pytest

from pipeline import InputError, annotate, deal, load_config, run, solve
from pipeline.rewards import verl_score
from tests.commands import command


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("cards,other\n3 3 8 8,1\n")
    (tmp_path / "unnamed.csv").write_text("x,y\nred,green\n")
    (tmp_path / "mixed.csv").write_text("cards\n3 3 8 8\nred\n")
    (tmp_path / "wrong.csv").write_text("cards\nred\n")


ANNOTATE = "annotate in.csv --to out.csv"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --cards 1-3 --sizes 2 --json", "--json is for --dry-run"),
        ("run --cards 1-3 --sizes 2 --name ' '", "give a line of text"),
        ("run --cards 1..2..3 --sizes 2", "is not a range"),
        ("run --cards 'J: 50, Q: 50, K: 50' --faces 10 --sizes 2", "the face cards add up to over 100"),
        (f"solve 1 {'9' * 30}", "is past the limit"),
        ("verify somewhere --sample -1", "--sample is -1: give 0 or more"),
        ("serve --timeout 1000000", "give at most"),
        (f"{ANNOTATE} --target red", "--target is 'red'"),
        (f"{ANNOTATE} --encoding red", "give one such as utf-8"),
        (f"{ANNOTATE} --cards-pattern '(?P<cards>.+)=(?P<target>.+)' --target-last", "both give the target"),
        (f"{ANNOTATE} --cards-pattern '(?P<cards>.+)' --cards-column cards,other", "reads one column"),
        ("deal --worked", "needs a prompt and a solution"),
        ("deal --sizes 10 --unique", "not counted above 9 cards"),
        ("deal --exclude unnamed.csv", "the table to exclude cannot be read"),
        ("deal --exclude wrong.csv", "'RED' is not a number"),
    ],
)
def test_a_command_refuses_bad_input(line, message):
    completed = command(*shlex.split(line))
    assert completed.status == 2 and message in completed.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve 4 4 --roots --all --target 6", "With roots, only one solution is shown."),
        ("solve 4 4 --roots --target 6", "Distinct solutions are not counted with roots."),
        ("deal --exclude mixed.csv", "Rows with no puzzle to exclude: 1."),
        ("deal --count 10 --split 0.5 --seed 1", "test:\n"),
    ],
)
def test_a_command_explains_an_unusual_result(line, message):
    completed = command(*shlex.split(line))
    assert completed.status == 0 and message in completed.out + completed.err


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: run("configs/n5.yaml"), "job"),
        (lambda: load_config(cards={}, sizes=4), "cards"),
        (
            lambda: load_config(cards=1, sizes=1, exports={"to": "a.csv", "solvable": 1, "unsolvable": 1}),
            "exports",
        ),
        (lambda: solve("4 6").first_solutions(-1), "count"),
        (lambda: annotate([[4, 6]]), "frame"),
        (lambda: annotate(pd.DataFrame({"cards": ["4 6"]}), answer_lists="all"), "answer_lists"),
        (lambda: deal(exclude=[5]), "exclude"),
        (lambda: verl_score("", "4*6", {"nums": [4, 6]}, rules={"jokers": True}), "rules"),
        (lambda: verl_score("", "4*6", "{"), "ground_truth"),
    ],
)
def test_a_function_names_its_bad_argument(call, field):
    with pytest.raises(InputError) as raised:
        call()
    assert raised.value.field == field


def test_the_attributes_of_a_job_are_valid_settings_for_another():
    job = load_config(cards={"1-3": 2}, sizes=4, exports="a.csv")
    assert load_config(cards=job.cards, sizes=job.sizes, exports=job.exports) == job
