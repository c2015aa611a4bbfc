"""Jobs with house rules, negative numbers or `nearest`."""

import json

import pytest

from pipeline import InputError, Rules, load_config, read_run, solve
from pipeline.game import reference
from tests.commands import ROOT, command, manifest_of

FOUR_RULES = {"powers": True, "factorials": True, "roots": True, "joins": True}


@pytest.mark.parametrize(
    ("settings", "rows", "solvable"),
    [
        ({"cards": "-13..-1, 1..13"}, 23_751, 17_227),
        ({"rules": {"powers": True}}, 1820, 1416),
        ({"rules": {"roots": True}}, 1820, 1673),
        ({"rules": {"factorials": True}}, 1820, 1766),
        ({"cards": "0-9", "targets": 10, "rules": {"joins": True}}, 715, 622),
        ({"cards": {4: 4}, "targets": "1-100", "rules": FOUR_RULES}, 100, 78),
        ({"cards": {0: 1, 2: 2, 6: 1}, "targets": "1-100", "rules": FOUR_RULES}, 100, 77),
    ],
    ids=str,
)
@pytest.mark.slow
def test_totals_are_those_found_by_brute_force(make_run, settings, rows, solvable):
    frame = read_run(make_run(**settings, solutions=0).output)
    assert (len(frame), frame.solvable.sum()) == (rows, solvable)
    assert "n_distinct" not in frame


@pytest.mark.parametrize(
    "flags",
    [
        "--cards -3..3 --sizes 1-3 --targets -9..9 --count-paths --difficulty --nearest",
        "--cards 0-4 --sizes 3 --targets 20-30 --powers --factorials --roots --joins --signs --nearest",
        "--cards 8-K --sizes 3 --targets 0-3 --faces 1 --signs --nearest",
    ],
)
def test_a_run_passes_its_audit_and_release_one_would_refuse_it(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    assert command("run", *flags.split(), "--name", "a", "--dry-run").status == 0
    assert command("run", *flags.split(), "--name", "a", "--workers", 1).status == 0
    assert "agrees on 40 sampled rows" in command("verify", "data/a", "--sample", 40, "--workers", 1).out
    assert manifest_of(tmp_path / "data/a")["format_version"] == 2


def test_an_ordinary_job_is_stored_as_the_release_stored_it(make_run):
    manifest = manifest_of(make_run(sizes=5, rules=Rules(powers=False, faces=None), nearest=False).output)
    assert manifest["format_version"] == 1
    assert (
        manifest["fingerprint"] == json.loads((ROOT / "reports/n5/summary.json").read_bytes())["fingerprint"]
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"cards": "0-5", "sizes": "1-3", "targets": "0-40, 77, 500"},
        {"cards": "2-7", "sizes": 4, "targets": "100-140", "rules": {"fractions": False, "use_all": False}},
        {"cards": "1, 2, 4, 8, 16", "sizes": 4, "targets": "0-1", "rules": {"operators": "+-"}},
        {"cards": "1-4", "sizes": 4, "targets": 97},
    ],
    ids=str,
)
def test_nearest_agrees_with_the_reference(make_job, make_run, settings):
    rules = make_job(**settings).rules
    frame = read_run(make_run(**settings, nearest=True).output)
    missed = frame[~frame.solvable]
    assert (frame.nearest == frame.target).equals(frame.solvable) and len(missed) > 20
    for row in missed.sample(min(len(missed), 250), random_state=1).itertuples():
        assert row.nearest == reference.nearest(row.cards.tolist(), row.target, rules), row


def test_nearest_of_large_hands_is_that_of_solve(make_run):
    frame = read_run(make_run(cards="1-2", sizes=7, targets=150, nearest=True).output)
    assert frame.nearest.tolist() == [solve(hand, 150).nearest.value for hand in frame.hand]


@pytest.mark.parametrize(
    ("cards", "deck"),
    [
        ({"A-K": 4}, "{1-9: 4, 10: 16}"),
        ("A-K", "1-10"),
        ({"1-13": 4}, "{1-13: 4}"),
        ({"Q": 2, "K": 1}, "{10: 3}"),
    ],
)
def test_the_copies_of_face_cards_add_up(cards, deck):
    job = load_config(cards=cards, sizes=3, targets="K", rules={"faces": 10})
    assert (str(job.cards), job.targets) == (deck, (10,))


@pytest.mark.parametrize(
    "written", ["-3..3", "-3 .. -1, 0-3", "−3~3", "-3--1, 0..3", [-3, -2, "-1..3"]], ids=str
)
def test_a_range_may_be_negative(written):
    job = load_config(cards=written, sizes=2, targets=written)
    assert job.cards.cards == job.targets == tuple(range(-3, 4))


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"rules": {"roots": True}, "count_distinct": True}, "count_distinct"),
        ({"targets": -1, "solutions": 3}, "solutions"),
        ({"rules": {"joins": True}, "count_paths": True}, "count_paths"),
        ({"rules": {"factorials": True}, "sizes": 7}, "sizes"),
        ({"cards": "-1..1", "sizes": 9}, "sizes"),
        ({"cards": "-1..1", "rules": {"negatives": False}}, "cards"),
        ({"rules": {"faces": 11}}, "rules.faces"),
    ],
    ids=str,
)
def test_what_is_not_defined_is_refused(make_job, settings, field):
    with pytest.raises(InputError) as raised:
        make_job(**settings)
    assert raised.value.field == field


@pytest.mark.parametrize(
    ("size", "target"), [(6, 50), (6, 100), pytest.param(7, 997, marks=pytest.mark.slow)]
)
def test_nearest_is_right_after_a_count_by_value(make_run, size, target):
    folder = make_run(sizes=size, targets=target, nearest=True).output
    assert all(shard["by_value"] for shard in manifest_of(folder)["shards"])
    missed = read_run(folder).query("not solvable").head(80)
    assert missed.nearest.tolist() == [solve(hand, target).nearest.value for hand in missed.hand]


@pytest.mark.parametrize("change", [{"rules": {"signs": True}}, {"nearest": True}], ids=str)
@pytest.mark.parametrize("changed_first", [True, False])
def test_a_job_that_differs_in_a_key_that_one_manifest_lacks_is_another_job(make_run, change, changed_first):
    first, second = (change, {}) if changed_first else ({}, change)
    make_run(sizes=2, **first)
    with pytest.raises(InputError, match=r"different job: (signs|nearest) is"):
        make_run(sizes=2, **second)


@pytest.mark.parametrize(
    ("cards", "operators"), [("{1000000: 4}", "*"), ("{999959: 1, 999961: 1, 999979: 1, 999983: 1}", "*/")]
)
def test_a_nearest_number_past_64_bits_is_refused_and_not_tried_again(
    tmp_path, monkeypatch, cards, operators
):
    monkeypatch.chdir(tmp_path)
    completed = command("run", "--cards", cards, "--sizes", 4, "--operators", operators, "--nearest")
    assert completed.status == 2 and "limit of 64 bits" in completed.err and "retried" not in completed.err
    assert (tmp_path / "data").exists() == (operators != "*")
