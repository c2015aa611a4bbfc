"""Loads a server that it starts on loopback, with look-ups and then with games: python -m benchmarks.server

The clients run in this one process, and share the machine's cores with the server.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from itertools import combinations_with_replacement, cycle
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measuring import ROOT, census24
from pipeline.library.lookup import Library

CONNECTIONS = 16
REPEATS = 5
"""The two routes are measured alternately, so that a change in machine load affects both."""

PLAYERS = 4
ROUNDS = 5
GAMES_TIMEOUT_SECONDS = 120

BASELINE_PATHS = ["/healthz"]
LOOKUP_PATHS = [
    f"/api/solve?cards={','.join(map(str, hand))}&target=24"
    for hand in combinations_with_replacement(range(1, 14), 4)
]


@contextmanager
def running_server(library: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "pipeline", "serve", str(library), "--port", "0"]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            assert server.stdout
            yield int(server.stdout.readline().rpartition(":")[2].strip("/\n"))
        finally:
            server.terminate()


async def request_rate(port: int, paths: Sequence[str], seconds: float) -> float:
    """Return requests per second. It uses raw sockets, as an HTTP library would be slower than the server."""
    next_paths, start = cycle(paths), time.perf_counter()

    async def send_requests() -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        answered = 0
        while time.perf_counter() - start < seconds:
            writer.write(f"GET {next(next_paths)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            if not head.startswith(b"HTTP/1.1 200") or b'"solver"' in body:
                raise RuntimeError(f"a request was not answered as it should be: {body!r}")
            answered += 1
        writer.close()
        return answered

    counts = await asyncio.gather(*(send_requests() for _ in range(CONNECTIONS)))
    return sum(counts) / (time.perf_counter() - start)


async def compare_rates(name: str, port: int, seconds: float) -> None:
    baseline_rates, lookup_rates = [], []
    for _ in range(REPEATS):
        baseline_rates.append(await request_rate(port, BASELINE_PATHS, seconds / REPEATS))
        lookup_rates.append(await request_rate(port, LOOKUP_PATHS, seconds / REPEATS))
    baseline, rate = statistics.mean(baseline_rates), statistics.mean(lookup_rates)
    print(f"{name}: {rate:,.0f} look-ups a second, {rate / baseline:.0%} of /healthz's {baseline:,.0f}")


class GameDriver:
    """Plays rooms to their end. In each round, one player sends the right answer and another a wrong one."""

    def __init__(self, port: int, library: Library) -> None:
        self._address, self._library = f"ws://127.0.0.1:{port}/rooms", library
        self.states = self.lost = 0
        self.verdict_seconds: list[float] = []

    async def play_room(self) -> None:
        async with AsyncExitStack() as connections:
            players, address = [], self._address
            for seat in range(PLAYERS):
                players.append(player := await connections.enter_async_context(connect(address, proxy=None)))
                greeting = {"type": "join"} if seat else {"type": "create", "rounds": ROUNDS}
                await player.send(json.dumps(greeting | {"name": f"Player {seat}"}))
                address = f"{self._address}/{json.loads(await player.recv())['code']}"
            await players[0].send('{"type": "start"}')
            final_states = await asyncio.gather(
                *(self._play(player, seat) for seat, player in enumerate(players))
            )
        if any(state != final_states[0] for state in final_states):
            raise RuntimeError("the players of a room saw different endings")
        if sum(player["score"] for player in final_states[0]["players"]) != ROUNDS:
            raise RuntimeError("a right answer was lost")

    async def _play(self, player: ClientConnection, seat: int) -> dict[str, Any]:
        """Play as one player and return the final state. A gap in `seq` counts as lost states."""
        last_seq, sent_at = None, 0.0
        while True:
            message: dict[str, Any] = json.loads(await player.recv())
            if message["type"] == "verdict":
                self.verdict_seconds.append(time.perf_counter() - sent_at)
            elif message["type"] == "state":
                self.states += 1
                self.lost += 0 if last_seq is None else message["seq"] - last_seq - 1
                last_seq = message["seq"]
                if message["phase"] == "over":
                    return message
                if reply := self._reply_to(message, seat):
                    sent_at = time.perf_counter()
                    await player.send(json.dumps(reply))
            elif message["code"] != "wrong_phase":  # a wrong answer may come after the right one
                raise RuntimeError(message["message"])

    def _reply_to(self, state: dict[str, Any], seat: int) -> dict[str, Any] | None:
        turn = (state["round"] - seat) % PLAYERS
        if state["phase"] == "round" and turn < 2:
            entry = self._library.lookup(state["cards"])
            return {
                "type": "answer",
                "round": state["round"],
                "text": entry.solution if entry and turn else "1+1",
            }
        return {"type": "next"} if state["phase"] == "result" and seat == 0 else None


async def play_games(port: int, library: Library, n_rooms: int) -> None:
    games, start = GameDriver(port, library), time.perf_counter()
    await asyncio.wait_for(
        asyncio.gather(*(games.play_room() for _ in range(n_rooms))), GAMES_TIMEOUT_SECONDS
    )
    print(
        f"{n_rooms} rooms of {PLAYERS} finished {ROUNDS} rounds each in {time.perf_counter() - start:.1f} s"
    )
    print(f"{games.states:,} states arrived, and {games.lost} were lost")
    median, slowest = statistics.median(games.verdict_seconds), max(games.verdict_seconds)
    print(f"a verdict took {median * 1000:.0f} ms at the median, and {slowest * 1000:.0f} ms at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="of load on each route (default: 5)")
    parser.add_argument("--rooms", type=int, default=100, help="that play at once (default: 100)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run, export = Path(folder, "n4"), Path(folder, "n4.sqlite")
        census24("run", ROOT / "configs/n4.yaml", "--output", run, "--reports", Path(folder, "reports"))
        census24("export", run, "--to", export)
        with running_server(run) as port:
            asyncio.run(compare_rates("A run", port, args.seconds))
        with running_server(export) as port, Library.open(export) as library:
            asyncio.run(compare_rates("An SQLite export", port, args.seconds))
            asyncio.run(play_games(port, library, args.rooms))


if __name__ == "__main__":
    main()
