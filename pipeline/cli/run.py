"""Solve every hand of a game, and write the results as Parquet, with reports.

Describe the job in a YAML config, with flags, or both: a flag overrides the
config key of the same name. `census24 init` has example configs. To resume an
interrupted job, run the same command again.

examples:
  census24 run --cards 1-13 --sizes 4 --name n4
  census24 run --cards 1-13 --sizes 8 --dry-run
  census24 run n5.yaml --no-fractions --name whole-numbers
  census24 run n5.yaml --solutions 3 --name n5-three --reuse data/n5
"""

import argparse
import json

from pipeline.batch.config import how_to_get_a_config, load_config
from pipeline.batch.job import Job
from pipeline.batch.progress import bytes_text, duration
from pipeline.batch.running import run_with_totals
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_columns, add_rules, given_rules
from pipeline.errors import InputError
from pipeline.startup import pandas_hidden

ESTIMATED = ("rows", "cpu_seconds", "wall_seconds", "memory_bytes", "disk_bytes", "temp_bytes")

TOTALS = {"rows": "rows", "solvable": "solvable", "n_distinct": "distinct solutions"}


def add_arguments(parser: CommandParser) -> None:
    parser.add("config", nargs="?", help="a YAML config, which is optional with --cards and --sizes")
    parser.add_flag("--dry-run", "estimate the time, memory and disk space, without running the job")
    parser.add_flag("--json", "print the estimate of --dry-run as JSON")
    parser.add_flag("--overwrite", "delete any results in the run folder, and start again")
    parser.add(
        "--reuse",
        metavar="RUN",
        action="append",
        help="take results from this finished run instead of computing them. May be repeated",
    )
    parser.add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at tcp://HOST:PORT")
    job = parser.group("the job")
    job.add("--name", help="the job's name (default: the config's file name)")
    job.add("--cards", help='the cards to draw from: 1-13, -13..13, "A,2-10,K", or "{1-13: 4}" for 4 of each')
    job.add("--sizes", help="how many cards a hand has: 4, 3-6 or 4,6")
    job.add("--targets", help="the numbers to make: 10, 1-100 or 24,36 (default: 24)")
    job.add("--solutions", metavar="N", help="solutions to store per row: a number or all (default: 1)")
    add_columns(job)
    job.add("--lang", help="the language of the reports: en or zh (default: en)")
    job.add("--workers", metavar="N", help="worker processes (default: auto, one per core if memory allows)")
    job.add("--output", metavar="DIR", help="the run folder (default: data/NAME)")
    job.add("--reports", metavar="DIR", help="the reports folder (default: reports/NAME)")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    flags = {key: value for key in Job.model_fields if (value := getattr(args, key, None)) is not None}
    if rules := given_rules(args):
        flags["rules"] = rules
    if args.config is None and not flags:
        raise InputError(f"there is no job to run: {how_to_get_a_config()}", "missing")
    job = load_config(args.config, **flags)
    if args.json and not args.dry_run:
        raise InputError("--json is for --dry-run: add that, or see the run's summary.json")
    with pandas_hidden():
        if args.dry_run:
            _print_estimate(job, args)
            return 0
        result, totals = run_with_totals(job, args.overwrite, args.scheduler, reuse=args.reuse)
    figures = (f"{totals[key]:,} {words}" for key, words in TOTALS.items() if key in totals)
    print(f"{job.name}: {', '.join(figures)}")
    print(f"Results: {result.results}\nReports: {result.reports}")
    return 0


def _print_estimate(job: Job, args: argparse.Namespace) -> None:
    from pipeline.batch.estimate import estimate

    estimated = estimate(job, args.overwrite, args.reuse)
    if args.json:
        print(json.dumps({key: getattr(estimated, key) for key in ESTIMATED}))
        return
    of_total = f", left of {job.spec.rows:,}" if estimated.rows < job.spec.rows else ""
    print(f"rows:    {estimated.rows:,}{of_total}")
    print(f"shards:  {estimated.shards:,} (Parquet files)")
    print(f"workers: {estimated.workers}")
    print(f"method:  {estimated.method}")
    wall, cpu = duration(estimated.wall_seconds), duration(estimated.cpu_seconds)
    print(f"time:    about {wall} of wall time, and {cpu} of CPU time")
    print(f"memory:  at most about {bytes_text(estimated.memory_bytes)}")
    print(f"disk:    about {bytes_text(estimated.disk_bytes)} of results")
    if estimated.temp_bytes:
        temp = bytes_text(estimated.temp_bytes)
        print(f"temp:    about {temp} of disk per machine, if you use several workers or a cluster")
