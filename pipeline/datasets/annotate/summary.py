"""How the answers did, by group: accuracy, and pass@k where each puzzle has several replies.

The quartiles of a column are known only at the end. So each answer's few facts wait in a temporary file, and
memory holds no more than a count for each group and puzzle.
"""

import json
import tempfile
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.rating import LEVELS

Group = dict[str, Any]

FIGURES = ("answers", "correct", "puzzles", "pass_at")

MOST_VALUES = 12
"""A column of numbers with more different values than this goes by quartile."""

MOST_SAMPLED = 1_000_000
"""With more answers than this, the quartiles are those of an even sample."""

_NUMBER = r'^"?\s*(?P<number>-?\d+\.?\d*(?:[eE][-+]?\d+)?)\s*"?$'
"""As JSON. It is text if it comes from CSV."""

_NO_VALUE = ("null", '""')


class Summary:
    def __init__(self, names: list[str]) -> None:
        self._names, self._answers = names, 0
        self._keys = [f"key {place}" for place in range(len(names))]
        self._file = tempfile.TemporaryFile()  # noqa: SIM115, as `close` ends it
        schema = pa.schema({"puzzle": pa.int64(), "ok": pa.bool_()} | dict.fromkeys(self._keys, pa.string()))
        self._schema, self._writer = schema, pa.ipc.new_stream(self._file, schema)

    def add(self, puzzles: pa.Array, oks: pa.Array, keys: list[list[str]]) -> None:
        """For each row: a number for its puzzle, its verdict if it has one, and its values as JSON."""
        rows = pa.table([puzzles, oks, *keys], schema=self._schema).filter(oks.is_valid())
        self._writer.write_table(rows)
        self._answers += len(rows)

    def close(self) -> None:
        self._file.close()

    def groups(self) -> list[Group]:
        """In the order of their values. It ends the adding."""
        self._writer.close()
        if not self._answers:
            return []
        quartiles = {key: edges for key in self._keys if (edges := self._quartiles(key))}
        by_puzzle = self._counts(quartiles)
        alike = by_puzzle.group_by([*self._keys, "answers", "correct"]).aggregate([([], "count_all")])
        tallies: dict[tuple[str, ...], dict[tuple[int, int], int]] = {}
        for row in alike.to_pylist():
            tally = tallies.setdefault(tuple(row[key] for key in self._keys), {})
            tally[row["answers"], row["correct"]] = row["count_all"]
        names = [f"column_{name}" if name in FIGURES else name for name in self._names]
        return [
            dict(zip(names, map(json.loads, texts), strict=True)) | _figures(tallies[texts])
            for texts in sorted(tallies, key=lambda texts: list(map(_place_in_order, texts)))
        ]

    def _batches(self) -> Iterator[pa.RecordBatch]:
        self._file.seek(0)
        yield from pa.ipc.open_stream(self._file)

    def _quartiles(self, key: str) -> list[float]:
        """The lowest value, the three quartiles and the highest. None unless it has many numbers."""
        samples, step = [], ceil(self._answers / MOST_SAMPLED)
        for batch in self._batches():
            numbers = _numbers_in(batch[key].filter(pc.invert(pc.is_in(batch[key], pa.array(_NO_VALUE)))))
            if np.isnan(numbers).any():
                return []
            samples.append(numbers[::step].copy())
        sample = np.concatenate(samples)
        if len(np.unique(sample)) <= MOST_VALUES:
            return []
        return list(np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], method="inverted_cdf").tolist())

    def _counts(self, quartiles: Mapping[str, list[float]]) -> pa.Table:
        """The answers and the right ones, by group and puzzle. Rows are added up whenever they double."""
        keys, tables, limit = [*self._keys, "puzzle"], list[pa.Table](), MOST_SAMPLED

        def added_up() -> pa.Table:
            sums = pa.concat_tables(tables).group_by(keys).aggregate([("answers", "sum"), ("correct", "sum")])
            return sums.select([*keys, "answers_sum", "correct_sum"]).rename_columns(
                [*keys, "answers", "correct"]
            )

        for batch in self._batches():
            columns = {
                key: _binned(batch[key], quartiles[key]) if key in quartiles else batch[key] for key in keys
            }
            counts = {"answers": pa.repeat(1, len(batch)), "correct": batch["ok"].cast(pa.int64())}
            tables.append(pa.table(columns | counts))
            if sum(map(len, tables)) > limit:
                tables = [added_up()]
                limit = max(limit, 2 * len(tables[0]))
        return added_up()


def _numbers_in(texts: pa.Array) -> Any:
    """NaN stands for whatever is not a number."""
    numbers = pc.struct_field(pc.extract_regex(texts, _NUMBER), "number").cast(pa.float64())
    return numbers.fill_null(np.nan).to_numpy()


def _binned(texts: pa.Array, edges: list[float]) -> pa.Array:
    """A value that is on an edge goes into the lower quartile."""
    names = [json.dumps(f"Q{k} ({edges[k - 1]:.6g} to {edges[k]:.6g})") for k in range(1, 5)]
    numbers = _numbers_in(texts)
    return pa.array([*names, "null"]).take(
        np.where(np.isnan(numbers), 4, np.searchsorted(edges[1:4], numbers))
    )


def _place_in_order(text: str) -> tuple[bool, float, str]:
    """Levels come from the easiest, numbers from the lowest, and then all else as text."""
    value = json.loads(text)
    try:
        return False, LEVELS.index(value) if value in LEVELS else float(text.strip('"')), text
    except ValueError:
        return True, 0, text


def _figures(tally: Mapping[tuple[int, int], int]) -> Group:
    """`tally` has the puzzles with so many answers, and so many right ones.

    pass@k is the chance that k of a puzzle's n replies, drawn without putting back, include a right one:
    1 - C(n - c, k) / C(n, k). It is given for each k up to the fewest replies that a puzzle has.
    """
    answers, correct = np.array(list(tally)).T
    puzzles, all_wrong, pass_at = np.array(list(tally.values())), np.ones(len(tally)), {}
    for drawn in range(answers.min()):
        all_wrong *= np.maximum(answers - correct - drawn, 0) / (answers - drawn)
        pass_at[str(drawn + 1)] = round(float(np.average(1 - all_wrong, weights=puzzles)), 12)
    counts = int(answers @ puzzles), int(correct @ puzzles), int(puzzles.sum())
    return dict(zip(FIGURES, (*counts, pass_at), strict=True))
