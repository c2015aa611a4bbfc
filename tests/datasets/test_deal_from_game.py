"""Dealing without a run."""

import json
from collections import Counter
from itertools import combinations_with_replacement, permutations

import numpy as np
import pandas as pd
import pytest

from pipeline import InputError, Rules, check, deal, solve
from pipeline.datasets.deal import from_game
from pipeline.datasets.deal.randomness import RandomPermutation
from pipeline.rewards import trl_reward
from tests.commands import HANG_SECONDS, command, start_process

SMALL_GAME = {"cards": "1-9", "sizes": "3-4", "targets": "10-14", "seed": 1}


def puzzle_keys(frame):
    return [(tuple(sorted(cards)), target) for cards, target in zip(frame.nums, frame.target, strict=True)]


def chi_squared(counts, n_categories):
    expected = counts.total() / n_categories
    assert len(counts) == n_categories
    return sum((count - expected) ** 2 / expected for count in counts.values())


@pytest.mark.parametrize("length", [1, 2, 4096, 4097, 20_011])
def test_permutation_has_each_number_once_however_it_is_sliced(length):
    order = RandomPermutation(length, "1")
    slices = np.concatenate([order.between(start, start + 999) for start in range(0, order.slots, 999)])
    assert slices.tolist() == order.between(0, order.slots).tolist()
    assert sorted(slices) == list(range(length))


def test_every_order_is_as_likely_as_any_other():
    orders = Counter(tuple(RandomPermutation(4, str(seed)).between(0, 4096)) for seed in range(720))
    assert chi_squared(orders, 24) < 50  # exceeded by chance once in 1,000 times


def test_hands_with_equal_cards_are_as_likely_as_others():
    """Drawing card by card would make 1 2 3 six times as likely as 2 2 2."""
    dealt = deal(cards="1-3", sizes=3, targets="100-9999", solvable=False, count=2000, seed=1)
    drawn = Counter(map(tuple, dealt.nums))
    assert chi_squared(drawn, 10) < 28  # exceeded by chance once in 1,000 times


@pytest.mark.parametrize(
    ("filters", "count"),
    [({}, 1362), ({"solvable": False}, 458), ({"needs_fractions": True}, 16), ({"unique": True}, 515)],
)
def test_exhaustive_deal_matches_a_run_and_one_more_is_rejected(classic, filters, count):
    from_no_run, from_run = (deal(run, count=count, **filters).fillna("") for run in (None, classic))
    assert sorted(zip(from_no_run.nums, from_no_run.solution, strict=True)) == sorted(
        zip(from_run.nums, from_run.solution, strict=True)
    )
    with pytest.raises(InputError, match=f"only {count:,} puzzles match"):
        deal(count=count + 1, **filters)


def test_levels_match_a_run(classic, rows):
    hard = {tuple(row["cards"]) for row in rows(classic) if row["level"] == "hard"}
    assert set(map(tuple, deal(count=20, level="hard", seed=1).nums)) <= hard


@pytest.mark.parametrize(
    ("cards", "rules"),
    [
        (range(-3, 4), Rules(signs=True)),
        (range(5), Rules(powers=True, joins=True)),
        (range(5), Rules("+-", negatives=False, use_all=False)),
    ],
)
def test_any_game_deals_exactly_its_solvable_puzzles_with_rewarded_solutions(cards, rules):
    hands = combinations_with_replacement(cards, 2)
    solvable = {(hand, target) for hand in hands for target in (1, 4) if solve(hand, target, rules)}
    dealt = deal(cards=cards, sizes=2, targets=[1, 4], rules=rules, count=len(solvable), chat=True)
    assert set(puzzle_keys(dealt)) == solvable
    assert {Rules(**json.loads(text)) for text in dealt.rules} == {rules}
    assert set(trl_reward([f"<answer>{text}</answer>" for text in dealt.solution], **dealt)) == {1.0}


def test_a_deck_limits_the_copies_and_letters_follow_the_rule_faces():
    dealt = deal(cards="{2: 1, J-K: 1}", faces=10, sizes=3, targets="6-30", operators="+", count=2)
    assert sorted(puzzle_keys(dealt)) == [((2, 10, 10), 22), ((10, 10, 10), 30)]


