"""CPU time of the JavaScript solver in Node, on seeded hands: python -m benchmarks.ported_solver

Each kind of hand gets a new process, so its first hand includes the time that Node takes to warm up.
"""

import json
import random
import statistics
import subprocess
from dataclasses import asdict

from pipeline.checker.ports import js_source
from pipeline.game.rules import Rules
from pipeline.solver import solver_source

TILES = [*range(1, 11), *range(1, 11), 25, 50, 75, 100]
COUNTDOWN = Rules(fractions=False, negatives=False, use_all=False)

TIMING_SCRIPT = """
console.log(JSON.stringify(puzzles.map(([cards, target]) => {
  const start = process.cpuUsage();
  search(cards, target, rules)();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
})));
"""


def measure_milliseconds(puzzles: list[tuple[list[int], int]], rules: Rules) -> list[float]:
    data = f"const puzzles = {json.dumps(puzzles)}, rules = {json.dumps(asdict(rules))};"
    script = js_source() + solver_source("js") + data + TIMING_SCRIPT
    times: list[float] = json.loads(subprocess.check_output(["node"], input=script, text=True))
    return times


def main() -> None:
    rng = random.Random(24)
    kinds = {
        "four cards": ([(rng.choices(range(1, 14), k=4), 24) for _ in range(1000)], Rules()),
        "five cards": ([(rng.choices(range(1, 14), k=5), 24) for _ in range(200)], Rules()),
        "six cards": ([(rng.choices(range(1, 14), k=6), 24) for _ in range(50)], Rules()),
        "Countdown": ([(rng.sample(TILES, 6), rng.randint(100, 999)) for _ in range(200)], COUNTDOWN),
        "six cards to 1,000,000": ([(rng.sample(range(10**6), 6), 24) for _ in range(10)], Rules()),
    }
    print(f"{'milliseconds':24}{'hands':>8}{'mean':>8}{'median':>8}{'first':>8}{'slowest':>8}")
    for name, (puzzles, rules) in kinds.items():
        times = measure_milliseconds(puzzles, rules)
        stats = (statistics.mean(times), statistics.median(times), times[0], max(times))
        print(f"{name:24}{len(times):8}" + "".join(f"{value:8.1f}" for value in stats))


if __name__ == "__main__":
    main()
