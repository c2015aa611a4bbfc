"""Every function reads cards in the same way, and refuses bad input in the same terms."""

import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import repeat

import numpy as np
import pandas as pd
import pytest

from pipeline import (
    InputError,
    Library,
    Rules,
    annotate,
    check,
    difficulty,
    load_config,
    read_run,
    run,
    solve,
)
from tests.commands import ROOT, command

STORED = ROOT / "tests/fixtures/format-1"


def look_up(*puzzle):
    with Library.open(STORED / "finished.sqlite") as library:
        return library.lookup(*puzzle)


def annotated(cards):
    return annotate(pd.DataFrame({"nums": pd.Series([cards], dtype=object)})).iloc[0]


@pytest.mark.parametrize(
    "cards",
    [
        "{3,3,8,8}",
        "3,3 8,8",
        "[8 3 8 3]",
        "(3, 3, 8, 8)",
        "['3', '3', \"8\", 8.0]",
        " ３，３、８　８ ",
        "3;3;8;8",
        (8, "3", 3.0, Fraction(8)),
        [Decimal(3), np.int8(3), np.float32(8), 8],
        np.array([8, 8, 3, 3]),
        pd.Series([8, 8, 3, 3]),
    ],
    ids=repr,
)
def test_what_one_function_takes_all_take(cards):
    assert solve(cards).cards == look_up(cards).cards == (3, 3, 8, 8)
    assert check("8/(3-8/3)", cards).ok
    assert difficulty(cards).level == "expert"
    assert annotated(cards).hand == "3 3 8 8"


@pytest.mark.parametrize(
    ("cards", "code"),
    [
        ({4: 2, 6: 1}, "invalid"),
        (b"3 8", "invalid"),
        (bytearray(b"38"), "invalid"),
        (24, "invalid"),
        (np.array([[3, 8]]), "invalid"),
        ("{4: 2, 6: 1}", "not_a_number"),
        ("3'8", "not_a_number"),
        ([True, 8], "not_a_number"),
        ("[]", "missing"),
        ("1,000 3", "ambiguous"),
        ([10**5000], "past_limit"),
        (repeat(1), "past_limit"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_one_function_refuses_all_refuse(cards, code):
    for function in (solve, look_up, difficulty, lambda cards: check("3*8", cards)):
        with pytest.raises(InputError) as raised:
            function(cards)
        assert (raised.value.code, raised.value.field) == (code, "cards")
    assert annotated(cards).error == f"cards: {raised.value}"


def test_each_function_has_its_own_limit_of_size():
    assert check("+".join("1" * 101), [1] * 101, 101).ok
    assert look_up([1] * 101) is None
    with pytest.raises(InputError, match="at most 100"):
        solve([1] * 101)


@pytest.mark.parametrize(
    ("text", "cards", "rules", "reason"),
    [
        ("12/0.5", [12, 0.5], Rules(fractions=False), "fraction_not_allowed"),
        ("8/(1/3)", [8, "1/3"], Rules(fractions=False), "fraction_not_allowed"),
        ("(-3)*(-8)", [-3, -8], Rules(negatives=False), "negative_not_allowed"),
        ("4*6", [4, 6, 0.5, -1], Rules(fractions=False, negatives=False, use_all=False), "ok"),
    ],
)
def test_an_answer_that_uses_a_card_against_the_rules_gets_a_verdict(text, cards, rules, reason):
    assert check(text, cards, rules=rules).reason == reason


@pytest.mark.parametrize(
    ("call", "code", "field"),
    [
        (lambda: solve("3 8", "x"), "not_a_number", "target"),
        (lambda: solve("3 8", 24, None), "invalid", "rules"),
        (lambda: solve("0.5 8", 4, Rules(fractions=False)), "against_rules", "cards"),
        (lambda: Rules("^"), "invalid", "operators"),
        (lambda: check("", "3 8", lang="fr"), "invalid", "lang"),
        (lambda: load_config(sizes=4), "missing", "cards"),
        (lambda: load_config(cards="1-13", sizes=13), "past_limit", "sizes"),
        (lambda: load_config(cards=1, sizes=1, rules={"fractions": 7}), "invalid", "rules.fractions"),
        (lambda: load_config("none.yaml"), "missing", "path"),
        (lambda: load_config("/"), "unreadable", "path"),
        (lambda: load_config(cards=1, sizes=1, workers=9999), "past_limit", "workers"),
        (lambda: read_run(None), "invalid", "path"),
        (lambda: read_run(STORED / "half-finished"), "unfinished", "path"),
        (lambda: annotate(pd.DataFrame({"a": [1]})), "missing", "cards_column"),
        (
            lambda: annotate(pd.DataFrame({"nums": [1]}), count_paths=True, use_all=False),
            "conflict",
            "count_paths",
        ),
    ],
)
def test_an_error_has_a_code_and_a_field_and_names_no_flag(call, code, field):
    with pytest.raises(InputError) as raised:
        call()
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.code, error.field) == (code, field)
        assert "--" not in str(error)


def test_a_setting_is_a_flag_only_while_a_command_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(load_config(name="a", cards=1, sizes=1))
    assert "Replace it with --overwrite," in command("run", "--name", "a", "--cards", 2, "--sizes", 1).err
    with pytest.raises(InputError, match="Replace it with `overwrite=True`,"):
        run(load_config(name="a", cards=2, sizes=1))
