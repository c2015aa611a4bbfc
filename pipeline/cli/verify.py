"""Check a run's files and solutions, independently of the code that computed it.

It checks each file's checksum, that every hand appears exactly once, and that
every stored solution is correct. It then compares some rows of up to five cards
with a simple reference solver. The exit status is 1 if anything is wrong.

examples:
  census24 verify data/n4 --sample 100 --seed 7
  census24 verify data/n8 --recount 50
"""

import argparse
from contextlib import suppress

from pipeline.batch.audit import AuditResult, audit
from pipeline.batch.resources import auto_workers
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_run_folder
from pipeline.cli.statuses import Status
from pipeline.errors import InputError, quoted
from pipeline.game import reference
from pipeline.game.spec import Spec
from pipeline.limits import MAX_WORKERS
from pipeline.store.manifest import UnreadableManifestError
from pipeline.store.run_folder import RunFolder


def add_arguments(parser: CommandParser) -> None:
    add_run_folder(parser)
    parser.add(
        "--sample",
        metavar="N",
        type=int,
        default=20,
        help="rows to compare with the reference solver (default: 20)",
    )
    parser.add(
        "--recount",
        metavar="N",
        type=int,
        default=0,
        help="rows of any size to recompute with the main solver (default: 0)",
    )
    parser.add("--seed", type=int, default=0, help="the random seed for choosing rows (default: 0)")
    parser.add(
        "--workers",
        metavar="N",
        default="auto",
        help="worker processes (default: auto, one per core if memory allows)",
    )


def _parse_workers(text: str) -> int:
    if text.strip().lower() == "auto":
        return auto_workers()
    with suppress(ValueError):
        if 1 <= int(text) <= MAX_WORKERS:
            return int(text)
    raise InputError(f"--workers is {quoted(text)}: give auto, or a number from 1 to {MAX_WORKERS:,}")


def main(args: argparse.Namespace) -> int:
    for flag, rows in (("--sample", args.sample), ("--recount", args.recount)):
        if rows < 0:
            raise InputError(f"{flag} is {rows}: give 0 or more")
    workers = _parse_workers(args.workers)
    try:
        run = RunFolder.open(args.run, unchecked=True)
    except UnreadableManifestError as error:
        return _failed([str(error)])
    result = audit(run, args.sample, args.seed, workers)
    if result.errors:
        return _failed(result.errors)
    recounted, recount_summary = 0, ""
    if args.recount:
        from pipeline.batch.recheck import describe_checks, recount  # only this imports the engine

        checks = recount(run, args.recount, args.seed, workers)
        if errors := [check.problem for check in checks if check.problem]:
            return _failed(errors)
        recounted, recount_summary = len(checks), describe_checks(checks)

    print(f"ok: {result.shards:,} shards, {result.rows:,} rows and {result.solutions:,} solutions are valid.")
    if result.recounted:
        print(f"The reference solver agrees on {result.recounted:,} sampled rows.")
    if recounted:
        print(recount_summary)
    _print_unchecked(run.manifest.spec, result, recounted)
    return Status.SUCCESS


def _print_unchecked(spec: Spec, result: AuditResult, recounted: int) -> None:
    """A stored solution proves that its row is solvable. Only recomputing a row can confirm the rest."""
    if recounted == result.rows:
        return
    names = [column.name for column in spec.columns.declared]
    if result.recounted == result.rows:
        names = [name for name in names if name not in reference.COLUMNS]
    elif spec.columns.shown:
        names[0] = "whether unsolvable rows really have no solution"
    if spec.columns.shown:
        names.append("the choice of stored solutions")
    if names:
        where = " outside the samples" if result.recounted or recounted else " in any row"
        print(f"Not checked{where}: {'; '.join(names)}.")
        print("To check those too, --recount N recomputes N rows in full.")


def _failed(errors: list[str]) -> int:
    for problem in errors:
        print(f"FAILED: {problem}")
    return Status.NEGATIVE_VERDICT
