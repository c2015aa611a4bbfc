"""Builds the source of a deal's puzzles from its settings: either a run, or a game solved on demand."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from pipeline.batch.job import Job, check_spec
from pipeline.batch.resources import auto_workers
from pipeline.datasets.deal.exclusions import ExcludedPuzzles
from pipeline.datasets.deal.from_game import deal_from_game
from pipeline.datasets.deal.from_run import deal_from_run
from pipeline.errors import InputError, quoted, setting
from pipeline.game.puzzle import CLASSIC_TARGET
from pipeline.game.rules import Rules
from pipeline.library.filters import RowFilter, read_numbers
from pipeline.library.selection import Selection
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.solver import estimate_list_bytes
from pipeline.store.run_folder import RunFolder

CLASSIC_GAME = {"cards": "A-K", "sizes": 4, "targets": CLASSIC_TARGET, "workers": 1}


@dataclass(frozen=True)
class PuzzleSource:
    rules: Rules
    lang: str  # the default language
    solvable: bool
    # It takes the exclusions, the count and the seed.
    puzzles: Callable[[ExcludedPuzzles, int, int], Iterable[pa.Table]]


def open_source(
    run: str | os.PathLike[str] | None, game: Mapping[str, Any], filters: RowFilter, difficulty: bool
) -> PuzzleSource:
    """Return a deal's source. `game` maps cards, sizes, targets, rules and workers to a value or None."""
    given = {key: value for key, value in game.items() if value is not None}
    if run is None:
        return _game_source(given, filters, difficulty)
    for key in sorted(given.keys() & {"cards", "rules"}):
        flags = setting(key) if key == "cards" else "the rules"
        message = f"a run has its own {key}: leave out {flags}, or deal without the run"
        raise InputError(message, "conflict", key)
    sizes, targets = read_numbers(game["sizes"], "sizes"), read_numbers(game["targets"], "targets")
    filters = replace(filters, sizes=sizes, targets=targets)
    selection = Selection(RunFolder.open(run), filters, difficulty)
    manifest = selection.run.manifest
    return PuzzleSource(
        manifest.spec.rules,
        manifest.lang,
        bool(filters.solvable),
        lambda excluded, count, seed: [deal_from_run(selection, excluded, count, seed)],
    )


def _game_source(given: dict[str, Any], filters: RowFilter, difficulty: bool) -> PuzzleSource:
    """Return a source that solves on demand. The settings are parsed as a job's, with no limit on rows."""
    rated = difficulty or bool(filters.levels)
    job = Job.read(CLASSIC_GAME | given | {"count_distinct": filters.unique, "difficulty": rated})
    spec, largest = job.spec, job.sizes[-1]
    filters.check(largest, spec.cause_of_no_cores)
    check_spec(spec)
    job.cards.check_faces(job.rules.faces)
    if rated and largest > MAX_COUNTED_SIZE:
        fix = f"leave out {setting('level')} and {setting('difficulty', True)}"
        raise InputError(f"hands are not rated above {MAX_COUNTED_SIZE} cards: {fix}", "past_limit", "sizes")
    if max(map(spec.deck.count_hands, range(1, largest + 1))) >= 2**63:
        problem = f"the cards {quoted(str(spec.deck))} make too many hands of {largest} to number in 64 bits"
        raise InputError(f"{problem}: give fewer cards, or a smaller size", "past_limit", "cards")
    workers = auto_workers(table_bytes=estimate_list_bytes(spec)) if job.workers == "auto" else job.workers
    puzzles = partial(deal_from_game, spec, filters, workers=workers)
    return PuzzleSource(job.rules, job.lang, bool(filters.solvable), puzzles)
