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
from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.rating.features import FEATURE_NAMES, extract_features
from pipeline.rating.model import MIN_SECONDS

Floats = NDArray[np.float64]

RIDGE = 0.5
STEPS, STEP_SIZE = 40, 0.7
FOLDS, SHUFFLES = 10, 5


@dataclass(frozen=True)
class Sample:
    """Hands with their solving times. `features` has a row per core, and `starts` each hand's first row."""

    hands: list[str]
    seconds: Floats
    features: Floats
    starts: NDArray[np.int64]

    def predict(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return each hand's predicted log(time - MIN_SECONDS), and its gradient in the weights."""
        rates = np.exp(-self.features @ weights)
        totals = np.add.reduceat(rates, self.starts)
        return -np.log(totals), np.add.reduceat(rates[:, None] * self.features, self.starts) / totals[:, None]


def load(path: Path) -> Sample:
    with path.open(encoding="utf-8-sig", newline="") as file:
        times = {row["Puzzles"]: float(row["AMT (s)"]) for row in csv.DictReader(file)}
    blocks = []
    for hand, seconds in times.items():
        result = solve(hand)
        if not result.solvable or seconds <= MIN_SECONDS:
            raise SystemExit(f"{hand}: every hand must be solvable, with a time above {MIN_SECONDS} s")
        blocks.append(extract_features(result.first_solutions(RATED_SOLUTIONS), result.cards, result.target))
    starts = np.cumsum([0, *map(len, blocks[:-1])])
    return Sample(list(times), np.array(list(times.values())), np.concatenate(blocks), starts)


def fit(sample: Sample, mask: NDArray[np.bool_]) -> Floats:
    """Fit the weights to the hands in `mask` by ridge least squares, with damped Gauss-Newton steps."""
    observed = np.log(sample.seconds - MIN_SECONDS)
    weights = np.zeros(len(FEATURE_NAMES))
    for _ in range(STEPS):
        predicted, gradients = sample.predict(weights)
        jacobian, residuals = gradients[mask], (observed - predicted)[mask]
        hessian = jacobian.T @ jacobian + RIDGE * np.eye(len(FEATURE_NAMES))
        weights += STEP_SIZE * np.linalg.solve(hessian, jacobian.T @ residuals - RIDGE * weights)
    return weights


def ranks(values: Floats) -> Floats:
    """Return the rank of each value. Ties share their mean rank."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2


def spearman(a: Floats, b: Floats) -> float:
    return float(np.corrcoef(ranks(a), ranks(b))[0, 1])


def cross_validate(sample: Sample, seed: int) -> float:
    """Return the Spearman correlation when each hand is predicted by weights fitted without its fold."""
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
    for name, weight in zip(FEATURE_NAMES, fit(sample, np.ones(len(sample.hands), bool)), strict=True):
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
