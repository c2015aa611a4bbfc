"""Times whole commands, and another solver on an even sample of the same hands.

The peer is a command that reads a hand from each line of its input, such as "3 3 8 8", solves it for 24,
and prints a line for it. docs/performance.md has the method and the results.

example:
  make bench ARGS="--peer ../peer/count --only n5 n7 n7x2"
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
CONFIGS = ROOT / "configs"
ONE = "--workers 1"
COMMANDS = {
    "n5": f"run n5.yaml {ONE}",
    "n6": f"run n6.yaml {ONE}",
    "n7": f"run n7.yaml {ONE}",
    "n7x2": "run n7.yaml --workers 2",
    "n8": f"run n8.yaml {ONE}",
    "countdown": f"run countdown.yaml {ONE}",
    "cards-100": f"run --cards 1-100 --sizes 4 {ONE}",
    "uncounted": f"run --cards 1-13 --sizes 1-12 --no-count-distinct {ONE}",
    "rows-1x": f"run --cards 1-20 --sizes 4 --targets 1-300 {ONE}",
    "rows-10x": f"run --cards 1-20 --sizes 4 --targets 1-3000 {ONE}",
    "solve-7": "solve 2 3 4 6 8 10 12",
    "solve-12": "solve 2 3 4 5 6 7 8 9 10 11 12 13",
}
REPEATS = {"n5": 5, "n7": 3, "n7x2": 3, "solve-7": 5, "solve-12": 5}

PEER_SAMPLES = {5: 6188, 6: 2000, 7: 400, 8: 60}
"""By size: how many hands the peer is given."""

BUDGETS_IN_PEERS_SEVEN = 150
POLL_SECONDS = 0.1


class Usage(NamedTuple):
    cpu: float
    wall: float
    memory: int


def measure(command: list[str], folder: str, text: str = "") -> tuple[Usage, str]:
    """What a command and all its processes use, and what it prints."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(text)
        given.seek(0)
        start, peaks, ended = time.perf_counter(), [0], threading.Event()
        process = psutil.Popen(command, cwd=folder, stdin=given, stdout=printed, stderr=subprocess.STDOUT)
        threading.Thread(target=_watch_memory, args=(process, peaks, ended), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        ended.set()
        printed.seek(0)
        output = printed.read()
    if status:
        sys.exit(f"{shlex.join(command)} failed:\n{output}")
    largest_process = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, wall, max(*peaks, largest_process)), output


def _watch_memory(process: psutil.Process, peaks: list[int], ended: threading.Event) -> None:
    """Resident memory is added up, so pages that processes share count once for each."""
    while not ended.wait(POLL_SECONDS):
        with suppress(psutil.Error):
            peaks.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))


def ours(words: str) -> Usage:
    command = [str(CONFIGS / word) if word.endswith(".yaml") else word for word in words.split()]
    with tempfile.TemporaryDirectory() as folder:
        return measure([sys.executable, "-m", "pipeline", *command], folder)[0]


def peer_seconds(command: str, size: int) -> float:
    """The peer's CPU time for all hands of a size, scaled up from a sample."""
    hands, count = list(combinations_with_replacement(range(1, 14), size)), PEER_SAMPLES[size]
    sample = [hands[(2 * i + 1) * len(hands) // (2 * count)] for i in range(count)]
    usage, output = measure(shlex.split(command), ".", "".join(" ".join(map(str, h)) + "\n" for h in sample))
    if len(output.splitlines()) != count:
        sys.exit(f"the peer printed {len(output.splitlines())} lines for {count} hands")
    return usage.cpu * len(hands) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", metavar="COMMAND", help="another solver")
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS), metavar="CASE")
    args = parser.parse_args()

    os.environ["PYTHONPATH"] = str(ROOT)  # time this checkout, whatever is installed
    ours(COMMANDS["n5"])  # compiles, if need be
    sizes = [size for size in PEER_SAMPLES if size == 7 or f"n{size}" in args.only] if args.peer else []
    peer = {f"n{size}": peer_seconds(args.peer, size) for size in sizes}
    print("| case | CPU s | wall s | peak MB | peer's CPU s | times as fast | budgets |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    found = {}
    for name in args.only:
        runs = sorted((ours(COMMANDS[name]) for _ in range(REPEATS.get(name, 1))), key=lambda run: run.wall)
        cpu, wall, memory = found[name] = runs[len(runs) // 2]
        against = f"{peer[name]:,.1f} | {peer[name] / cpu:,.1f}" if name in peer else " | "
        budgets = f"{cpu * BUDGETS_IN_PEERS_SEVEN / peer['n7']:.2f}" if peer else ""
        print(
            f"| {name} | {cpu:,.2f} | {wall:,.2f} | {memory / 1e6:,.0f} | {against} | {budgets} |", flush=True
        )
    print()
    for top, bottom, figure in (
        ("n7", "n7x2", "wall"),
        ("rows-10x", "rows-1x", "memory"),
        ("solve-7", "n5", "cpu"),
    ):
        if top in found and bottom in found:
            ratio = getattr(found[top], figure) / getattr(found[bottom], figure)
            print(f"{figure}, {top} over {bottom}: {ratio:.2f}")


if __name__ == "__main__":
    main()
