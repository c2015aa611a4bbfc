"""Start an HTTP API for apps, and a multiplayer game for browsers.

It runs until you press Ctrl-C. It needs the optional dependencies `server`:
in a clone of the repository, run pip install ".[server]".

examples:
  census24 serve
  census24 serve data/n5 --timeout 5
  census24 serve --host 0.0.0.0 --contest
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from pipeline.batch.resources import cpu_count
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_rules, given_rules, given_timeout
from pipeline.errors import InputError
from pipeline.game.rules import Rules
from pipeline.server.settings import ServerSettings

EXTRA_PACKAGES = ("fastapi", "uvicorn", "websockets")

MAX_DEFAULT_WORKERS = 4


def add_arguments(parser: CommandParser) -> None:
    defaults = ServerSettings()
    parser.add("run", nargs="?", type=Path, help="a run folder or an SQLite export, to look hands up in")
    parser.add(
        "--host",
        default=defaults.host,
        help=f"the address to listen on: 0.0.0.0 admits other machines (default: {defaults.host})",
    )
    parser.add(
        "--port",
        type=int,
        default=defaults.port,
        help=f"the port, or 0 for any free one (default: {defaults.port})",
    )
    parser.add_flag("--contest", "turn off the API's solutions and hints, so that players cannot cheat")
    solving = parser.group("solving")
    solving.add(
        "--timeout",
        metavar="SECONDS",
        default=defaults.timeout,
        help=f"the time limit for one request (default: {defaults.timeout:g})",
    )
    default_workers = f"all cores but one, and at most {MAX_DEFAULT_WORKERS}"
    solving.add("--workers", metavar="N", type=int, help=f"processes that solve (default: {default_workers})")
    solving.add(
        "--queue",
        metavar="N",
        type=int,
        default=defaults.queue,
        help=f"how many requests may wait for a worker (default: {defaults.queue})",
    )
    rooms = parser.group("game rooms")
    rooms.add(
        "--allow-origin",
        metavar="ORIGIN",
        action="append",
        help="let the pages of another site, such as https://example.org, join games",
    )
    rooms.add(
        "--room-prefix",
        metavar="LETTERS",
        default="",
        help="start every room code with these letters, so that a proxy can route by it",
    )
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    rules = given_rules(args)
    default_workers = min(max(cpu_count() - 1, 1), MAX_DEFAULT_WORKERS)
    settings = ServerSettings(
        library=args.run,
        rules=Rules(**rules) if rules else None,
        host=args.host,
        port=args.port,
        timeout=given_timeout(args) or ServerSettings.timeout,
        workers=default_workers if args.workers is None else args.workers,
        queue=args.queue,
        contest=args.contest,
        origins=tuple(origin.lower().removesuffix("/") for origin in args.allow_origin or ()),
        room_prefix=args.room_prefix.upper(),
    )
    if not all(map(find_spec, EXTRA_PACKAGES)):
        fix = "install census24[server], with pip install '.[server]' in a clone, or run make serve"
        raise InputError(f"the server needs FastAPI, uvicorn and websockets: {fix}", "missing")

    from pipeline.server.app import serve  # imported late, so that --help works without the extra

    serve(settings, _announce)
    return 0


def _announce(local_url: str, external_urls: list[str]) -> None:
    print(f"Serving on {local_url}")
    if external_urls:
        print(f"Others can open {' or '.join(external_urls)}")
    else:
        print("Only this machine can reach it. To let others in, add --host 0.0.0.0")
    print("Press Ctrl-C to stop.", flush=True)
