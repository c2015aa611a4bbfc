"""Builds the application, opens the port, and serves until Ctrl-C or SIGTERM."""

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
from pipeline.server import responses
from pipeline.server.api import add_api_routes
from pipeline.server.limits import MAX_MESSAGE_BYTES
from pipeline.server.page import add_page_route
from pipeline.server.registry import RoomRegistry
from pipeline.server.service import PuzzleService
from pipeline.server.settings import ServerSettings
from pipeline.server.sockets import add_room_routes

SHUTDOWN_SECONDS = 3
"""On shutdown, requests in progress get this long to finish."""

OPEN_FILE_LIMIT = 10_240
"""Each player's connection needs a file descriptor, and some systems allow only 256 by default."""

Announce = Callable[[str, list[str]], None]
"""A callback that receives the server's local URL and the URLs that other machines can use."""

API_VERSION = "1"


def serve(settings: ServerSettings, announce: Announce) -> None:
    """Serve until interrupted. `announce` is called once the server is ready."""
    _raise_open_file_limit()
    with ExitStack() as stack:
        library = stack.enter_context(Library.open(settings.library)) if settings.library else None
        service = PuzzleService(settings, library)
        listener = stack.enter_context(_listen(settings.host, settings.port))
        asyncio.run(_run(service, listener, announce))


async def _run(service: PuzzleService, listener: socket.socket, announce: Announce) -> None:
    rooms = RoomRegistry(service)
    config = uvicorn.Config(
        create_app(service, rooms),
        http=responses.RequestTimeoutProtocol,
        lifespan="off",
        log_config=None,
        access_log=False,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    async with service.running():
        cleanup = asyncio.create_task(rooms.drop_idle_forever())
        announce(*server_urls(*listener.getsockname()[:2]))
        try:
            # After it has shut down, uvicorn re-raises the signal that stopped it.
            await uvicorn.Server(config).serve([listener])
        finally:
            cleanup.cancel()


def create_app(service: PuzzleService, rooms: RoomRegistry) -> FastAPI:
    app = FastAPI(
        title="census24",
        version=API_VERSION,
        docs_url=None,  # FastAPI's own pages would load scripts from another site
        redoc_url=None,
        strict_content_type=False,
    )
    responses.add_error_handlers(app)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz")
    async def health() -> Response:
        """It answers as long as the server runs, however busy the workers are."""
        return responses.json_response({"status": "ok"})

    add_api_routes(app, service)
    add_room_routes(app, rooms, service.settings.origins)
    add_page_route(app, service.games)

    # Any origin may call the API, which has no users and no state. CORS does not apply to WebSockets.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_private_network=True,
        expose_headers=["Retry-After"],
    )
    app.add_middleware(responses.RequestMiddleware)
    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(addresses, key=lambda each: each[0] != socket.AF_INET)
        dual_stack = family == socket.AF_INET6 and address[0] == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address[:2], family=family, backlog=2048, dualstack_ipv6=dual_stack)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        fix = f"choose another {setting('port')} or {setting('host')}"
        raise InputError(f"cannot listen on port {port} of {quoted(host)} ({reason}): {fix}") from None
    # asyncio sets TCP_NODELAY only on a socket whose protocol is explicitly IPPROTO_TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def server_urls(host: str, port: int) -> tuple[str, list[str]]:
    """Return the local URL and the external URLs of a server that listens on the IP address `host`.

    >>> server_urls("127.0.0.1", 8024), server_urls("2001:db8::1", 80)[1]
    (('http://127.0.0.1:8024/', []), ['http://[2001:db8::1]:80/'])
    """

    def url(name: str) -> str:
        return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"

    address = ipaddress.ip_address(host)
    if not address.is_unspecified:
        return url(host), [] if address.is_loopback else [url(host)]
    entries = (each for interface in psutil.net_if_addrs().values() for each in interface)
    interface_addresses = [each.address for each in entries if each.family == socket.AF_INET]
    external = [name for name in interface_addresses if not ipaddress.ip_address(name).is_loopback]
    return url("localhost"), [url(name) for name in external or [socket.gethostname()]]


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILE_LIMIT if hard == resource.RLIM_INFINITY else min(OPEN_FILE_LIMIT, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