def test_sizes_get_equal_shares_and_a_longer_deal_starts_with_a_shorter_one(monkeypatch):
    long = deal(**SMALL_GAME, count=200, shuffle=True)
    assert Counter(map(len, long.nums)) == {3: 100, 4: 100} and len(set(puzzle_keys(long))) == 200
    assert {len(cards) for cards in long.nums[::2]} == {3, 4}
    monkeypatch.setattr(from_game, "CYCLES_PER_CHUNK", 7)
    assert deal(**SMALL_GAME, count=45, shuffle=True).equals(long[:45])
    assert not deal(**SMALL_GAME | {"seed": 2}, count=45, shuffle=True).equals(long[:45])


def test_workers_do_not_affect_the_deal(monkeypatch):
    game = {"cards": "1-9", "sizes": 3, "targets": "1-27", "use_all": False, "count": 30, "seed": 1}
    serial, used, map_in_order = deal(**game), [], from_game.map_in_order
    monkeypatch.setattr(from_game, "MIN_PARALLEL_SECONDS", 1e-9)
    monkeypatch.setattr(from_game, "map_in_order", lambda *args: used.append(args[-1]) or map_in_order(*args))
    assert deal(**game, workers=2).equals(serial) and 2 in used


def test_game_with_more_puzzles_than_fit_in_64_bits_can_be_dealt():
    dealt = deal(cards="1-5000", sizes=5, targets="1-100000", solvable=False, operators="+", count=3, seed=1)
    assert [sum(cards) == target for cards, target in puzzle_keys(dealt)] == [False] * 3


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"cards": "1-6", "sizes": "2-3", "count": 10}, "only 1 puzzle of size 2 matches: each size gets"),
        ({"cards": "1-100", "sizes": 3, "count": 100_000}, r"only about [\d,]+ puzzles match"),
        ({"cards": "1-100", "sizes": 3, "targets": 301, "operators": "+"}, "none of the last"),
    ],
)
def test_too_few_puzzles_is_an_error_and_leaves_the_output_file_intact(monkeypatch, tmp_path, game, message):
    monkeypatch.setattr(from_game, "MAX_ROUND_TRIES", {})
    (file := tmp_path / "old.csv").write_text("mine")
    with pytest.raises(InputError, match=message):
        deal(**game, seed=1, to=file)
    assert [item.read_text() for item in tmp_path.iterdir()] == ["mine"]


def test_shuffling_gives_every_order_and_keeps_the_puzzles():
    game = {"cards": "{1-30: 1}", "sizes": 3, "operators": "+", "solvable": False, "count": 600, "seed": 1}
    plain, mixed = deal(**game), deal(**game, shuffle=True)
    assert puzzle_keys(plain) == puzzle_keys(mixed) and plain.nums.map(sorted).equals(plain.nums)
    orders = Counter(tuple(np.argsort(cards)) for cards in mixed.nums)
    assert set(orders) == set(permutations(range(3))) and chi_squared(orders, 6) < 21


@pytest.mark.parametrize(("by", "index"), [("hand", 0), ("target", 1)])
def test_split_sets_share_nothing(by, index):
    dealt = deal(**SMALL_GAME, count=200, split=0.3, split_by=by, shuffle=True)
    train, test = (
        {item[index] for item in puzzle_keys(dealt[dealt.split == name])} for name in ("train", "test")
    )
    assert train and test and not train & test
    assert sorted(puzzle_keys(dealt)) == sorted(puzzle_keys(deal(**SMALL_GAME, count=200)))


