"""Settings that would silently mean something other than what the user intends are refused."""

from pathlib import Path

import pytest

from pipeline import InputError, deal, load_config, run
from tests.commands import ROOT, command

RUN = ROOT / "tests/fixtures/format-3/finished"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        ["run", "--cards", "1-4", "--sizes", 2, "--targets"],
        ["run", "--sizes", 2, "--cards"],
        ["deal", "--targets"],
        ["deal", RUN, "--targets"],
        ["export", RUN, "--to", "a.csv", "--targets"],
    ],
)
def test_a_range_with_a_thousands_separator_is_refused_by_every_command(words):
    completed = command(*words, "1-2,500")
    assert completed.status == 2 and "write 1-2500 for one range, or '1-2, 500' with a space" in completed.err
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    "targets", ["1-2,500", "[1-2,500]", "'1 – 2，500'", "100..1,500", "-9--2,500", "1-2,000"]
)
def test_it_is_refused_in_a_config(targets):
    Path("job.yaml").write_text(f"cards: 1-4\nsizes: 2\ntargets: {targets}\n", "utf-8")
    with pytest.raises(InputError) as raised:
        load_config("job.yaml")
    assert raised.value.code == "ambiguous"


@pytest.mark.parametrize(
    ("targets", "count"),
    [
        ("1-2, 500", 3),
        ("24,100", 2),
        ("1-10,25,100", 12),
        ("1-2,50", 3),
        ("1-2,5000", 3),
        ("5-1000,500", 996),
    ],
)
@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_lists_stay_lists(targets, count, form):
    Path("job.yaml").write_text(f"cards: 1-4\nsizes: 2\ntargets: {form.format(targets)}\n")
    assert len(load_config("job.yaml").targets) == count


@pytest.mark.parametrize("cards", ["1-13", "{1-13: 4}", "2-10, 12"])
@pytest.mark.parametrize("name", ["run", "deal"])
def test_faces_are_refused_with_numerals_that_the_rule_would_not_change(name, cards):
    completed = command(name, "--cards", cards, "--sizes", 2, "--faces", 10)
    assert completed.status == 2 and "such as A-K" in completed.err


def test_faces_work_with_letters_and_with_the_deck_that_a_run_stores():
    for cards in ("A-K", "1-10"):
        assert run(load_config(cards=cards, sizes=2, rules={"faces": 10})).rows == 55
    dealt = deal(faces=10, count=200, seed=1)
    assert max(map(max, dealt.nums)) == 10
