"""The functions, flags, config keys and messages of commit cab6fb4 (version 0.2.0), as programs use them."""

import inspect
import json
from pathlib import Path

import pandas as pd
import pytest

import pipeline
from pipeline import Library, load_config, read_run, solve
from pipeline.cli import command_parser
from pipeline.rewards import Reward, trl_reward, verl_score
from tests.commands import ROOT, command
from tests.release.test_second_names import assert_has
from tests.server.serving import INTERPRETED, Client, serving

FINISHED = ROOT / "tests/fixtures/format-3/finished"

NEW_KEYWORDS = {"annotate": "first_miss answer_lists cards_pattern group_by", "deal": "worked exclude"}

NEW_FLAGS = {
    "run": "json first-miss no-first-miss",
    "solve": "first-miss no-first-miss",
    "status": "json",
    "export": "data-only check",
    "deal": "worked exclude",
    "annotate": "cards-pattern answer-lists group-by summary first-miss no-first-miss no-count-paths "
    "no-nearest no-difficulty",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "released"), NEW_KEYWORDS.items())
def test_every_keyword_is_still_accepted(name, released):
    assert set(released.split()) <= inspect.signature(getattr(pipeline, name)).parameters.keys()


@pytest.mark.parametrize(("name", "released"), NEW_FLAGS.items())
def test_every_flag_is_still_known(name, released):
    assert {f"--{word}" for word in released.split()} <= set(command_parser(name).flags)


def test_the_version():
    assert command("--version").out == f"census24 {pipeline.__version__}\n"


def test_first_misses_and_several_targets():
    assert solve([1, 2, 5, 8]).first_miss == 52
    completed = command("solve", 1, 1, "--target", "2-3", "--first-miss", "--json")
    made, missed = map(json.loads, completed.out.splitlines())
    assert completed.status == 1
    assert_has(made, hand="1 1", cards=[1, 1], target=2, solvable=True, solution="1+1", first_miss=3)
    assert_has(missed, target=3, solvable=False, solutions=[], first_miss=3)


def test_every_config_key():
    Path("job.yaml").write_text(
        "cards: 1-5\nsizes: 2-3\ntargets: 8-9\nfirst_miss: true\nworkers: 1\nexports:\n"
        "  - all.sqlite\n"
        "  - {to: a.txt, format: lua, data_only: true, difficulty: true, sizes: 3, targets: 8, level: easy}\n"
        "  - {to: b.csv, size: 2, target: 9, unsolvable: true}\n"
        "  - {to: c.json, solvable: true, needs_fractions: false, unique: true}\n"
    )
    job = load_config("job.yaml")
    assert job.first_miss and len(job.exports) == 4
    outcome = pipeline.run(job)
    assert (outcome.output, outcome.reports, outcome.rows) == (Path("data/job"), Path("reports/job"), 100)
    with Library.open("all.sqlite") as library:
        assert library.lookup([1, 1], 8).first_miss == 3
    assert len(pd.read_csv("b.csv")) == 13
    about = json.loads(Path("c.json").read_text("utf-8"))
    assert {"format_version", "lang", "rules", "coverage", "fingerprint", "hands"} <= about.keys()
    assert command("export", "data/job", "--to", "all.sqlite", "--check").status == 0
    assert command("export", "data/job", "--to", "all.sqlite", "--check", "--solvable").status == 1
    [first_misses, _] = json.loads(Path("reports/job/summary.json").read_text("utf-8"))["first_misses"]
    assert {"n_cards", "furthest", "distribution"} <= first_misses.keys()


def test_the_json_of_status_and_of_a_dry_run():
    status = json.loads(command("status", FINISHED, "--json").out)
    assert_has(status, complete=True, shards=2, shards_done=2, running=False)
    estimate = json.loads(command("run", "--cards", "1-3", "--sizes", 2, "--dry-run", "--json").out)
    assert {"cpu_seconds", "wall_seconds", "memory_bytes", "disk_bytes"} <= estimate.keys()
    assert estimate["rows"] == 6


