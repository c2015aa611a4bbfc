"""Puts the routes together, opens the port, and runs the server on it until Ctrl-C or SIGTERM."""

import asyncio
import ipaddress
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress

import psutil
import uvicorn
from fastapi import FastAPI, Response
from starlette.middleware.cors import CORSMiddleware

from pipeline.errors import InputError, quoted, setting
from pipeline.library.lookup import Library
from pipeline.server.api import add_api
from pipeline.server.backend import Backend
from pipeline.server.bounds import MAX_MESSAGE_BYTES
from pipeline.server.directory import RoomDirectory
from pipeline.server.page import add_page
from pipeline.server.protocol import TimedProtocol
from pipeline.server.replies import Gate, handle_errors, json_reply
from pipeline.server.settings import ServerSetup
from pipeline.server.sockets import add_rooms

STOPPING_SECONDS = 3
"""Requests that are under way get this long to finish."""

WANTED_OPEN_FILES = 10_240
"""Each player's connection is an open file, and some systems allow only 256 unless asked for more."""

Announce = Callable[[str, list[str]], None]
"""It is given the server's address on this machine, and its addresses for other machines."""

API_VERSION = "1"


def serve(setup: ServerSetup, announce: Announce) -> None:
    """Serve until interrupted. `announce` is called once the server is ready."""
    _allow_many_connections()
    with ExitStack() as opened:
        library = opened.enter_context(Library.open(setup.library)) if setup.library else None
        backend = Backend(setup, library)
        listener = opened.enter_context(_listener(setup.host, setup.port))
        asyncio.run(_run(backend, listener, announce))


async def _run(backend: Backend, listener: socket.socket, announce: Announce) -> None:
    rooms = RoomDirectory(backend)
    config = uvicorn.Config(
        application(backend, rooms),
        http=TimedProtocol,
        lifespan="off",
        log_config=None,
        access_log=False,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=STOPPING_SECONDS,
    )
    async with backend.running():
        tidying = asyncio.create_task(rooms.keep_tidy())
        announce(*addresses_of(*listener.getsockname()[:2]))
        try:
            # After it has shut down, uvicorn raises the signal that stopped it once more.
            await uvicorn.Server(config).serve([listener])
        finally:
            tidying.cancel()


def application(backend: Backend, rooms: RoomDirectory) -> FastAPI:
    app = FastAPI(
        title="census24",
        version=API_VERSION,
        docs_url=None,  # FastAPI's own pages would load scripts from another site
        redoc_url=None,
        strict_content_type=False,
    )
    handle_errors(app)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz")
    async def health() -> Response:
        """It answers as long as the server runs, however busy the workers are."""
        return json_reply({"status": "ok"})

    add_api(app, backend)
    add_rooms(app, rooms, backend.setup.origins)
    add_page(app, backend.games)

    # Any page may call the API, which knows no users and changes nothing. This does not apply to WebSockets.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_private_network=True,
        expose_headers=["Retry-After"],
    )
    app.add_middleware(Gate)
    return app


def _listener(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        dual = family == socket.AF_INET6 and address[0] == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address[:2], family=family, backlog=2048, dualstack_ipv6=dual)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        fix = f"choose another {setting('port')} or {setting('host')}"
        raise InputError(f"cannot listen on port {port} of {quoted(host)} ({reason}): {fix}") from None
    # asyncio sends small messages without delay only on a socket that names TCP as its protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def addresses_of(host: str, port: int) -> tuple[str, list[str]]:
    """Where to open a server that listens on a numeric host: from this machine, and from others.

    >>> addresses_of("127.0.0.1", 8024), addresses_of("2001:db8::1", 80)[1]
    (('http://127.0.0.1:8024/', []), ['http://[2001:db8::1]:80/'])
    """

    def url(name: str) -> str:
        return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"

    address = ipaddress.ip_address(host)
    if not address.is_unspecified:
        return url(host), [] if address.is_loopback else [url(host)]
    own = [
        each.address
        for card in psutil.net_if_addrs().values()
        for each in card
        if each.family == socket.AF_INET
    ]
    outward = [name for name in own if not ipaddress.ip_address(name).is_loopback]
    return url("localhost"), [url(name) for name in outward or [socket.gethostname()]]


def _allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = WANTED_OPEN_FILES if most == resource.RLIM_INFINITY else min(WANTED_OPEN_FILES, most)
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