@pytest.mark.parametrize(
    ("lang", "prompt"),
    [
        (
            "en",
            "Make 24 from the numbers 4, 6. Use every number exactly once, in any order. You may use * / and "
            "brackets. Every step must give a whole number. Give your final answer as one expression between "
            '<answer> and </answer>. If it cannot be done, write "no solution" there.',
        ),
        (
            "zh",
            "请用 4、6 算出 24。每个数都要用，而且只用一次，顺序不限。可以用 * / 和括号。"
            "每一步的得数都必须是整数。请把最终答案写成一个算式，放在 <answer> 和 </answer> 之间。"
            "如果算不出来，就在那里写“无解”。",
        ),
    ],
)
def test_a_prompt_states_the_rules_and_the_form_of_the_answer(lang, prompt):
    flags = ["--cards", "4,6", "--sizes", 2, "--operators", "*/", "--no-fractions", "--chat", "--lang", lang]
    assert json.loads(command("deal", *flags).out)["prompt"] == [{"role": "user", "content": prompt}]
    unsolvable = deal(solvable=False, chat=True, lang=lang)
    assert trl_reward(["<answer>无解</answer>"], **unsolvable) == [1.0]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "json", "xlsx", "parquet"])
def test_every_file_records_its_rules(tiles, tmp_path, monkeypatch, ending):
    monkeypatch.setattr(from_game, "CYCLES_PER_CHUNK", 4)
    file = tmp_path / f"set.{ending}"
    read = getattr(pd, "read_" + {"xlsx": "excel", "jsonl": "json"}.get(ending, ending))
    for source in ([tiles], ["--no-fractions", "--no-use-all"]):
        assert command("deal", *source, "--count", 10, "--chat", "--to", file).status == 0
        rows = read(file, **({"lines": True} if ending == "jsonl" else {})).to_dict("records")
        [rules] = {Rules(**json.loads(row["rules"])) for row in rows}
        assert rules == Rules(fractions=False, use_all=False) and len(rows) == 10
        assert all(check(str(row["solution"]), row["nums"], row["target"], rules) for row in rows)


def test_puzzles_are_streamed_until_stdout_is_closed():
    flags = ["--cards", "1-200", "--targets", "1-100", "--unsolvable", "--count", 10**9, "--seed", 1]
    with start_process("deal", *flags) as process:
        assert process.stdout.readline().endswith("unsolvable\n")
        process.stdout.close()
        process.stdout = None
        assert process.wait(HANG_SECONDS) == 0


def test_command_and_function_deal_the_same_puzzles():
    flags = "--cards 1-9 --sizes 3-4 --targets 10-14 --seed 1 --count 9 --shuffle --no-answers"
    rows = deal(**SMALL_GAME, count=9, shuffle=True, answers=False).to_dict("records")
    assert list(map(json.loads, command("deal", *flags.split(), "--json").out.splitlines())) == rows
    assert command("deal", *flags.split()).out.splitlines() == [
        f"{' '.join(map(str, row['nums']))} -> {row['target']}" for row in rows
    ]
    fresh = deal(count=3)
    assert deal(count=3, seed=fresh.attrs["seed"]).equals(fresh)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("RUN --cards 1-9", "a run has its own cards"),
        ("RUN --powers", "a run has its own rules"),
        ("--sizes 13", "1 to 12 cards"),
        ("--sizes 7 --factorials", "the limit is 6 cards"),
        ("--sizes 10 --level easy", "not rated above 9"),
        ("--cards {1-3:1}", "only 3 cards"),
        ("--cards 1-100000 --sizes 6", "64 bits"),
        ("--cards -3..3 --no-negatives", "rule against negatives"),
        ("--roots --unique", "leave out --unique"),
        ("--unsolvable --level easy", "leave out one of the filters"),
        ("--workers 0", "workers is '0'"),
        ("--count 1000000001", "past the limit"),
        ("--split-by target", "add --split 0.1"),
        ("--count 9 --split 0.5 --split-by target", "two different targets"),
        ("--title Mine", "only a worksheet"),
        ("--chat --to a.html", "no prompts"),
        ("--count 10001 --to a.html", "at most 10,000"),
    ],
)
def test_bad_flags_are_refused(classic, flags, message):
    failure = command("deal", *(classic if word == "RUN" else word for word in flags.split()))
    assert failure[:2] == (2, "") and message in failure.err


@pytest.mark.parametrize(
    "bad",
    [{"count": "3"}, {"seed": 0.5}, {"chat": "no"}, {"lang": "fr"}, {"rules": "+-"}, {"to": 3}, {"size": 3}],
)
def test_bad_keywords_are_refused(bad):
    with pytest.raises(InputError) as failure:
        deal(**bad)
    assert [failure.value.field] == list(bad)
