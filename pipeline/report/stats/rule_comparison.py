"""Compares runs that have the same hands, to find the puzzles whose verdict a change of rules alters."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.game.rules import Rules
from pipeline.report.stats.row_chunk import IntArray, Row
from pipeline.store.columns import schema_of
from pipeline.store.run_folder import RunFolder

MAX_EXAMPLES = 6


class ChangedPuzzles(NamedTuple):
    """The number of puzzles that only one of two runs solves, and evenly spaced examples from that run."""

    puzzles: int
    examples: list[Row]


class RuleComparison(NamedTuple):
    """A comparison of the run `name` with the run `base`, over the `rows` of one size that both have.

    `gained` puzzles are solvable only in `name`, and `lost` puzzles only in `base`.
    """

    name: str
    base: str
    size: int
    rows: int
    gained: ChangedPuzzles
    lost: ChangedPuzzles


def changed_rules(one: Rules, other: Rules) -> list[str]:
    return [name for name, value in asdict(one).items() if value != getattr(other, name)]


def compare_runs(runs: Mapping[str, RunFolder]) -> Iterator[RuleComparison]:
    """Compare each size of each run with a base run that has the same deck and shares a target.

    The base is the run whose rules differ least, among those that are closer to the classic rules, or equally
    close and earlier in `runs`. If it has the same rules, there is no comparison.
    """
    specs = {name: run.manifest.spec for name, run in runs.items()}
    names = sorted(runs, key=lambda name: len(changed_rules(specs[name].rules, Rules())))
    for index, name in enumerate(names):
        spec = specs[name]
        for size in spec.sizes:
            changes = {
                base: len(changed_rules(spec.rules, specs[base].rules))
                for base in names[:index]
                if specs[base].deck == spec.deck
                and size in specs[base].sizes
                and not set(spec.targets).isdisjoint(specs[base].targets)
            }
            base = min(changes, key=changes.__getitem__, default=None)
            if base is not None and changes[base]:
                targets = np.intersect1d(spec.targets, specs[base].targets)
                now, before = (_read_solvable(runs[each], size, targets) for each in (name, base))
                gained = _changed_puzzles(runs[name], size, targets, now & ~before)
                lost = _changed_puzzles(runs[base], size, targets, before & ~now)
                yield RuleComparison(name, base, size, now.size, gained, lost)


def _read_solvable(run: RunFolder, size: int, targets: IntArray) -> NDArray[np.bool_]:
    """Read the column `solvable` as a matrix, with a row per hand and a column for each of `targets`."""
    run_targets = run.manifest.spec.targets
    shards = (run.read(shard, ["solvable"]) for shard in run.manifest.shards if shard.size == size)
    verdicts = np.concatenate([shard["solvable"].to_numpy() for shard in shards])
    return verdicts.reshape(-1, len(run_targets))[:, np.searchsorted(run_targets, targets)]


def _changed_puzzles(
    run: RunFolder, size: int, targets: IntArray, is_changed: NDArray[np.bool_]
) -> ChangedPuzzles:
    spec, indices, examples = run.manifest.spec, np.flatnonzero(is_changed), []
    columns = [name for name in ("hand", "target", "solution") if name in schema_of(spec.columns).names]
    n_examples = min(len(indices), MAX_EXAMPLES)
    for number in range(n_examples):
        rank, column = divmod(int(indices[number * len(indices) // n_examples]), len(targets))
        target_index = spec.targets.index(targets[column])
        shards = (each for each in run.manifest.shards if each.size == size)
        shard = next(each for each in shards if rank in each.hands and target_index in each.targets)
        row = shard.hands.index(rank) * len(shard.targets) + shard.targets.index(target_index)
        examples += run.read(shard, columns).slice(row, 1).to_pylist()
    return ChangedPuzzles(len(indices), examples)
