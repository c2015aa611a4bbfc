"""Audit a run folder without trusting the engine.

It checks each shard's checksum, that every hand is there exactly once, and every stored solution.
Then the reference solver recounts a sample of the rows that have up to five cards.

examples:
  python -m pipeline verify data/n5 --sample 100 --seed 7
  python -m pipeline verify data/n8 --recount 50
"""

import argparse
from contextlib import suppress

from pipeline.batch.audit import LARGEST_RECOUNTED, audit, largest_recounted
from pipeline.batch.spawning import cpu_count
from pipeline.cli.arguments import CommandParser
from pipeline.cli.statuses import Status
from pipeline.errors import InputError, quoted
from pipeline.limits import MAX_WORKERS
from pipeline.store.manifest import UnreadableManifestError
from pipeline.store.run_folder import RunFolder


def add_arguments(parser: CommandParser) -> None:
    parser.add("run", help="a run folder")
    parser.add(
        "--sample",
        metavar="N",
        type=int,
        default=20,
        help="small hands to recount (default: 20)",
    )
    parser.add(
        "--recount",
        metavar="N",
        type=int,
        default=0,
        help="hands of six cards or more to recount, by the other method (default: 0)",
    )
    parser.add("--seed", type=int, default=0, help="chooses the samples (default: 0)")
    parser.add("--workers", metavar="N", default="auto", help="processes (default: auto, one for each core)")


def _workers(written: str) -> int:
    if written.strip().lower() == "auto":
        return cpu_count()
    with suppress(ValueError):
        if 1 <= int(written) <= MAX_WORKERS:
            return int(written)
    raise InputError(f"--workers is {quoted(written)}: give auto, or a number from 1 to {MAX_WORKERS:,}")


def main(args: argparse.Namespace) -> int:
    for flag, rows in (("--sample", args.sample), ("--recount", args.recount)):
        if rows < 0:
            raise InputError(f"{flag} is {rows}: give 0 or more")
    workers = _workers(args.workers)
    try:
        run = RunFolder.open(args.run, as_it_is=True)
    except UnreadableManifestError as error:
        return _failed([str(error)])
    spec = run.manifest.spec
    if args.recount and not (spec.count_distinct and spec.sizes[-1] > LARGEST_RECOUNTED):
        raise InputError(f"the run has no counts of more than {LARGEST_RECOUNTED} cards: leave out --recount")

    found = audit(run, args.sample, args.seed, workers)
    if found.faults:
        return _failed(found.faults)
    recounted = 0
    if args.recount:
        from pipeline.batch.cross_check import cross_check  # only this imports the engine

        recounted, faults = cross_check(run, args.recount, args.seed, workers)
        if faults:
            return _failed(faults)

    print(f"ok: {found.shards:,} shards, {found.rows:,} rows and {found.solutions:,} solutions are sound.")
    if spec.sizes[0] <= (largest := largest_recounted(spec)):
        print(f"The reference solver agrees on {found.recounted:,} sampled rows.")
    elif not recounted:
        advice = " --recount N takes larger hands." * spec.count_distinct
        print(f"No row was recounted, as the reference solver stops at {largest} cards.{advice}")
    if recounted:
        print(f"A count by the other method agrees on {recounted:,} sampled rows.")
    return Status.SUCCESS


def _failed(faults: list[str]) -> int:
    for fault in faults:
        print(f"FAILED: {fault}")
    return Status.NEGATIVE_VERDICT
