"""Measures `solve` on random large hands: python -m benchmarks.large_hands

Each target is drawn from 1 to ten times the hand's highest card. The kernels are loaded first.
"""

import random
import time
from itertools import product

from pipeline import solve
from pipeline.errors import UndecidedError
from pipeline.solver import warm_up

N_HANDS = 100
SIZES = (13, 20, 100)
HIGHEST_CARDS = (13, 100, 1000)


def measure(size: int, highest: int) -> tuple[int, list[float]]:
    """Return how many hands were solved, and the CPU time of each."""
    rng, solved, seconds = random.Random(24), 0, []
    for _ in range(N_HANDS):
        hand = rng.choices(range(1, highest + 1), k=size)
        result, start = solve(hand, rng.randint(1, 10 * max(hand))), time.process_time()
        try:
            solved += result.solvable
        except UndecidedError:
            print(f"undecided: {hand} for {result.target}")
        seconds.append(time.process_time() - start)
    return solved, seconds


if __name__ == "__main__":
    warm_up()
    for highest, size in product(HIGHEST_CARDS, SIZES):
        solved, seconds = measure(size, highest)
        times = f"mean {sum(seconds) / N_HANDS:.3f} s, slowest {max(seconds):.3f} s"
        print(f"{size:3} cards up to {highest:4}: solved {solved} of {N_HANDS}, {times}")