def test_several_runs_are_read_and_compared():
    runs = [FINISHED, ROOT / "tests/fixtures/format-1/finished"]
    assert read_run(runs).run.value_counts().to_dict() == {"finished": 100, "whole": 26}
    assert command("report", *runs, "--reports", "site").status == 0
    assert Path("site/index.html").is_file() and Path("site/whole/summary.json").is_file()


def test_a_worked_deal_without_some_puzzles():
    seen = pd.DataFrame({"nums": ["4 6"]})
    dealt = pipeline.deal(cards="1-8", sizes=2, count=1, seed=1, chat=True, worked=True, exclude=seen)
    assert dealt.nums[0] == [3, 8]
    assert trl_reward(dealt.completion, nums=dealt.nums, target=dealt.target, rules=dealt.rules) == [1]


def test_annotate_reads_prompts_and_lists_of_answers_and_summarizes_groups():
    frame = pd.DataFrame({"prompt": ["Use [4, 6] for 24"], "model": ["a"], "replies": [["4*6", "4+6"]]})
    marked = pipeline.annotate(
        frame,
        cards_pattern=r"\[(?P<cards>.*)\] for (?P<target>\d+)",
        answer_column="replies",
        answer_lists="each",
        group_by="model",
        first_miss=True,
    )
    assert marked[["answer_index", "answer_reason", "first_miss"]].to_numpy().tolist() == [
        [1, "ok", 1],
        [2, "wrong_value", 1],
    ]
    [group] = marked.attrs["summary"]
    assert_has(group, model="a", answers=2, correct=1, puzzles=1)
    assert list(group["pass_at"].values()) == [0.5, 1]


def test_rewards_for_near_misses():
    reply, puzzle = "<answer>4+6</answer>", {"numbers": [4, 6], "target": 11}
    assert Reward(wrong=0, near=0.5).verl("any", reply, puzzle) == 0.25
    assert verl_score("any", reply, puzzle, wrong=0, near=0.5) == 0.25
    assert trl_reward([reply], nums=[None], target=[None]) == [None]


def test_the_messages_of_a_class_game(tmp_path):
    settings = {"game": "small", "rounds": 1, "seconds": 600, "scoring": "everyone", "watch": True}
    key = "a secret that the app chose"
    with serving(tmp_path, env=INTERPRETED) as server, Client.opened(server) as host:
        assert server.ask("HEAD", "/healthz").status == 200
        code = host.send("create", name="Host", key=key, **settings).until("welcome")["code"]
        with Client.opened(server, code) as ann, Client.opened(server, code) as bo:
            ann_id = ann.send("join", name="Ann", key=key).until("welcome")["id"]
            host.send("remove", id=bo.send("join", name="Bo").until("welcome")["id"])
            assert bo.error()[0] == "removed"

            state = host.send("start").until("state", phase="round", games_finished=0)
            assert_has(state["settings"], **settings)
            assert_has(state["players"][0], watching=True, solved=False)
            assert host.send("pass", round=1).error()[0] == "watching"
            ann.win(state)
            assert_has(host.until("state", phase="over")["result"], winner=ann_id, scorers=[ann_id])

            record = host.send("record").until("record", game=1)
            assert record["xlsx"]
            assert_has(record["players"][0], id=ann_id, name="Ann", score=1)
            [played] = record["rounds"]
            assert_has(played, cards=state["cards"], target=24, winner=ann_id)
            assert_has(played["efforts"][0], id=ann_id, outcome="solved", wrong_answers=0)
            assert {"seconds", "answer"} <= played["efforts"][0].keys()

            host.send("rematch")
            ann.until("state", phase="round", games_finished=1)
            late = ann.send("pass", round=1).send("answer", round=1, text="1").until("error")
            assert_has(late, code="wrong_phase", was_right=False)
