"""Which puzzles a change of rules rescues or loses, among runs that have the same hands."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.game.rules import Rules
from pipeline.report.stats.stretch import Integers, Row
from pipeline.store.columns import schema_of
from pipeline.store.run_folder import RunFolder

EXAMPLES = 6


class Changed(NamedTuple):
    """The puzzles that only one of two runs solves, and a random sample of that run's rows for them."""

    puzzles: int
    examples: list[Row]


class Comparison(NamedTuple):
    """Of a run with its `base`, over the `rows` of one size that both have."""

    name: str
    base: str
    size: int
    rows: int
    rescued: Changed
    lost: Changed


def changed_rules(one: Rules, other: Rules) -> list[str]:
    return [name for name, value in asdict(one).items() if value != getattr(other, name)]


def comparisons(runs: Mapping[str, RunFolder]) -> Iterator[Comparison]:
    """A run's base is the one most like it, among those that are nearer to the classic game or came first."""
    specs = {name: run.manifest.spec for name, run in runs.items()}
    names = sorted(runs, key=lambda name: len(changed_rules(specs[name].rules, Rules())))
    for place, name in enumerate(names):
        spec = specs[name]
        for size in spec.sizes:
            changes = {
                base: len(changed_rules(spec.rules, specs[base].rules))
                for base in names[:place]
                if specs[base].deck == spec.deck
                and size in specs[base].sizes
                and not set(spec.targets).isdisjoint(specs[base].targets)
            }
            base = min(changes, key=changes.__getitem__, default=None)
            if base is not None and changes[base]:
                targets = np.intersect1d(spec.targets, specs[base].targets)
                now, before = (_verdicts(runs[each], size, targets) for each in (name, base))
                rescued = _changed(runs[name], size, targets, now & ~before)
                yield Comparison(
                    name, base, size, now.size, rescued, _changed(runs[base], size, targets, before & ~now)
                )


def _verdicts(run: RunFolder, size: int, targets: Integers) -> NDArray[np.bool_]:
    """By hand, and by each of some of the run's targets."""
    own = run.manifest.spec.targets
    shards = (run.read(shard, ["solvable"]) for shard in run.manifest.shards if shard.size == size)
    verdicts = np.concatenate([shard["solvable"].to_numpy() for shard in shards])
    return verdicts.reshape(-1, len(own))[:, np.searchsorted(own, targets)]


def _changed(run: RunFolder, size: int, targets: Integers, is_changed: NDArray[np.bool_]) -> Changed:
    spec, places, examples = run.manifest.spec, np.flatnonzero(is_changed), []
    columns = [name for name in ("hand", "target", "solution") if name in schema_of(spec.columns).names]
    shown = min(len(places), EXAMPLES)
    for number in range(shown):
        rank, column = divmod(int(places[number * len(places) // shown]), len(targets))
        place = spec.targets.index(targets[column])
        shard = next(
            each
            for each in run.manifest.shards
            if each.size == size and rank in each.hands and place in each.targets
        )
        row = shard.hands.index(rank) * len(shard.targets) + shard.targets.index(place)
        examples += run.read(shard, columns).slice(row, 1).to_pylist()
    return Changed(len(places), examples)
