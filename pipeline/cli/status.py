"""Show the progress of a run. It is safe to use while the job is running.

The exit status is 0 if the run is complete and undamaged, and 1 if not.

example:
  census24 status data/n4 --json
"""

import argparse
import json

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_run_folder
from pipeline.cli.statuses import Status
from pipeline.store.checkpoint import checkpoint_progress
from pipeline.store.paths import COUNTS_FOLDER
from pipeline.store.run_folder import ForbiddenShardError, RunFolder
from pipeline.store.run_writer import is_running


def add_arguments(parser: CommandParser) -> None:
    add_run_folder(parser)
    parser.add_flag("--json", "print the status as JSON")


def main(args: argparse.Namespace) -> int:
    running = is_running(RunFolder.open(args.run, unchecked=True).path)
    run = RunFolder.open(args.run, unchecked=True)  # reread, in case the job has just ended
    manifest = run.manifest
    # A running job checked its shards as it started. A shard that this user may not read is probably intact.
    errors = [] if running else run.damaged_shards().values()
    problems = [error.problem for error in errors if not isinstance(error, ForbiddenShardError)]
    complete, done = manifest.complete and not problems, len(manifest.records) - len(problems)
    if args.json:
        figures = {"complete": complete, "shards": len(manifest.shards), "shards_done": done}
        print(json.dumps(figures | {"running": running}))
    else:
        unfinished = {True: "running", False: "stopped: run its job again to finish it", None: "unfinished"}
        state = "incomplete: run its job again to repair it" if problems else unfinished[running]
        print(f"{manifest.name} is {'complete' if complete else state}.")
        if tasks := checkpoint_progress(run.path / COUNTS_FOLDER):
            print(f"counting: {tasks[0]:,} of {tasks[1]:,} tasks done. Rows are written once all are done")
        print(f"shards:   {done:,} of {len(manifest.shards):,} Parquet files written")
        if problems:
            print(f"damaged:  {len(problems):,}. For example, {problems[0]}")
        for reason in set(manifest.suspect_shards.values()):
            print(f"warning:  {reason}. Run the job again to fix that")
        for key, value in manifest.history.items():
            print(f"{key + ':':10}{value}")
    return Status.SUCCESS if complete else Status.NEGATIVE_VERDICT
