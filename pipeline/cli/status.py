"""Say how far a run has got, and whether its job is running. It is safe while that is so.

The exit status is 0 if the run is complete, and 1 if not.

example:
  python -m pipeline status data/n5 --json
"""

import argparse
import json

from pipeline.cli.arguments import CommandParser
from pipeline.cli.statuses import Status
from pipeline.store.run_folder import RunFolder
from pipeline.store.run_writer import COUNTS, is_running
from pipeline.store.saved_counts import pieces_in


def add_arguments(parser: CommandParser) -> None:
    parser.add("run", help="a run folder")
    parser.add("--json", action="store_true", help="print complete, shards, shards_done and running, as JSON")


def main(args: argparse.Namespace) -> int:
    running = is_running(RunFolder.open(args.run, as_it_is=True).path)
    run = RunFolder.open(args.run, as_it_is=True)  # again, or a job that has just ended would seem stopped
    manifest, done = run.manifest, len(run.manifest.receipts)
    if args.json:
        figures = {"complete": manifest.complete, "shards": len(manifest.shards), "shards_done": done}
        print(json.dumps(figures | {"running": running}))
    else:
        unfinished = {True: "running", False: "stopped: run its job again to finish it", None: "unfinished"}
        print(f"{manifest.name} is {'complete' if manifest.complete else unfinished[running]}.")
        if pieces := pieces_in(run.path / COUNTS):
            print(f"pieces:   {pieces[0]:,} of {pieces[1]:,}, which are counted before any shard")
        print(f"shards:   {done:,} of {len(manifest.shards):,}")
        for key, value in manifest.history.items():
            print(f"{key + ':':10}{value}")
    return Status.SUCCESS if manifest.complete else Status.NEGATIVE_VERDICT
