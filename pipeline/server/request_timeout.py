"""Closes connections that send nothing or only part of a request, which uvicorn would keep open forever."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from pipeline.server import limits


class RequestTimeoutProtocol(H11Protocol):
    """An HTTP protocol with a request timeout. It extends h11, since httptools does not limit header size."""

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
