"""Measures the CPU time and memory of a deal without a run, optionally against reasoning-gym's Countdown.

Both make puzzles of three to six numbers from 1 to 100, with targets from 1 to 1,000, and write them with a
prompt and a solution. reasoning-gym takes the value of a random expression as its target, so its puzzles are
not equally likely.

  python -m benchmarks.dealing --reasoning-gym ../gym/bin/python --gym-count 5000
"""

import argparse
from pathlib import Path

from benchmarks.measuring import Usage, census24, measure

GAME = ("--cards", "1-100", "--sizes", "3-6", "--targets", "1-1000")
WARMUP_COUNT = 400

GYM_SCRIPT = """
import json, sys, reasoning_gym
puzzles = reasoning_gym.create_dataset(
    "countdown", size=int(sys.argv[1]), seed=1,
    min_numbers=3, max_numbers=6, min_value=1, max_value=100, min_target=1, max_target=1000,
)
with open("puzzles.jsonl", "w") as file:
    file.writelines(json.dumps(puzzle) + "\\n" for puzzle in puzzles)
"""


def print_row(name: str, count: int, usage: Usage) -> None:
    figures = f"{usage.cpu:,.1f} | {usage.wall:,.1f} | {usage.memory / 1e6:,.0f} | {count / usage.cpu:,.0f}"
    print(f"| {name} | {count:,} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=100_000, metavar="N")
    parser.add_argument("--workers", nargs="+", type=int, default=[1], metavar="N")
    parser.add_argument("--reasoning-gym", metavar="PYTHON", type=Path, help="a Python that has it")
    parser.add_argument("--gym-count", type=int, metavar="N", help="its puzzles (default: as many as ours)")
    args = parser.parse_args()

    command = ("deal", *GAME, "--seed", 1, "--shuffle", "--chat", "--to", "puzzles.jsonl")
    census24(*command, "--count", WARMUP_COUNT, "--difficulty")  # compiles the kernels, counting included
    print("| generator | puzzles | CPU s | wall s | peak MB | puzzles a CPU second |")
    print("|---|--:|--:|--:|--:|--:|")
    for workers in args.workers:
        usage = census24(*command, "--count", args.count, "--workers", workers)
        print_row(f"deal, workers: {workers}", args.count, usage)
    if args.reasoning_gym:
        count = args.gym_count or args.count
        print_row(
            "reasoning-gym", count, measure([args.reasoning_gym.absolute(), "-c", GYM_SCRIPT, count])[0]
        )


if __name__ == "__main__":
    main()
