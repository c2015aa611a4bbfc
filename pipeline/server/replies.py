"""Makes the HTTP responses. An error becomes one with `code`, `field` and `message`, and all are logged."""

import json
import logging
from collections.abc import Mapping
from time import perf_counter, strftime

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.errors import PipelineError, in_one_line, show_traceback_if_wanted
from pipeline.server.bounds import MAX_BODY_BYTES
from pipeline.server.refusals import Refusal, refusal_for, refusal_of_form

_CODE_AND_FIELD = {
    400: ("invalid", "body"),
    404: ("not_found", "path"),
    405: ("invalid", "method"),
    413: ("past_limit", "body"),
}
"""For the statuses that come as an `HTTPException`."""

_ENCODER = json.JSONEncoder(ensure_ascii=False)

log = logging.getLogger(__name__)

LONGEST_LOGGED_PATH = 200


def json_reply(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote half of a surrogate pair from a request, which UTF-8 cannot hold.
    content = _ENCODER.encode(body).encode(errors="replace")
    return Response(content, status, headers, "application/json")


def error_reply(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, field = _CODE_AND_FIELD.get(error.status_code, ("invalid", None))
        return json_reply(Refusal(error.detail, code, field).body(), error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        refusal = refusal_of_form(error.errors(), "body", skipped=1)
    else:
        refusal = refusal_for(error)
    headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else None
    return json_reply(refusal.body(), refusal.status, headers)


def handle_errors(app: FastAPI) -> None:
    async def handler(_: Request, error: Exception) -> Response:
        return error_reply(error)

    for kind in (PipelineError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, handler)


class Gate:
    """What every request passes through: the limit on its body, a last catch for errors, and the log.

    A route names the source of its answer in `request.state.source`.

    Starlette has a limit on bodies too, but its refusal is plain text, without `code` and `field`.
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

        async def send_and_note(message: Message) -> None:
            nonlocal status
            if status is None:
                status = message.get("status") or (101 if message["type"] == "websocket.accept" else 403)
            await send(message)

        try:
            await self._app(scope, receive_within_limit, send_and_note)
        except Exception as error:
            show_traceback_if_wanted(error)
            log.error("A request failed: %s.", in_one_line(error))
            if scope["type"] == "http" and status is None:
                await error_reply(error)(scope, receive, send_and_note)
        finally:
            log.info("%s", _line_for(scope, status, perf_counter() - start))


def _line_for(scope: Scope, status: int | None, seconds: float) -> str:
    """The path is logged as it was sent, with escapes, so that it cannot break the line."""
    path = b"?".join(filter(None, (scope["raw_path"], scope["query_string"])))[:LONGEST_LOGGED_PATH]
    address = scope["client"][0] if scope.get("client") else "-"
    source = scope.get("state", {}).get("source", "-")
    request = f"{scope.get('method', 'WEBSOCKET')} {repr(path)[2:-1]}"
    return f"{strftime('%Y-%m-%d %H:%M:%S')} {address} {request} {status} {source} {seconds * 1000:.1f} ms"
