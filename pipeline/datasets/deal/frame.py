"""The Python API of `deal`, which returns a pandas DataFrame."""

import os
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from pipeline.datasets.annotate.frame import table_from_frame
from pipeline.datasets.deal.output import Deal, DealSettings
from pipeline.datasets.deal.sources import open_source
from pipeline.errors import InputError, quoted
from pipeline.game.rules import Rules, changed_rules
from pipeline.library.filters import RowFilter, read_levels
from pipeline.tabular.table import StreamingTable


def deal(
    run: str | os.PathLike[str] | None = None,
    *,
    count: int | None = None,
    seed: int | None = None,
    cards: object = None,
    sizes: object = None,
    targets: object = None,
    level: object = None,
    solvable: bool = True,
    needs_fractions: bool | None = None,
    unique: bool = False,
    difficulty: bool = False,
    shuffle: bool = False,
    split: float | str | None = None,
    split_by: str | None = None,
    chat: bool = False,
    answers: bool = True,
    lang: str | None = None,
    title: str | None = None,
    to: str | os.PathLike[str] | None = None,
    workers: int | str | None = None,
    rules: Rules | None = None,
    worked: bool = False,
    exclude: object = None,
    **rule_changes: Any,
) -> pd.DataFrame:
    """Draw puzzles at random, without repeats. docs/dealing.md describes the columns.

    Args:
        run: A run folder to draw from. Without one, puzzles are solved as they are drawn.
        count: The number of puzzles. By default 1, or one page for a worksheet.
        seed: The same seed gives the same puzzles. It is stored in the result's `attrs["seed"]`.
        cards, sizes, targets: As in a config. By default those of the run, or else A-K, 4 and 24.
        level, solvable, needs_fractions, unique: Filters that the puzzles must pass.
        difficulty: Whether to add `level` and `difficulty`.
        shuffle: Whether to mix the order of each hand's cards.
        split: The share to set aside for testing. The column `split` then says "train" or "test".
        split_by: What the two sets must not share: "hand", which is the default, or "target".
        chat: Whether to add `prompt`, as chat messages.
        answers: Whether to include the solutions.
        lang: The language of the prompts, or of a worksheet.
        title: The heading of a worksheet.
        to: A file to write as well. A name that ends in .html gives a worksheet.
        workers: The number of solver processes, if there is no run. It does not affect the result.
        rules: The rules, if there is no run. Single rules may be keywords too, such as `fractions=False`.
        worked: Whether to add `completion` to a chat: the steps, and then the tagged answer.
        exclude: Puzzles to leave out: a file or a DataFrame that `annotate` can read, or a list of those.

    >>> deal(cards="1-6", sizes=2, count=1)[["nums", "target", "solution"]].values.tolist()
    [[[4, 6], 24, '4*6']]
    """
    switches = {"solvable": solvable, "unique": unique, "difficulty": difficulty, "shuffle": shuffle}
    switches |= {"chat": chat, "worked": worked, "answers": answers}
    switches["needs_fractions"] = needs_fractions or False
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise InputError(f"{name} is {quoted(value)}: give True or False", field=name)
    for name, path in {"run": run, "to": to}.items():
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"{name} is {quoted(path)}: give a path, or leave it out", field=name)
    if rules is not None or rule_changes:
        rules = changed_rules(Rules() if rules is None else rules, rule_changes, "deal")

    game = {"cards": cards, "sizes": sizes, "targets": targets, "rules": rules, "workers": workers}
    levels = read_levels(level)
    filters = RowFilter(solvable=solvable, needs_fractions=needs_fractions, unique=unique, levels=levels)
    file = None if to is None else Path(to)
    if not isinstance(exclude, list | tuple):
        exclude = [] if exclude is None else [exclude]
    tables = list(map(_table_or_path, exclude))
    settings = DealSettings(
        count, seed, split, split_by, shuffle, chat, answers, lang, title, file, worked, tables
    )
    dealt = Deal(open_source(run, game, filters, difficulty), settings)

    frames = []
    for puzzles in dealt.sets():
        batches = list(puzzles.batches)
        if file:
            dealt.save(puzzles._replace(batches=batches))
        frame = pd.DataFrame(pa.concat_tables(batches).to_pydict())  # so that cells are lists, not arrays
        frames.append(frame.assign(split=puzzles.name) if puzzles.name else frame)
    result = pd.concat(frames, ignore_index=True)
    result.attrs["seed"] = dealt.seed
    return result


def _table_or_path(given: object) -> StreamingTable | Path:
    if isinstance(given, pd.DataFrame):
        return table_from_frame(given)
    if isinstance(given, str | os.PathLike):
        return Path(given)
    raise InputError(f"exclude has {quoted(given)}: give a path or a DataFrame", field="exclude")
