"""The HTTP plumbing: JSON and error responses, limits on a request's size and time, and the request log."""

import asyncio
import json
import logging
from collections.abc import Mapping
from time import perf_counter, strftime

import h11
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from pipeline.errors import PipelineError, in_one_line, show_traceback_if_wanted
from pipeline.server import limits
from pipeline.server.errors import RequestError, from_validation_errors, to_request_error
from pipeline.server.limits import MAX_BODY_BYTES

log = logging.getLogger(__name__)

_CODE_AND_FIELD = {
    400: ("invalid", "body"),
    404: ("not_found", "path"),
    405: ("invalid", "method"),
    413: ("past_limit", "body"),
}
"""The error code and field for each status that is raised as an `HTTPException`."""

_ENCODER = json.JSONEncoder(ensure_ascii=False)


MAX_LOGGED_PATH_LENGTH = 200


def json_response(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # An error message may quote a lone surrogate from the request, which UTF-8 cannot encode.
    content = _ENCODER.encode(body).encode(errors="replace")
    return Response(content, status, headers, "application/json")


def error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, field = _CODE_AND_FIELD.get(error.status_code, ("invalid", None))
        return json_response(RequestError(error.detail, code, field).body(), error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        request_error = from_validation_errors(error.errors(), "body", field_index=1)
    else:
        request_error = to_request_error(error)
    headers = {"Retry-After": str(request_error.retry_after)} if request_error.retry_after else None
    return json_response(request_error.body(), request_error.status, headers)


def add_error_handlers(app: FastAPI) -> None:
    async def handler(_: Request, error: Exception) -> Response:
        return error_response(error)

    for error_type in (PipelineError, HTTPException, RequestValidationError):
        app.add_exception_handler(error_type, handler)


class RequestMiddleware:
    """Limits the size of each request's body, catches unhandled errors, and logs the request.

    A route sets `request.state.source` to tell the log where its result came from.

    Starlette can limit bodies too, but its error response is plain text, without `code` and `field`.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status, received = perf_counter(), None, 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, f"the body is past the limit of {MAX_BODY_BYTES:,} bytes")
            return message

        async def send_and_record_status(message: Message) -> None:
            nonlocal status
            if status is None:
                status = message.get("status") or (101 if message["type"] == "websocket.accept" else 403)
            await send(message)

        try:
            await self._app(scope, receive_within_limit, send_and_record_status)
        except Exception as error:
            show_traceback_if_wanted(error)
            log.error("A request failed: %s.", in_one_line(error))
            if scope["type"] == "http" and status is None:
                await error_response(error)(scope, receive, send_and_record_status)
        finally:
            log.info("%s", _format_log_line(scope, status, perf_counter() - start))


def _format_log_line(scope: Scope, status: int | None, seconds: float) -> str:
    """Format the log line for a request. The path stays escaped, so it cannot inject a line break."""
    path = b"?".join(filter(None, (scope["raw_path"], scope["query_string"])))[:MAX_LOGGED_PATH_LENGTH]
    address = scope["client"][0] if scope.get("client") else "-"
    source = scope.get("state", {}).get("source", "-")
    request = f"{scope.get('method', 'WEBSOCKET')} {repr(path)[2:-1]}"
    return f"{strftime('%Y-%m-%d %H:%M:%S')} {address} {request} {status} {source} {seconds * 1000:.1f} ms"


class RequestTimeoutProtocol(H11Protocol):
    """Closes a connection that sends no complete request, which uvicorn would keep open forever.

    It extends h11, because httptools does not limit the size of headers.
    """

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(limits.REQUEST_TIMEOUT_SECONDS, self._close_if_incomplete)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(limits.REQUEST_TIMEOUT_SECONDS, self._close_if_incomplete)
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._timer.cancel()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _close_if_incomplete(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()
