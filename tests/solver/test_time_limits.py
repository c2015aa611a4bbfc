"""Each slow case here would take a hundred times its limit, or far more, if it were not stopped."""

import _thread
import pickle
import threading
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from pipeline import InputError, PipelineError, Rules, TimeLimitError, clock, solve
from pipeline.engine.runtime import compiler
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.paths import count_paths
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.errors import MemoryLimitError
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_row, single_puzzle
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.request import Request
from tests.oracle import assert_legal, backend_for

NINE = [2, 3, 5, 7, 11, 13, 17, 19, 23]
HARD = range(1, 13), "999983/999979"
HUGE = [999_953, 999_959, 999_961, 999_979, 999_983, 999_999, 10**6]


@pytest.fixture(autouse=True)
def no_thread_is_left_and_the_next_hand_is_right():
    threads = set(threading.enumerate())
    yield
    assert set(threading.enumerate()) <= threads
    assert solve([2, 3, 4, 6, 8, 10, 12], timeout=600).n_distinct == 26_175


def count_for_hours(compiled):
    tables = DeckTables.build(backend_for(compiled), NINE, [1] * 9, Rules(), TableDepth(4, 4))
    return lambda: tables.search(Request(np.array([NINE] * 100_000), [24], Rules()), 0, with_counts=True)


@pytest.mark.parametrize(
    ("cards", "target", "attribute"),
    [
        (*HARD, "solvable"),
        (NINE, 24, "solutions"),
        ([*HUGE, 999_931], 24, "n_paths"),
        ([0, *NINE[:7]], 0, "n_paths"),
        ([-card for card in HUGE], 24, "solution"),
        (HUGE, "-1/2", "nearest"),
    ],
)
def test_a_slow_attribute_is_stopped_every_time_that_it_is_read(cards, target, attribute):
    result = solve(cards, target, timeout=0.05)
    for _ in range(2):
        with pytest.raises(TimeLimitError, match=r"time limit of 0\.05 s .* raise `timeout`"):
            getattr(result, attribute)


@pytest.mark.parametrize(
    "prepare",
    [
        lambda: count_for_hours(compiled=True),
        lambda: lambda: count_paths(Backend.NATIVE, [NINE[:8]] * 10_000, [24], Rules()),
        lambda: lambda: DeckTables.build(Backend.INTERPRETED, NINE, [1] * 9, Rules(), TableDepth(6, 6)),
    ],
    ids=["compiled count", "compiled paths", "interpreted tables"],
)
def test_a_kernel_is_stopped_in_the_middle(prepare):
    work = prepare()
    with pytest.raises(TimeLimitError), clock.time_limit(0.2):
        work()


def test_ctrl_c_stops_a_compiled_kernel(monkeypatch):
    monkeypatch.setattr(compiler, "POLL_SECONDS", 0.01)
    work = count_for_hours(compiled=True)
    with pytest.raises(KeyboardInterrupt), clock.reminder(0.2, _thread.interrupt_main):
        work()


def test_a_result_that_ran_out_of_time_is_still_a_result():
    result = solve(NINE, timeout=0.2)
    with pytest.raises(PipelineError) as stop:
        result.first_solutions(10**9)
    assert isinstance(pickle.loads(pickle.dumps(stop.value)), TimeLimitError)
    assert not isinstance(stop.value, InputError)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, hash(copy), copy.timeout) == (solve(NINE), hash(solve(NINE)), 0.2)
    assert result.n_paths is None


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "2", True, [1], 1j, 10**400], ids=type)
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(InputError, match="seconds above 0") as raised:
        solve([4, 6], timeout=timeout)
    assert raised.value.field == "timeout"


@pytest.mark.parametrize("timeout", [None, 600, Fraction(1201, 2), np.float32(600), 1e300, float("inf")])
def test_a_generous_timeout_changes_nothing(timeout):
    assert solve([1, 2, 3, 4, 5, 6], timeout=timeout).n_distinct == solve([1, 2, 3, 4, 5, 6]).n_distinct


def test_limits_nest_and_reminders_come_once_and_neither_counts_paused_time(monkeypatch):
    now, reminders = [0.0], []
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    with clock.time_limit(5), clock.time_limit(50), clock.reminder(2, lambda: reminders.append(now[0])):
        with clock.timers_paused():
            now[0] = 100
        for now[0] in (101, 103, 104):
            clock.check_time()
        assert (reminders, clock.seconds_until_due()) == ([103], 1)
        now[0] = 105
        with pytest.raises(TimeLimitError, match="of 5 s"):
            clock.check_time()
    clock.check_time()


def test_a_limit_belongs_to_one_thread():
    counts = []
    with clock.time_limit(1e-9):
        other = threading.Thread(target=lambda: counts.append(solve([1, 2, 3, 4]).n_distinct))
        other.start()
        other.join()
    assert counts == [3]


@pytest.mark.parametrize("limit", [100_000, 3_000_000], ids=["tables", "scratch space"])
def test_a_search_that_needs_too_much_memory_is_stopped(monkeypatch, limit):
    puzzle = Puzzle.read([1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], 999_983)
    with pytest.raises(MemoryLimitError, match="GB of memory"):
        compute_row(puzzle, ColumnSelection(), SolverOptions(max_hand_bytes=limit))
    with monkeypatch.context() as patch:
        patch.setattr(single_puzzle, "SolverOptions", partial(SolverOptions, max_hand_bytes=limit))
        assert solve(*puzzle).nearest is None


def test_a_target_that_is_too_high_for_the_cards_needs_no_search():
    puzzle = Puzzle.read([1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3], 999_983)
    assert not compute_row(puzzle, ColumnSelection(), SolverOptions(max_hand_bytes=1_000_000))["solvable"]


@pytest.mark.parametrize(
    ("cards", "target"),
    [([5, 6, 6, 1], 36), (["1/9", "1/8", "1/7", "1/6", "1/5", 4], 60_480), ([9] * 6, Fraction(1, 9**4))],
)
def test_targets_that_only_division_brings_within_reach_are_found(cards, target):
    result = solve(cards, target)
    assert_legal(result.solution, result.cards, target, Rules())
