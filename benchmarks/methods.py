"""Times each method and backend on a job that suits it, against the next best way to do that job.

docs/architecture.md has the results. For a method, a time is the CPU time of a whole job on one worker,
including its Parquet files and reports. For a backend, it is the time to count the solutions of one hand, as
only a single hand's tables can be wide. Neither includes loading the kernels. A method's alternatives are
timed with that method removed, so that they cannot delegate to it.

example:
  python -m benchmarks.methods --only by_value
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from pipeline.batch.config import load_config
from pipeline.batch.running import run_with_totals
from pipeline.engine.runtime.backend import Backend
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_row, make_plan
from pipeline.solver.plan import METHODS


class MethodCase(NamedTuple):
    job: dict[str, Any]  # config keys
    alternatives: tuple[str, ...]  # the names of other methods


class BackendCase(NamedTuple):
    cards: str
    alternative: str  # the name of another backend


VERDICTS_ONLY = {"count_distinct": False, "solutions": 0}
WHOLE_NUMBERS = {"fractions": False, "negatives": False, "use_all": False}
COUNTDOWN_TILES = {"1-10": 2, "25, 50, 75, 100": 1}

METHOD_CASES = {
    "by_value": MethodCase({"cards": "1-13", "sizes": 7}, ("per_hand",)),
    "value_sets": MethodCase(
        {"cards": {"1-8": 1}, "sizes": 8, "targets": "1-20000", "rules": WHOLE_NUMBERS, **VERDICTS_ONLY},
        ("per_hand", "all_targets"),
    ),
    "all_targets": MethodCase(
        {"cards": COUNTDOWN_TILES, "sizes": 6, "targets": "100-999", "rules": WHOLE_NUMBERS}, ("by_value",)
    ),
    "per_hand": MethodCase({"cards": {"2-9": 1}, "sizes": 7, "targets": "1-7"}, ("by_value",)),
}

BACKEND_CASES = {
    "native": BackendCase("2 3 4 5 6 8 10 12", "wide"),
    "wide": BackendCase("999991 999992 999993 999994 999995 999996 999997", "interpreted"),
}


def job_seconds(settings: dict[str, Any], method: str, without: str = "") -> float:
    options, methods = SolverOptions(method), tuple(each for each in METHODS if each.name != without)
    with tempfile.TemporaryDirectory() as folder, patch("pipeline.solver.plan.METHODS", methods):
        job = load_config(**settings, workers=1, output=Path(folder, "run"), reports=Path(folder, "reports"))
        plan = make_plan(job.spec, options)
        assert plan.method.name == method, f"{method} cannot solve this job"
        for kernel in plan.kernels:
            kernel.load()
        start = time.process_time()
        run_with_totals(job, options=options)
        return time.process_time() - start


def hand_seconds(cards: str, backend: str) -> float:
    options = SolverOptions(backend=Backend[backend.upper()])
    with_count = ColumnSelection.of(count_distinct=True)
    compute_row(Puzzle.read("1 2 3 4"), with_count, options)  # this loads the kernels
    start = time.process_time()
    compute_row(Puzzle.read(cards), with_count, options)
    return time.process_time() - start


def print_row(name: str, seconds: float, alternative: str, alternative_seconds: float) -> None:
    ratio = alternative_seconds / seconds
    print(f"| {name} | {seconds:.2f} | {alternative} | {alternative_seconds:.2f} | {ratio:.1f} |", flush=True)


def main() -> None:
    names = [*METHOD_CASES, *BACKEND_CASES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME")
    print("| name | CPU s | alternative | its CPU s | ratio |\n|---|--:|---|--:|--:|")
    for name in parser.parse_args().only:
        if name in METHOD_CASES:
            job, alternatives = METHOD_CASES[name]
            seconds = min(job_seconds(job, name) for _ in range(2))  # the first also imports modules
            removed = "" if name == METHODS[-1].name else name  # the others need the last one
            for alternative in alternatives:
                print_row(name, seconds, alternative, job_seconds(job, alternative, removed))
        else:
            cards, alternative = BACKEND_CASES[name]
            print_row(name, hand_seconds(cards, name), alternative, hand_seconds(cards, alternative))


if __name__ == "__main__":
    main()
