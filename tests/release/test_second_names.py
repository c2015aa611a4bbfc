"""The functions, classes, flags, config keys and routes that commit 37029db added, as programs use them."""

import inspect
import json
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import pipeline
from pipeline import InputError, PipelineError, Rules, TimeLimitError, check, load_config, solve
from pipeline.cli import command_parser
from pipeline.rewards import Reward, trl_reward, verl_score
from tests.commands import ROOT, command, rows_of
from tests.release.test_second_files import CHOSEN_COLUMNS
from tests.server.serving import INTERPRETED, Client, serving

FINISHED = ROOT / "tests/fixtures/format-2/finished"
CLASSIC_RULES = {"operators": "+-*/", "fractions": True, "negatives": True, "use_all": True}

ARGUMENTS = {
    "annotate": "frame cards_column target_column answer_column target target_last count_distinct "
    "count_paths difficulty nearest strict lang timeout rules",
    "check": "text cards target rules lang strict solvable",
    "deal": "run count seed cards sizes targets level solvable needs_fractions unique difficulty shuffle "
    "split split_by chat answers lang title to workers rules",
    "difficulty": "cards target rules",
    "hint": "cards target rules steps lang timeout",
    "load_config": "path",
    "read_run": "path columns",
    "run": "job overwrite scheduler",
    "solve": "cards target rules timeout",
    "Rules": "operators fractions negatives use_all signs powers factorials roots joins faces",
}

# A star marks a flag that also has a form with --no-.
RULES = "operators *fractions *negatives *use-all *signs *powers *factorials *roots *joins faces"
FILTERS = "difficulty sizes size targets target level solvable unsolvable *needs-fractions unique"
FLAGS = {
    "run": "dry-run overwrite scheduler name cards sizes targets solutions *count-distinct *count-paths "
    f"*difficulty *nearest lang workers output reports {RULES}",
    "solve": f"target all steps json *count-distinct *count-paths *nearest timeout {RULES}",
    "check": f"cards target lang strict json {RULES}",
    "hint": f"target steps lang json timeout {RULES}",
    "verify": "sample recount seed workers",
    "report": "reports lang overwrite",
    "export": f"to format overwrite {FILTERS}",
    "deal": "count seed shuffle split split-by chat no-answers lang title json to cards workers "
    f"{FILTERS} {RULES}",
    "annotate": "to timeout cards-column target-column answer-column strict target target-last no-header "
    f"sheet encoding *count-distinct count-paths difficulty nearest lang {RULES}",
    "serve": f"host port contest timeout workers queue allow-origin room-prefix {RULES}",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "released"), ARGUMENTS.items())
def test_every_argument_is_still_accepted_in_its_position(name, released):
    arguments = inspect.signature(getattr(pipeline, name)).parameters
    positional = [key for key, each in arguments.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert set(released.split()) <= arguments.keys()
    assert all(old == new for old, new in zip(released.split(), positional, strict=False))


@pytest.mark.parametrize(("name", "released"), FLAGS.items())
def test_every_flag_is_still_known(name, released):
    flags = {f"--{word.lstrip('*')}" for word in released.split()}
    flags |= {f"--no-{word[1:]}" for word in released.split() if word.startswith("*")}
    assert flags <= set(command_parser(name).flags)


def test_errors():
    with pytest.raises(InputError) as raised:
        solve("3 3 8 8", target="ten")
    assert (raised.value.code, raised.value.field) == ("not_a_number", "target")
    assert issubclass(TimeLimitError, PipelineError) and not issubclass(TimeLimitError, InputError)


def test_house_rules_and_time_limits():
    result = solve([2, 3, 3], 24, Rules(powers=True), timeout=600)
    assert (str(result.solution), result.n_distinct, result.timeout) == ("2^3*3", None, 600)


def test_verdicts_and_hints():
    verdict = check("<answer>4*6</answer>", [4, 6], strict=True)
    assert (list(asdict(verdict)), verdict.expression, verdict.value) == (
        ["ok", "reason", "message"],
        "4*6",
        24,
    )
    assert check("no solution", [1, 1], solvable=False).ok
    found = pipeline.hint([3, 3, 8, 8], steps=["8/3 = 8/3"])
    assert asdict(found) == {"possible": True, "step": "3 - 8/3 = 1/3", "left": (Fraction(8, 3), 3, 8)}
    printed = json.loads(command("hint", 4, 6, "--json").out)
    assert printed == printed | {"possible": True, "step": "4 * 6 = 24", "left": [4, 6]}


def test_a_seeded_deal_without_a_run_gives_the_same_puzzles():
    dealt = pipeline.deal(cards="1-13", sizes="3-4", targets="10-30", count=3, seed=1, shuffle=True)
    assert dealt.attrs["seed"] == 1 and json.loads(dealt.rules[0]) == CLASSIC_RULES
    assert dealt[["nums", "target", "solution"]].to_numpy().tolist() == [
        [[5, 5, 2, 5], 17, "2+5+5+5"],
        [[1, 3, 5], 10, "5*(3-1)"],
        [[3, 2, 3], 11, "2+3*3"],
    ]


def test_annotate_adds_the_same_columns_in_the_same_order():
    frame = pd.DataFrame({"nums": ["1 1 1 1"], "reply": ["1"]})
    added = {"nearest": True, "count_paths": True, "difficulty": True}
    marked = pipeline.annotate(frame, answer_column="reply", fractions=False, **added)
    assert " ".join(marked.columns) == (
        "nums reply hand solvable needs_fractions n_distinct n_paths difficulty level nearest solution "
        "duplicate duplicate_of answer_ok answer_reason answer_message error"
    )
    assert (marked.nearest[0], marked.answer_reason[0]) == (4, "wrong_cards")


def test_rewards():
    replies = ["<answer>4*6</answer>", "<answer>4+6</answer>", "4*6"]
    assert trl_reward(replies, nums=[[4, 6]] * 3, target=[24] * 3) == [1, 0.1, 0]
    assert verl_score("any", replies[0], {"numbers": [4, 6], "target": 24}, None) == 1
    reward = Reward(Rules(), 2, -1, -2, False)
    assert reward.trl(replies, [[4, 6]] * 3, [24] * 3) == [2, -1, 2]
    assert reward.verl("any", "", '{"nums": [4, 6]}') == -2


def test_every_config_key():
    Path("job.yaml").write_text(
        "cards: -2, 1-3, 5\nsizes: 2-3\ntargets: 8-9\nnearest: true\ndifficulty: true\nworkers: 1\n"
        "rules: {signs: false, powers: true, factorials: false, roots: false, joins: false, faces: null}\n"
    )
    job = load_config("job.yaml")
    assert (job.count_distinct, job.count_paths, job.difficulty, job.nearest) == (False, False, True, True)
    assert (job.solutions, job.workers, job.cards.cards) == (1, 1, (-2, 1, 2, 3, 5))
    rows = rows_of(pipeline.run(job).output)
    assert rows.schema == rows_of(FINISHED).schema
    assert rows.drop_columns(CHOSEN_COLUMNS) == rows_of(FINISHED).drop_columns(CHOSEN_COLUMNS)
    assert pipeline.read_run(path=FINISHED, columns="nearest").shape == (100, 1)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("released"), env=INTERPRETED) as server:
        yield server


