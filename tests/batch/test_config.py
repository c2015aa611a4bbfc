import sys
from pathlib import Path

import numpy as np
import pytest

from pipeline import Rules, load_config
from pipeline.batch.job import Job
from tests.commands import ROOT, command, subprocess_command

CLEAN = 'cards: 1-13\nsizes: 4\nrules: {operators: "+-*/", use_all: false}\n'


def config(tmp_path, text):
    path = tmp_path / "job.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_defaults(tmp_path):
    job = load_config(config(tmp_path, "cards: 1-13\nsizes: 5"))
    assert (job.name, job.output, job.reports) == ("job", Path("data/job"), Path("reports/job"))
    assert (job.targets, job.rules, job.solutions, job.workers) == ((24,), Rules(), 1, "auto")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("1-13", "A-K"),
        CLEAN.replace("1-13", "1..13"),
        CLEAN.replace("1-13", "[A, 2-10, j, Q, K]"),
        CLEAN.replace('"+-*/"', "+−×÷"),
        CLEAN.replace("false", "No").replace("use_all", "Use-All"),
        CLEAN.upper(),
        CLEAN + "lang: ｅｎ\nworkers: ＡＵＴＯ\nsolutions: １",
        f"# A title\n\n---\n{CLEAN}\n\nworkers: Auto\nlang: en-GB\ntargets: [24, 24]",
    ],
)
def test_a_config_as_people_save_it(tmp_path, text):
    clean = load_config(config(tmp_path, CLEAN))
    assert load_config(config(tmp_path, text)) == clean


def test_flags_replace_keys_and_single_rules(tmp_path):
    job = load_config(config(tmp_path, CLEAN), sizes="2-3", name="other", rules={"fractions": False})
    assert (job.sizes, job.output) == ((2, 3), Path("data/other"))
    assert job.rules == Rules(fractions=False, use_all=False)


