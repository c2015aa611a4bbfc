"""Fit the weights of pipeline/rating/model.py to human solving times, and cross-validate them.

python -m benchmarks.fit_difficulty TIMES.csv

The file has the columns `Puzzles` (four cards, such as "1 1 4 6") and `AMT (s)`.
"""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline import difficulty, solve
from pipeline.rating.features import NAMES, measure
from pipeline.rating.model import FLOOR, K

Floats = NDArray[np.float64]

RIDGE = 0.5
STEPS, STEP_SIZE = 40, 0.7
FOLDS, SHUFFLES = 10, 5


@dataclass(frozen=True)
class Sample:
    """Hands with their times. `features` has a row for each core, and `starts` each hand's first row."""

    hands: list[str]
    seconds: Floats
    features: Floats
    starts: NDArray[np.int64]

    def predict(self, weights: Floats) -> tuple[Floats, Floats]:
        """For each hand, log(time - FLOOR) and its gradient in the weights."""
        rates = np.exp(-self.features @ weights)
        totals = np.add.reduceat(rates, self.starts)
        return -np.log(totals), np.add.reduceat(rates[:, None] * self.features, self.starts) / totals[:, None]


def load(path: Path) -> Sample:
    with path.open(encoding="utf-8-sig", newline="") as file:
        times = {row["Puzzles"]: float(row["AMT (s)"]) for row in csv.DictReader(file)}
    blocks = []
    for hand, seconds in times.items():
        result = solve(hand)
        if not result.solvable or seconds <= FLOOR:
            raise SystemExit(f"{hand}: every hand must be solvable, with a time above {FLOOR} s")
        blocks.append(measure(result.first_solutions(K), result.cards, result.target))
    starts = np.cumsum([0, *map(len, blocks[:-1])])
    return Sample(list(times), np.array(list(times.values())), np.concatenate(blocks), starts)


def fit(sample: Sample, chosen: NDArray[np.bool_]) -> Floats:
    """Ridge least squares on the chosen hands, by damped Gauss-Newton steps."""
    wanted = np.log(sample.seconds - FLOOR)
    weights = np.zeros(len(NAMES))
    for _ in range(STEPS):
        predicted, gradients = sample.predict(weights)
        slopes, errors = gradients[chosen], (wanted - predicted)[chosen]
        curvature = slopes.T @ slopes + RIDGE * np.eye(len(NAMES))
        weights += STEP_SIZE * np.linalg.solve(curvature, slopes.T @ errors - RIDGE * weights)
    return weights


def ranks(values: Floats) -> Floats:
    """Ties share their mean rank."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2


def spearman(a: Floats, b: Floats) -> float:
    return float(np.corrcoef(ranks(a), ranks(b))[0, 1])


def cross_validate(sample: Sample, seed: int) -> float:
    """The correlation when each hand is predicted by weights that were fitted without its fold."""
    folds = np.random.default_rng(seed).permutation(len(sample.hands)) % FOLDS
    predicted = np.empty(len(folds))
    for fold in range(FOLDS):
        predicted[folds == fold] = sample.predict(fit(sample, folds != fold))[0][folds == fold]
    return spearman(predicted, sample.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("times", type=Path, help="the CSV file of human times")
    sample = load(parser.parse_args().times)

    print("WEIGHTS = {")
    for name, weight in zip(NAMES, fit(sample, np.ones(len(sample.hands), bool)), strict=True):
        print(f'    "{name}": {weight:.3f},')
    print("}")

    held_out = [cross_validate(sample, seed) for seed in range(SHUFFLES)]
    print(f"Spearman correlation with the times of {len(sample.hands):,} hands")
    print(f"  {FOLDS}-fold cross-validation: {np.mean(held_out):.3f}", end=" ")
    print(f"({min(held_out):.3f} to {max(held_out):.3f} over {SHUFFLES} shuffles)")
    shipped = np.array([difficulty(hand).score for hand in sample.hands])
    print(f"  the shipped weights, on every hand: {spearman(shipped, sample.seconds):.3f}")


if __name__ == "__main__":
    main()
