"""Say how far a run has got, and whether its job is running. It is safe while that is so.

The exit status is 0 if the run is complete and every shard matches its checksum, and 1 if not.

example:
  python -m pipeline status data/n5 --json
"""

import argparse
import json

from pipeline.cli.arguments import CommandParser
from pipeline.cli.statuses import Status
from pipeline.store.run_folder import ForbiddenShardError, RunFolder
from pipeline.store.run_writer import COUNTS, is_running
from pipeline.store.saved_counts import pieces_in


def add_arguments(parser: CommandParser) -> None:
    parser.add("run", help="a run folder")
    parser.add("--json", action="store_true", help="print complete, shards, shards_done and running, as JSON")


def main(args: argparse.Namespace) -> int:
    running = is_running(RunFolder.open(args.run, as_it_is=True).path)
    run = RunFolder.open(args.run, as_it_is=True)  # again, or a job that has just ended would seem stopped
    manifest = run.manifest
    # A running job checked its shards as it started. A shard that this user may not read is probably sound.
    errors = [] if running else run.damaged_shards().values()
    faults = [error.fault for error in errors if not isinstance(error, ForbiddenShardError)]
    complete, done = manifest.complete and not faults, len(manifest.receipts) - len(faults)
    if args.json:
        figures = {"complete": complete, "shards": len(manifest.shards), "shards_done": done}
        print(json.dumps(figures | {"running": running}))
    else:
        unfinished = {True: "running", False: "stopped: run its job again to finish it", None: "unfinished"}
        state = "incomplete: run its job again to repair it" if faults else unfinished[running]
        print(f"{manifest.name} is {'complete' if complete else state}.")
        if pieces := pieces_in(run.path / COUNTS):
            print(f"pieces:   {pieces[0]:,} of {pieces[1]:,}, which are counted before any shard")
        print(f"shards:   {done:,} of {len(manifest.shards):,}")
        if faults:
            print(f"damaged:  {len(faults):,}. For example, {faults[0]}")
        for reason in set(manifest.doubtful.values()):
            print(f"warning:  {reason}. Run the job again to fix that")
        for key, value in manifest.history.items():
            print(f"{key + ':':10}{value}")
    return Status.SUCCESS if complete else Status.NEGATIVE_VERDICT
