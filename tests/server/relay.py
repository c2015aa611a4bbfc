"""A network between a browser and a server, both on loopback, that can be slow or go silently dead."""

import asyncio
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
    relay, loop = Relay(server.port), asyncio.new_event_loop()
    listener = loop.run_until_complete(asyncio.start_server(relay.serve, "127.0.0.1", 0))
    relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    try:
        yield relay
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        listener.close()
        for task in (tasks := asyncio.all_tasks(loop)):
            task.cancel()
        if tasks:
            loop.run_until_complete(asyncio.wait(tasks))
        loop.close()
