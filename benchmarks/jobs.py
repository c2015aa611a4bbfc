"""Times whole commands, beside an earlier version and another solver if they are given.

docs/performance.md has the method and the results.

example:
  make bench ARGS="--peer ../peer/count --release ../release/.venv/bin/python --only n5 n7"
"""

import argparse
import random
import shlex
import sys
import tempfile
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import ROOT, Usage, census24, measure


class Case(NamedTuple):
    command: str  # {configs} and {inputs} stand for folders
    repeats: int = 1
    peer_sample: int = 0  # how many hands the peer is given
    size: int = 0  # of the hands in that sample
    cold: bool = False  # whether the compile cache is empty
    with_release: bool = True  # false if that would take too long
    reuses: str = ""  # another case. This one is then timed with that run to reuse, and again without it


ONE_WORKER = "--workers 1"
UNCOUNTED = "--no-count-distinct"
COUNTS_ONLY = f"--solutions 0 {ONE_WORKER}"
VERDICTS_ONLY = f"{UNCOUNTED} --solutions 0 {ONE_WORKER}"
ANY_SUBSET = "--no-fractions --no-use-all"
CASES = {
    "n5": Case(f"run {{configs}}/n5.yaml {ONE_WORKER}", 5, peer_sample=6188, size=5),
    "n6": Case(f"run {{configs}}/n6.yaml {ONE_WORKER}", 5, peer_sample=2000, size=6),
    "n7": Case(f"run {{configs}}/n7.yaml {ONE_WORKER}", 3, peer_sample=300, size=7),
    "n8": Case(f"run {{configs}}/n8.yaml {ONE_WORKER}", 3, peer_sample=30, size=8),
    "n9": Case(f"run {{configs}}/n9.yaml {ONE_WORKER}"),
    "n9x2": Case("run {configs}/n9.yaml --workers 2"),
    "n10": Case(f"run {{configs}}/n10.yaml {ONE_WORKER}"),
    **{
        f"{name}-cold": Case(f"run {{configs}}/{name}.yaml {ONE_WORKER}", cold=True)
        for name in ("n4", "n5", "sweep")
    },
    "countdown": Case(f"run {{configs}}/countdown.yaml {ONE_WORKER}"),
    "countdown-bare": Case(f"run {{configs}}/countdown.yaml {VERDICTS_ONLY}", 5),
    "countdown-nearest": Case(f"run {{configs}}/countdown.yaml --nearest {ONE_WORKER}"),
    "sweep": Case(f"run {{configs}}/sweep.yaml {ONE_WORKER}", 5),
    "cards-100": Case(f"run --cards 1-100 --sizes 4 {ONE_WORKER}"),
    "uncounted": Case(f"run --cards 1-13 --sizes 1-12 {UNCOUNTED} {ONE_WORKER}"),
    "targets-3000": Case(f"run --cards 1-20 --sizes 4 --targets 1-3000 {ONE_WORKER}"),
    "six-1000": Case(f"run --cards 1-13 --sizes 6 --targets 1-1000 {COUNTS_ONLY}"),
    "six-100": Case(f"run --cards 1-13 --sizes 6 --targets 1-100 {ONE_WORKER}", 3),
    "seven-100": Case(f"run --cards 1-13 --sizes 7 --targets 1-100 {COUNTS_ONLY}"),
    "seven-1000": Case(f"run --cards 1-13 --sizes 7 --targets 1-1000 {COUNTS_ONLY}", with_release=False),
    "eight-30": Case(f"run --cards 1-13 --sizes 8 --targets 1-30 {COUNTS_ONLY}"),
    "reuse-n9": Case(f"run {{configs}}/n9.yaml --solutions 3 {ONE_WORKER}", reuses="n9"),
    "reuse-seven": Case(f"run --cards 1-13 --sizes 7 --targets 1-200 {COUNTS_ONLY}", 3, reuses="seven-100"),
    "six-bare": Case(f"run --cards 1-13 --sizes 6 --targets 1-1000 {VERDICTS_ONLY}"),
    "nine-bare": Case(
        f"run --cards '{{{{1-9: 1}}}}' --sizes 9 --targets 1-40000 {ANY_SUBSET} {VERDICTS_ONLY}", 3
    ),
    "first-miss-11": Case(f"solve 1,2,3,4,5,6,7,8,9,10,11 --first-miss {ANY_SUBSET}", 3),
    "first-miss-12": Case(f"solve 1,2,3,4,5,6,7,8,9,10,11,12 --first-miss {ANY_SUBSET}"),
    "solve-7": Case("solve 2 3 4 6 8 10 12", 5),
    "solve-12": Case("solve 2 3 4 5 6 7 8 9 10 11 12 13", 5),
    "annotate-4": Case("annotate {inputs}/4.csv --to out.csv", 3),
    "annotate-9": Case(f"annotate {{inputs}}/9.csv --to out.csv {UNCOUNTED}", 3),
    "annotate-12": Case(f"annotate {{inputs}}/12.csv --to out.csv {UNCOUNTED}", 3),
    **{
        name: Case(f"run {words} {ONE_WORKER}", repeats)
        for name, words, repeats in (
            ("powers", "--cards 1-13 --sizes 4 --powers", 3),
            ("roots", "--cards 1-13 --sizes 4 --roots", 3),
            ("factorials", "--cards 1-13 --sizes 4 --factorials", 3),
            ("joins", "--cards 0-9 --sizes 4 --targets 10 --joins", 3),
            ("four-fours", "{configs}/four-fours.yaml", 3),
            ("negative-4", "--cards -13..-1,1..13 --sizes 4", 3),
            ("negative-5", "--cards -13..13 --sizes 5", 1),
        )
    },
}

