"""Drops connections that send nothing, or half a request. uvicorn would keep them for ever."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from pipeline.server import bounds


class TimedProtocol(H11Protocol):
    """It builds on h11, because uvicorn's other parser, httptools, puts no limit on the size of headers."""

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(bounds.REQUEST_SECONDS, self._drop_if_unheard)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(bounds.REQUEST_SECONDS, self._drop_if_unheard)
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._timer.cancel()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _drop_if_unheard(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()