def assert_has(found, **released):
    """A later release may add fields."""
    assert found == found | released


def test_the_routes(served):
    assert_has(served.get("/healthz").body, status="ok")
    assert "<!doctype html>" in served.get("/", lang="zh").body
    assert {"/api/solve", "/api/check", "/api/hint", "/api/deal"} <= served.get("/openapi.json").body[
        "paths"
    ].keys()
    solved = served.get("/api/solve", cards="4,6", target=24).body
    assert_has(solved, solvable=True, solution="4*6", n_distinct=1, source="solver", rules=CLASSIC_RULES)
    checked = served.post("/api/check", answer="4*6", cards=[4, 6], target=24, lang="en").body
    assert_has(checked, ok=True, reason="ok", message="Correct: that makes 24.")
    hinted = served.post("/api/hint", cards="1 4 6", target=24, steps=["1*4=4"], lang="en").body
    assert_has(hinted, possible=True, step="4 * 6 = 24", left=[4, 6], rules=CLASSIC_RULES)
    filters = {"level": "easy", "solvable": True, "needs_fractions": False, "unique": True}
    assert_has(
        served.get("/api/deal", cards="1-6", sizes=2, targets=24, **filters).body, nums=[4, 6], target=24
    )
    assert_has(served.get("/api/deal", size=4, target=24, unsolvable=True, seed=1).body, nums=[1, 2, 8, 11])
    assert served.get("/api/solve", cards="x").error_code == (400, "not_a_number", "cards")


def test_the_messages_of_a_room(served):
    settings = {"game": "small", "level": "any", "rounds": 2, "seconds": 600}
    with Client.opened(served) as ann:
        code = ann.send("create", name="Ann", lang="en", **settings).until("welcome")["code"]
        with Client.opened(served, code) as bo:
            welcome = bo.send("join", name="Bo").until("welcome")
        with Client.opened(served, code) as bo:
            assert bo.send("resume", token=welcome["token"]).until("welcome")["id"] == welcome["id"]
            state = ann.send("start").until("state", phase="round", round=1)
            assert_has(state["settings"], **settings)
            assert_has(
                state["players"][1], id=welcome["id"], name="Bo", score=0, connected=True, passed=False
            )
            assert {"seq", "rules", "host", "cards", "target", "seconds_left", "result"} <= state.keys()
            bo.win(state)
            result = ann.until("state", phase="result")["result"]
            assert result["winner"] == welcome["id"] and result["answer"] and result["solution"]
            ann.send("next").until("state", phase="round", round=2)
            for player in (ann, bo):
                player.send("pass", round=2)
            ann.until("state", phase="over")
            ann.send("rematch").until("state", phase="round", round=1)
            bo.send("leave")
            ann.until("state", lambda state: len(state["players"]) == 1)
            ann.send("ping").until("pong")
