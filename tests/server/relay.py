"""A TCP proxy on loopback, between a browser and a server, that simulates a slow or dead network."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from time import monotonic


class Relay:
    def __init__(self, server_port):
        self.server_port, self.delay, self._killed_at = server_port, 0, 0

    def kill_connections(self):
        """Make the open connections silently drop all data, without closing them. New connections work."""
        self._killed_at = monotonic()

    async def serve(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.server_port)
        with suppress(asyncio.CancelledError):  # the relay is stopping
            await asyncio.gather(self._forward(reader, server_writer), self._forward(server_reader, writer))

    async def _forward(self, reader, writer):
        opened_at = monotonic()
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                await asyncio.sleep(self.delay)
                if opened_at > self._killed_at:
                    writer.write(data)
        if opened_at > self._killed_at:
            writer.close()


@contextmanager
def running_relay(server):
    """Run a relay in its own thread, since Playwright's event loop occupies this one."""
    relay, stopping = Relay(server.port), threading.Event()
    listener = socket.create_server(("127.0.0.1", 0))
    relay.url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    async def run():
        await asyncio.start_server(relay.serve, sock=listener)
        await asyncio.to_thread(stopping.wait)

    (thread := threading.Thread(target=lambda: asyncio.run(run()), daemon=True)).start()
    try:
        yield relay
    finally:
        stopping.set()
        thread.join()
        listener.close()
