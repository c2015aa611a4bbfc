"""Helpers that start real servers on loopback, and HTTP and WebSocket clients for them."""

import http.client
import json
import re
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
from websockets.sync.client import connect

from pipeline import Rules, solve
from tests.commands import HANG_SECONDS, start_process

INTERPRETED = {"NUMBA_DISABLE_JIT": "1"}
"""A server starts sooner without the kernels, and small hands do not need them."""


class Reply(NamedTuple):
    status: int
    body: object
    headers: http.client.HTTPMessage

    @property
    def error_code(self):
        assert set(self.body) == {"code", "field", "message"}
        return self.status, self.body["code"], self.body["field"]


class RunningServer(NamedTuple):
    port: int
    process: psutil.Popen
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def ask(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=HANG_SECONDS)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            content = response.read().decode()
        finally:
            connection.close()
        is_json = response.headers["content-type"] == "application/json" and method != "HEAD"
        return Reply(response.status, json.loads(content) if is_json else content, response.headers)

    def get(self, path, **query):
        return self.ask("GET", f"{path}?{urlencode(query)}")

    def post(self, path, **body):
        return self.ask("POST", path, json.dumps(body), {"Content-Type": "application/json"})

    def solvers(self):
        """Return the solver processes, which are the workers that have lowered their priority."""
        return [child for child in self.process.children() if child.nice() > self.process.nice()]


@contextmanager
def serving(folder, *flags, env=None):
    log = folder / "server.log"
    args = ("serve", "--port", 0, "--workers", 1, *flags)
    with log.open("w") as log_file, start_process(*args, stderr=log_file, env=env) as process:
        announced = re.fullmatch(r"Serving on http://127\.0\.0\.1:(\d+)/\n", process.stdout.readline())
        assert announced, log.read_text()
        yield RunningServer(int(announced[1]), process, log)


class Client:
    """A WebSocket connection to a room. `received` holds every message read so far."""

    def __init__(self, connection):
        self.connection, self.received = connection, []

    @classmethod
    @contextmanager
    def opened(cls, server, code=None, **options):
        address = f"ws://127.0.0.1:{server.port}/rooms" + (f"/{code}" if code else "")
        with connect(address, proxy=None, max_queue=None, open_timeout=HANG_SECONDS, **options) as connection:
            yield cls(connection)

    def send(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))
        return self

    def until(self, kind, where=lambda _: True, **fields):
        """Return the next message of this type that matches `fields` and `where`. Fail on any other error."""
        while True:
            self.received.append(message := json.loads(self.connection.recv(HANG_SECONDS)))
            if message["type"] == kind and fields.items() <= message.items() and where(message):
                return message
            assert message["type"] != "error", message

    def error(self):
        message = self.until("error")
        return message["code"], message["field"]

    @property
    def welcome(self):
        return self.received[0]

    def win(self, state):
        solution = solve(state["cards"], state["target"], Rules(**state["rules"])).solution
        assert self.send("answer", round=state["round"], text=str(solution)).until("verdict")["ok"]


def scores(state):
    return {player["name"]: player["score"] for player in state["players"]}