WARMUP_CASES = ("n7", "countdown", "annotate-4", "negative-4", "nine-bare", "first-miss-11")
"""Together, these compile every kernel that the cases use."""


def write_inputs(folder: Path) -> None:
    """Tables of many small hands and of a few large ones, with targets up to 999."""
    for size, highest, count in ((4, 13, 40_000), (9, 100, 200), (12, 100, 200)):
        rng = random.Random(size)
        hands = [" ".join(map(str, rng.choices(range(1, highest + 1), k=size))) for _ in range(count)]
        rows = "".join(f"{hand},{rng.randint(1, 999)}\n" for hand in hands)
        (folder / f"{size}.csv").write_text(f"nums,target\n{rows}")


def arguments_of(case: Case, inputs: Path) -> list[str]:
    return [word.format(configs=ROOT / "configs", inputs=inputs) for word in shlex.split(case.command)]


def measure_case(case: Case, inputs: Path, release: Path | None) -> list[Usage]:
    """Return the case's median usage, followed by that of its baseline if it has one.

    The baseline is the release, or for a case that reuses a run, the same job from scratch. The two take
    turns, so that a change in the machine's speed affects both.
    """
    ours = partial(census24, *arguments_of(case, inputs), cold=case.cold)
    with tempfile.TemporaryDirectory() as source:
        commands = [ours, partial(ours, python=release)] if release and case.with_release else [ours]
        if case.reuses:
            census24(*arguments_of(CASES[case.reuses], inputs), "--output", source)
            commands = [partial(ours, "--reuse", source), ours]
        turns = [[command() for command in commands] for _ in range(case.repeats)]
    return [sorted(usages)[case.repeats // 2] for usages in zip(*turns, strict=True)]


def peer_seconds(case: Case, peer: Path) -> float:
    """The peer's CPU time for all hands of a size, scaled up from evenly spaced ones."""
    hands, count = list(combinations_with_replacement(range(1, 14), case.size)), case.peer_sample
    sample = [hands[(2 * i + 1) * len(hands) // (2 * count)] for i in range(count)]
    usage, output = measure([peer], "".join(" ".join(map(str, hand)) + "\n" for hand in sample))
    if len(output.splitlines()) != count:
        sys.exit(f"the peer printed {len(output.splitlines())} lines for {count} hands")
    return usage.cpu * len(hands) / count


def ratio_text(ratio: float) -> str:
    return f"{ratio:,.{2 if ratio < 10 else 0}f}"


def main() -> None:
    def program(path: str) -> Path:
        return Path(path).absolute()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", metavar="PROGRAM", type=program, help="another solver")
    parser.add_argument(
        "--release", metavar="PYTHON", type=program, help="a Python that has an earlier version"
    )
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE")
    parser.add_argument(
        "--rival", nargs=2, action="append", metavar=("CASE", "COMMAND"), help="the peer for one other case"
    )
    args = parser.parse_args()
    rivals = dict(args.rival or ())

    print("| case | CPU s | peak MB | times as fast as the release | times as fast as the peer |")
    print("|---|--:|--:|--:|--:|")
    measured, notes = {}, []
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(inputs := Path(folder))
        for name in WARMUP_CASES:
            measure_case(CASES[name]._replace(repeats=1), inputs, args.release)
        for name in args.only:
            case, release, peer = CASES[name], "", ""
            ours, *baseline = measure_case(case, inputs, args.release)
            measured[name] = ours
            if case.reuses:
                notes.append(f"`{name}` takes {ours.cpu / baseline[0].cpu:.2f} of its time from scratch.")
            elif baseline:
                release = ratio_text(baseline[0].cpu / ours.cpu)
            if name in rivals:
                peer = ratio_text(measure(shlex.split(rivals[name]))[0].cpu / ours.cpu)
            elif args.peer and case.peer_sample:
                peer = ratio_text(peer_seconds(case, args.peer) / ours.cpu)
            print(
                f"| `{name}` | {ours.cpu:,.1f} | {ours.memory / 1e6:,.0f} | {release} | {peer} |", flush=True
            )
    if "n9" in measured and "n9x2" in measured:
        one, two = measured["n9"], measured["n9x2"]
        speed, memory = one.wall / two.wall, two.memory / one.memory
        notes.append(f"Two workers are {speed:.2f} times as fast as one, in {memory:.2f} times the memory.")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