def test_jobs_without_a_name_get_different_folders():
    assert Job.parse({"cards": "1-9", "sizes": 4}).output != Job.parse({"cards": "1-9", "sizes": 3}).output


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_configs_load(path):
    assert load_config(path).name == path.stem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cards: 1-13\nsize: 4", ["size is 4", "did you mean sizes"]),
        (CLEAN + "fractions: false", ["fractions is False", "rules.fractions"]),
        ("cards: 1-13\nsizes: 4\nrules: {fraction: no}", ["rules.fraction is", "rules.fractions?"]),
        (CLEAN + "sizes: 5", ["duplicate", "sizes", "5", "keep one"]),
        (CLEAN + "Sizes: 5", ["duplicate", "sizes", "5", "keep one"]),
        ("sizes: 4", ["cards is missing", "cards: 1-13"]),
        ("cards: 13-1\nsizes: 4", ["cards is '13-1'", "write 1-13"]),
        ("cards: []\nsizes: 4", ["cards is []", "1-13"]),
        ("cards:\nsizes: 4", ["cards is empty", "1-13"]),
        ("cards: [1, 1, 2]\nsizes: 2", ["cards is [1, 1, 2]", "{1: 2}"]),
        ("cards: {1-3: 1}\nsizes: 4", ["sizes is 4", "only 3 cards"]),
        ("cards: {1-3: 0}\nsizes: 1", ["0 copies", "1 to 100"]),
        ("cards: [0.5, 2]\nsizes: 2", ["cards is", "not a whole number"]),
        ("cards: 1-1000001\nsizes: 1", ["cards is", "1,000,000"]),
        ("cards: 1-1000000\nsizes: 9", ["rows", "1,000,000,000"]),
        ("cards: 1-30\nsizes: 9", ["shards", "100,000"]),
        ("cards: {1-9: 100}\nsizes: 12", ["64 bits"]),
        ("cards: 1-13\nsizes: 0", ["sizes is 0", "1 to 12"]),
        ("cards: 1-13\nsizes: 13", ["sizes is 13", "1 to 12"]),
        ("cards: 1-13\nsizes: 12", ["sizes is 12", "count_distinct: false"]),
        ("cards: 1-13\nsizes: true", ["sizes is True", "not a number"]),
        ("cards: 1-2\nsizes: 2\ntargets: 0-100000", ["targets is", "100,000"]),
        (CLEAN + "count_paths: true", ["count_paths", "use_all"]),
        (CLEAN + "count_paths: maybe", ["count_paths is 'maybe'", "true or false"]),
        (CLEAN + "targets: [100, 1,000]", ["line 4", "'1,000' has a comma", "write 1000"]),
        (CLEAN + "targets: [1-1,000]", ["line 4", "has a comma", "write 1-1000"]),
        (CLEAN + "solutions: -1", ["solutions is -1", "give all"]),
        (CLEAN + "workers: 0", ["workers is 0", "give auto"]),
        (CLEAN + "lang: fr", ["lang is 'fr'", "en or zh"]),
        (CLEAN + "name: ../up", ["name is '../up'", "--output"]),
        (CLEAN + "output: job.yaml/run", ["output is 'job.yaml/run'", "another folder"]),
        (CLEAN + "reports: job.yaml", ["reports is 'job.yaml'", "another folder"]),
        (CLEAN + "reports: data/job/results", ["reports is", "outside the results"]),
        ("cards: 1-13\nsizes: 4\nrules: fast", ["rules is 'fast'", "keys and values"]),
        ("cards: 1-13\nsizes: 4\nrules:\n  operators: [+, -, *, /]", ["line 4", "in quotes"]),
        ("cards: 1-13\nsizes: 4\nrules:\n  operators: */+-", ["line 4", "in quotes"]),
        ("cards: 1-13\nsizes: 4\nrules:\n\tfractions: false", ["line 4", "tabs"]),
        ("cards:\u00a01-13\nsizes: 4", ["line", "non-breaking"]),
        ("cards：1-13\nsizes：4", ["plain colon"]),
        (f"```yaml\n{CLEAN}```", ["line 1", "remove the lines that start with ```"]),
        (CLEAN + 'name: "a\\tb"', ["name is", "without the character '\\t'"]),
        ("", ["is empty"]),
        ("# 二十四点\n".encode("gbk") + CLEAN.encode(), ["UTF-8"]),
        pytest.param("cards: " + "[" * 5000, ["nested"], id="deep"),
        pytest.param("#" * 200_000, ["limit"], id="long"),
    ],
)
def test_bad_input_gets_one_message_and_starts_nothing(tmp_path, monkeypatch, text, words):
    monkeypatch.chdir(tmp_path)
    completed = command("run", config(tmp_path, text))
    assert (completed.status, completed.out, completed.err.count("\n")) == (2, "", 1), completed.err
    assert all(word in completed.err for word in words), completed.err
    assert [path.name for path in tmp_path.iterdir()] == ["job.yaml"]


def test_a_job_needs_no_file_and_takes_numpys_numbers():
    job = load_config(cards=np.arange(1, 5), sizes=np.int64(4), targets=range(3, 5), solutions=np.int64(2))
    assert job == load_config(cards="1-4", sizes=4, targets=[3, 4], solutions=2)


@pytest.mark.parametrize(
    "name", ["2024.10", "007", "1e3", "true", "0x10", "2024-01-05", "👨\u200d🔬", "a\u00a0b"]
)
def test_a_name_or_a_folder_stays_as_it_was_typed(tmp_path, name):
    job = load_config(config(tmp_path, f"{CLEAN}Name: {name}\nreports: {name}"))
    assert (job.name, job.output, job.reports) == (name, Path("data", name), Path(name))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not follow the locale")
def test_a_name_that_the_system_cannot_give_a_folder_is_refused(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    completed = subprocess_command(
        "run", config(tmp_path, CLEAN + "name: 二十四"), cwd=tmp_path, env=ascii_only
    )
    assert completed.status == 2 and "PYTHONUTF8=1" in completed.err


def test_a_comma_that_may_mark_thousands_gets_a_warning(tmp_path, caplog):
    assert load_config(config(tmp_path, CLEAN + "targets: [1,200]")).targets == (1, 200)
    assert not caplog.text
    assert load_config(config(tmp_path, CLEAN + "targets: [100, 1,200]")).targets == (1, 100, 200)
    assert "'1,200' has a comma in it, so it is read as two items" in caplog.text
