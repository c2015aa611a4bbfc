"""A network between a browser and a server, both on loopback, that can be slow or go silently dead."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from time import monotonic


class Relay:
    def __init__(self, server_port):
        self.server_port, self.delay, self._last_death = server_port, 0, 0

    def kill_connections(self):
        """Those that are open stay open, but carry nothing more. New ones work."""
        self._last_death = monotonic()

    async def serve(self, reader, writer):
        their_reader, their_writer = await asyncio.open_connection("127.0.0.1", self.server_port)
        with suppress(asyncio.CancelledError):  # the relay is stopping
            await asyncio.gather(self._carry(reader, their_writer), self._carry(their_reader, writer))

    async def _carry(self, reader, writer):
        opened = monotonic()
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                await asyncio.sleep(self.delay)
                if opened > self._last_death:
                    writer.write(data)
        if opened > self._last_death:
            writer.close()


@contextmanager
def relaying(server):
    """The relay has a thread of its own, as Playwright's event loop has this one."""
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
