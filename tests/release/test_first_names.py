"""The functions, classes, flags and config keys of commit 089d9d3, used as an outside program uses them."""

import copy
import csv
import json
import pickle
from dataclasses import asdict, replace
from fractions import Fraction
from pathlib import Path

import pytest

import pipeline
from pipeline import Library, PipelineError, Rules, check, difficulty, load_config, run, solve
from pipeline.checker.ports import js_source, lua_source
from tests.commands import ROOT, command, rows_of

FINISHED = ROOT / "tests/fixtures/format-1/finished"
RULE_FLAGS = "--operators +-*/ --fractions --no-fractions --no-negatives --negatives --no-use-all --use-all"
FILTERS = "--difficulty --sizes 3-4 --size 4 --targets 24 --target 24 --level easy,expert --solvable --unique"

EVERY_KEY = """\
cards: {1: 2, 3: 2, 5: 1, 8: 2}
sizes: 3-4
targets: [24]
rules: {operators: "+-*/", fractions: true, negatives: true, use_all: true}
solutions: all
count_distinct: true
count_paths: true
difficulty: true
lang: zh
workers: 1
name: mine
output: here
reports: there
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_released_names_are_exported():
    names = {"Library", "PipelineError", "Rules", "check", "difficulty", "load_config", "run", "solve"}
    assert names <= set(pipeline.__all__) == set(dir(pipeline))
    assert all(getattr(pipeline, name).__name__ == name for name in pipeline.__all__)


def test_rules():
    rules = Rules("×+", False, False, False)
    assert rules == Rules(operators="+*", fractions=False, negatives=False, use_all=False)
    assert replace(rules, use_all=True).use_all and len({rules, copy.copy(rules), Rules()}) == 2


def test_solve():
    result = solve(cards="8,8 3,3", target="24", rules=Rules())
    assert (result.cards, result.target, result.rules) == ((3, 3, 8, 8), 24, Rules())
    assert all(type(number) is Fraction for number in (*result.cards, result.target, result.solution.value))
    assert result and result.solvable and result.needs_fractions and not result.signed
    assert (result.n_distinct, result.n_paths) == (1, 4)
    assert result.solutions == result.first_solutions(5) == [result.solution] == [result.nearest]
    assert str(result.solution) == "8/(3-8/3)"
    assert result.solution.steps() == ["8 / 3 = 8/3", "3 - 8/3 = 1/3", "8 / (1/3) = 24"]
    assert solve([4, 5, 5, 6]).solution.steps() == ["4 * 6 = 24", "24 + 5 = 29", "29 - 5 = 24"]
    assert pickle.loads(pickle.dumps(result)) == result == solve([3, 3, 8, 8])
    assert len({result, solve([3, 3, 8, 8]), solve([3, 8])}) == 2


def test_check():
    verdict = check(text="8*3", cards=[3, 3, 8, 8], target=24, rules=Rules(), lang="en")
    assert not verdict and (verdict.ok, verdict.reason) == (False, "wrong_cards")
    assert verdict.message == "Use every card: the answer leaves out 3 8."
    assert check("8*3", "3 3 8 8", 24, Rules(use_all=False), "zh").message == "正确：结果是 24。"
    assert "local check" in lua_source() and "const check" in js_source()


def test_difficulty():
    rating = difficulty(cards=[3, 3, 8, 8], target=24, rules=Rules())
    assert (round(rating.score), rating.level) == (98, "expert")
    assert asdict(difficulty("1 1")) == {"score": None, "level": None}


def test_library():
    library = Library.open(path=str(FINISHED))
    assert library.lookup(cards="{3,3,8,8}", target=24, fallback=False).cards == (3, 3, 8, 8)
    assert library.lookup("['4', '6']") is None
    entry = library.lookup([0.5, 12], fallback=True)
    assert (entry.cards, entry.target, entry.solutions) == ((Fraction(1, 2), 12), 24, ["12/0.5"])
    assert (entry.n_distinct, entry.n_paths, entry.level) == (1, None, None)
    library.close()


@pytest.mark.parametrize(
    "call", [lambda: solve([]), lambda: check("", "x"), lambda: load_config("none.yaml")]
)
def test_bad_input_raises_a_pipeline_error_that_is_also_a_value_error(call):
    with pytest.raises(PipelineError) as raised:
        call()
    assert isinstance(raised.value, ValueError)


def test_every_config_key():
    Path("job.yaml").write_text(EVERY_KEY)
    job = load_config(path="job.yaml", lang="en")
    assert (job.sizes, job.targets, job.rules, job.lang, job.name) == ((3, 4), (24,), Rules(), "en", "mine")
    outcome = run(job=job, overwrite=True, scheduler=None)
    assert asdict(outcome) == {
        "output": Path("here"),
        "results": Path("here/results"),
        "reports": Path("there"),
        "rows": 26,
    }
    assert rows_of(outcome.output) == rows_of(FINISHED)


@pytest.mark.parametrize(
    "line",
    [
        "run --name a --cards 1-3 --sizes 2 --targets 4 --solutions 2 --count-distinct --count-paths "
        f"--difficulty --lang ZH --workers 1 --output o --reports r --overwrite {RULE_FLAGS}",
        "run --cards 1-3 --sizes 2 --no-count-distinct --no-count-paths --no-difficulty --dry-run",
        f"solve 4 6 --target 10 --all --steps --json --count-distinct --count-paths {RULE_FLAGS}",
        "solve -4 -6 --no-count-distinct --no-count-paths",
        f"check 4+6 --cards 4,6 --target 10 --lang zh --json {RULE_FLAGS}",
        "verify RUN --sample 2 --seed -3",
        "report RUN --reports r --lang zh",
        f"export RUN --to a.txt --format lua {FILTERS} --needs-fractions",
        "export RUN --to a.json --unsolvable",
        "export RUN --to a.db --no-needs-fractions",
        f"deal RUN --count 2 --seed 1 --split 50% --to a.tsv {FILTERS} --no-needs-fractions",
        "deal RUN --unsolvable --json",
    ],
)
def test_every_flag(line):
    completed = command(*(FINISHED if word == "RUN" else word for word in line.split()))
    assert completed.status == 0, completed.err


def test_every_flag_of_annotate():
    Path("a.csv").write_text("牌,goal,reply\n6 4,,4+6\n", "gbk")
    flags = (
        "--cards-column 牌 --target-column goal --answer-column reply --target 10 --encoding gbk --lang zh"
    )
    added = "--no-count-distinct --count-distinct --count-paths --difficulty"
    assert command(*f"annotate a.csv --to b.csv {flags} {added} {RULE_FLAGS}".split()).status == 0
    [row] = csv.DictReader(Path("b.csv").read_text("utf-8-sig").splitlines())
    assert " ".join(row) == (
        "牌 goal reply hand solvable needs_fractions n_distinct n_paths difficulty level solution "
        "duplicate duplicate_of answer_ok answer_reason answer_message error"
    )
    assert (row["hand"], row["solvable"], row["solution"], row["answer_ok"]) == ("4 6", "true", "4+6", "true")


def test_what_the_commands_print_as_json():
    printed = json.loads(command("solve", 1, 1, 1, 1, "--json", "--steps").out)
    assert printed == printed | {
        "hand": "1 1 1 1",
        "cards": [1, 1, 1, 1],
        "target": 24,
        "rules": printed["rules"]
        | {"operators": "+-*/", "fractions": True, "negatives": True, "use_all": True},
        "solvable": False,
        "needs_fractions": False,
        "solution": None,
        "solutions": [],
        "nearest": {"value": 4, "solution": "1+1+1+1"},
        "steps": [],
        "n_distinct": 0,
        "n_paths": 0,
    }
    printed = json.loads(command("check", "4*6", "--cards", "4 6", "--json").out)
    assert (printed["ok"], printed["reason"], printed["message"]) == (True, "ok", "Correct: that makes 24.")
