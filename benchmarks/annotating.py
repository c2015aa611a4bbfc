"""Measures the CPU time and memory of `annotate` on large tables, optionally against an earlier version.

The puzzles resemble the public Countdown datasets: three or four cards up to 100, and a target from 10 to
100. Nearly all are distinct, which is the worst case for detecting duplicates.

  python -m benchmarks.annotating --release ../release/.venv/bin/python --rows 500000 --formats csv jsonl
"""

import argparse
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.measuring import census24

FORMATS = ("parquet", "csv", "jsonl", "json", "xlsx")
WARMUP_ROWS = 1000


def write_puzzles(path: Path, rows: int, format: str) -> None:
    import numpy as np
    import pyarrow as pa

    from pipeline.tabular.formats import write_table
    from pipeline.tabular.table import StreamingTable

    rng = np.random.default_rng(24)
    sizes = rng.integers(3, 5, rows)
    nums = pa.ListArray.from_arrays(np.append(0, sizes.cumsum()), rng.integers(1, 101, sizes.sum()))
    puzzles = pa.table({"target": rng.integers(10, 101, rows), "nums": nums})
    write_table(StreamingTable.from_arrow(puzzles), path, format)


def prepare_command(folder: Path, rows: int, format: str) -> tuple[object, ...]:
    """Write a table, and return the arguments of the command that annotates it.

    A separate process writes it, because Linux counts a parent's peak memory towards its children's.
    """
    path = folder / f"puzzles.{format}"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(write_puzzles, path, rows, format).result()
    return "annotate", path, "--to", folder / f"annotated.{format}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", metavar="PYTHON", type=Path, help="a Python that has an earlier version")
    parser.add_argument("--rows", nargs="+", type=int, default=[500_000, 5_000_000], metavar="N")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=["parquet"], metavar="FORMAT")
    args = parser.parse_args()
    release = args.release and args.release.absolute()

    print("| format | rows | CPU s | peak MB | the release's CPU s | its peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        census24(*(command := prepare_command(Path(folder), WARMUP_ROWS, "parquet")))  # compiles the kernels
        if release:
            census24(*command, python=release)
        for format in args.formats:
            for rows in args.rows:
                usages = [census24(*(command := prepare_command(Path(folder), rows, format)))]
                if release:
                    usages.append(census24(*command, python=release))
                figures = " | ".join(f"{usage.cpu:,.1f} | {usage.memory / 1e6:,.0f}" for usage in usages)
                print(f"| {format} | {rows:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
