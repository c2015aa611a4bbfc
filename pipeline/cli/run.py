"""Compute or resume a job, then write its reports and exports. A flag overrides the config key of that name.

examples:
  python -m pipeline run configs/n5.yaml
  python -m pipeline run configs/n8.yaml --dry-run
  python -m pipeline run --cards 1-10 --sizes 4 --targets 1-100 --no-fractions --name school
"""

import argparse
import json

from pipeline.batch.config import load_config
from pipeline.batch.job import Job
from pipeline.batch.progress import bytes_text, duration
from pipeline.batch.running import run_with_totals
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_rules, given_rules
from pipeline.errors import InputError
from pipeline.game.columns import OPTIONS
from pipeline.startup import pandas_hidden

ESTIMATED = ("rows", "cpu_seconds", "wall_seconds", "memory_bytes", "disk_bytes", "temp_bytes")

TOTALS = {"rows": "rows", "solvable": "solvable", "n_distinct": "distinct solutions", "n_paths": "paths"}


def add_arguments(parser: CommandParser) -> None:
    parser.add("config", nargs="?", help="a YAML file; not needed with --cards and --sizes")
    parser.add_flag("--dry-run", "only estimate the time and memory of what is left to do")
    parser.add_flag("--json", "print the estimate of --dry-run as JSON")
    parser.add_flag("--overwrite", "start again, whatever run the folder holds")
    parser.add("--scheduler", metavar="ADDRESS", help="compute on a Dask cluster: tcp://HOST:PORT")
    job = parser.group("the job")
    job.add("--name", help="what to call it (default: the config's file name)")
    job.add("--cards", help='a range, a list or a deck: 1-13, -13..13, "A,2-10,K" or "{1-13: 4}"')
    job.add("--sizes", help="cards in a hand: a number, a range or a list")
    job.add("--targets", help="a number, a range or a list (default: 24)")
    job.add("--solutions", metavar="N", help="stored for each row: 0, a number or all (default: 1)")
    for option, column in OPTIONS.items():
        job.add_switch(option, f"whether to {column.help} (default: {'yes' if column.default else 'no'})")
    job.add("--lang", help="of the reports: en or zh (default: en)")
    job.add("--workers", metavar="N", help="processes (default: auto, one for each core if memory allows)")
    job.add("--output", metavar="DIR", help="the run folder (default: data/NAME)")
    job.add("--reports", metavar="DIR", help="the reports folder (default: reports/NAME)")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    flags = {key: value for key in Job.model_fields if (value := getattr(args, key, None)) is not None}
    if rules := given_rules(args):
        flags["rules"] = rules
    job = load_config(args.config, **flags)
    if args.json and not args.dry_run:
        raise InputError("--json is for --dry-run: add that, or see the run's summary.json")
    with pandas_hidden():
        if args.dry_run:
            _print_estimate(job, args)
            return 0
        result, totals = run_with_totals(job, args.overwrite, args.scheduler)
    figures = (f"{totals[key]:,} {words}" for key, words in TOTALS.items() if key in totals)
    print(f"{job.name}: {', '.join(figures)}")
    print(f"Results: {result.results}\nReports: {result.reports}")
    return 0


def _print_estimate(job: Job, args: argparse.Namespace) -> None:
    from pipeline.batch.estimate import estimate

    estimated = estimate(job, args.overwrite)
    if args.json:
        print(json.dumps({key: getattr(estimated, key) for key in ESTIMATED}))
        return
    of_total = f", left of {job.spec.rows:,}" if estimated.rows < job.spec.rows else ""
    print(f"rows:    {estimated.rows:,}{of_total}")
    print(f"shards:  {estimated.shards:,}")
    print(f"workers: {estimated.workers}")
    print(f"method:  {estimated.method}")
    wall, cpu = duration(estimated.wall_seconds), duration(estimated.cpu_seconds)
    print(f"time:    about {wall} of wall time, and {cpu} of CPU time")
    print(f"memory:  at most about {bytes_text(estimated.memory_bytes)}")
    disk = f"about {bytes_text(estimated.disk_bytes)} of results"
    if estimated.temp_bytes:
        temp = bytes_text(estimated.temp_bytes)
        disk += f". Several workers, or Dask, also need {temp} of temporary tables on each machine"
    print(f"disk:    {disk}")
