"""Summarizes verdicts by group: accuracy, and pass@k where each puzzle has several answers.

A column's quartiles are known only after the last row. So each answer's puzzle, verdict and group values are
spooled to a temporary file, and memory holds only counts per group and puzzle.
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

SummaryGroup = dict[str, Any]

METRICS = ("answers", "correct", "puzzles", "pass_at")

MAX_DISTINCT_VALUES = 12
"""A numeric column with more distinct values than this is grouped by quartile."""

MAX_SAMPLE_SIZE = 1_000_000
"""With more answers than this, quartiles are estimated from an evenly spaced sample."""

_NUMBER = r'^"?\s*(?P<number>-?\d+\.?\d*(?:[eE][-+]?\d+)?)\s*"?$'
"""A number encoded as JSON. It is in quotes if it came from CSV."""

_NO_VALUE = ("null", '""')


class AnswerSummary:
    def __init__(self, names: list[str]) -> None:
        self._names, self._answer_count = names, 0
        self._keys = [f"key {index}" for index in range(len(names))]
        self._file = tempfile.TemporaryFile()  # noqa: SIM115, closed by `close`
        schema = pa.schema({"puzzle": pa.int64(), "ok": pa.bool_()} | dict.fromkeys(self._keys, pa.string()))
        self._schema, self._writer = schema, pa.ipc.new_stream(self._file, schema)

    def add(self, puzzles: pa.Array, oks: pa.Array, keys: list[list[str]]) -> None:
        """Add rows: puzzle ids, verdicts (null if not judged), and each grouping column's values as JSON."""
        rows = pa.table([puzzles, oks, *keys], schema=self._schema).filter(oks.is_valid())
        self._writer.write_table(rows)
        self._answer_count += len(rows)

    def close(self) -> None:
        self._file.close()

    def groups(self) -> list[SummaryGroup]:
        """Return the groups, sorted by their values. No rows can be added afterwards."""
        self._writer.close()
        if not self._answer_count:
            return []
        quartiles = {key: edges for key in self._keys if (edges := self._quartiles(key))}
        by_puzzle = self._count_by_puzzle(quartiles)
        histogram = by_puzzle.group_by([*self._keys, "answers", "correct"]).aggregate([([], "count_all")])
        tallies: dict[tuple[str, ...], dict[tuple[int, int], int]] = {}
        for row in histogram.to_pylist():
            tally = tallies.setdefault(tuple(row[key] for key in self._keys), {})
            tally[row["answers"], row["correct"]] = row["count_all"]
        names = [f"column_{name}" if name in METRICS else name for name in self._names]
        return [
            dict(zip(names, map(json.loads, texts), strict=True)) | _compute_metrics(tallies[texts])
            for texts in sorted(tallies, key=lambda texts: list(map(_sort_key, texts)))
        ]

    def _batches(self) -> Iterator[pa.RecordBatch]:
        self._file.seek(0)
        yield from pa.ipc.open_stream(self._file)

    def _quartiles(self, key: str) -> list[float]:
        """Return the minimum, quartiles and maximum, or [] unless the column has many values, all numeric."""
        samples, step = [], ceil(self._answer_count / MAX_SAMPLE_SIZE)
        for batch in self._batches():
            numbers = _parse_numbers(batch[key].filter(pc.invert(pc.is_in(batch[key], pa.array(_NO_VALUE)))))
            if np.isnan(numbers).any():
                return []
            samples.append(numbers[::step].copy())
        sample = np.concatenate(samples)
        if len(np.unique(sample)) <= MAX_DISTINCT_VALUES:
            return []
        return list(np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], method="inverted_cdf").tolist())

    def _count_by_puzzle(self, quartiles: Mapping[str, list[float]]) -> pa.Table:
        """Count answers and correct answers by group and puzzle, compacting whenever the rows double."""
        keys, tables, limit = [*self._keys, "puzzle"], list[pa.Table](), MAX_SAMPLE_SIZE

        def compact() -> pa.Table:
            sums = pa.concat_tables(tables).group_by(keys).aggregate([("answers", "sum"), ("correct", "sum")])
            ordered = sums.select([*keys, "answers_sum", "correct_sum"])
            return ordered.rename_columns([*keys, "answers", "correct"])

        for batch in self._batches():
            columns = {key: batch[key] for key in keys}
            columns |= {key: _bin_by_quartile(batch[key], edges) for key, edges in quartiles.items()}
            counts = {"answers": pa.repeat(1, len(batch)), "correct": batch["ok"].cast(pa.int64())}
            tables.append(pa.table(columns | counts))
            if sum(map(len, tables)) > limit:
                tables = [compact()]
                limit = max(limit, 2 * len(tables[0]))
        return compact()


def _parse_numbers(texts: pa.Array) -> Any:
    """Parse JSON texts as floats, with NaN for anything that is not a number."""
    numbers = pc.struct_field(pc.extract_regex(texts, _NUMBER), "number").cast(pa.float64())
    return numbers.fill_null(np.nan).to_numpy()


def _bin_by_quartile(texts: pa.Array, edges: list[float]) -> pa.Array:
    """Replace each number with its quartile's label. A value on a boundary goes in the lower quartile."""
    names = [json.dumps(f"Q{k} ({edges[k - 1]:.6g} to {edges[k]:.6g})") for k in range(1, 5)]
    numbers = _parse_numbers(texts)
    indexes = np.where(np.isnan(numbers), 4, np.searchsorted(edges[1:4], numbers))
    return pa.array([*names, "null"]).take(indexes)


def _sort_key(text: str) -> tuple[bool, float, str]:
    """Sort difficulty levels from the easiest, numbers in ascending order, and then the rest as text."""
    value = json.loads(text)
    try:
        return False, LEVELS.index(value) if value in LEVELS else float(text.strip('"')), text
    except ValueError:
        return True, 0, text


def _compute_metrics(tally: Mapping[tuple[int, int], int]) -> SummaryGroup:
    """Compute a group's metrics from `tally`, which maps (answers, correct answers) to a number of puzzles.

    pass@k is the probability that k of a puzzle's n answers, drawn without replacement, include one of its c
    correct ones: 1 - C(n - c, k) / C(n, k). It is reported for each k up to the smallest n.
    """
    answers, correct = np.array(list(tally)).T
    puzzles, all_wrong, pass_at = np.array(list(tally.values())), np.ones(len(tally)), {}
    for drawn in range(answers.min()):
        all_wrong *= np.maximum(answers - correct - drawn, 0) / (answers - drawn)
        pass_at[str(drawn + 1)] = round(float(np.average(1 - all_wrong, weights=puzzles)), 12)
    counts = int(answers @ puzzles), int(correct @ puzzles), int(puzzles.sum())
    return dict(zip(METRICS, (*counts, pass_at), strict=True))
