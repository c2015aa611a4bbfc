"""Time limits, a full queue, workers that die, and how the server starts and stops."""

import asyncio
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from functools import partial

import psutil
import pytest

from pipeline import check, solve
from pipeline.cli import serve
from pipeline.clock import check_time
from pipeline.engine.runtime.backend import jit_enabled
from pipeline.game.puzzle import Puzzle
from pipeline.server import tasks
from pipeline.server import workers as worker_pool
from pipeline.server.app import server_urls
from pipeline.server.errors import RequestError
from pipeline.solver import Result
from tests.commands import HANG_SECONDS, command, wait_until
from tests.server.serving import INTERPRETED, serving

pytestmark = pytest.mark.slow


def wait_for_compiled_solver(server):
    """Wait until the server's only solver has loaded the kernels, if the JIT is on, and return it."""

    def is_compiled(solver):
        return not jit_enabled() or any("llvmlite" in mapped.path for mapped in solver.memory_maps())

    def only_solver():
        with suppress(psutil.NoSuchProcess):
            solvers = server.solvers()
            return len(solvers) == 1 and is_compiled(solvers[0]) and solvers[0]

    return wait_until(only_solver)


def test_a_large_hand_is_solved_and_counted(server):
    wait_for_compiled_solver(server)
    result = server.get("/api/solve", cards="1 1 2 2 3 3").body
    assert check(result["solution"], "1 1 2 2 3 3").ok
    assert result["n_distinct"] == solve("1 1 2 2 3 3").n_distinct


def test_a_stuck_solver_delays_nothing_else_and_is_replaced_when_it_dies(server, make_room):
    solver = wait_for_compiled_solver(server)
    solver.suspend()  # to the server, this looks like a very hard hand
    try:
        with ThreadPoolExecutor(4) as threads:
            requests = [threads.submit(server.get, "/api/solve", cards="3 8") for _ in range(4)]
            rejected = next(as_completed(requests)).result()
            assert (*rejected.error_code, rejected.headers["retry-after"]) == (503, "busy", None, "2")

            assert server.get("/api/solve", cards="1 2 3 4").body["source"] == "library"
            assert server.get("/api/deal").status == 200
            ann, bo = make_room(server, rounds=1)
            bo.win(ann.send("start").until("state", phase="round"))
            solver.kill()
    finally:
        if solver.is_running():
            solver.kill()
    assert {each.result().status for each in requests} <= {200, 503}
    assert wait_until(lambda: server.get("/api/solve", cards="3 8").body.get("solution")) == "3*8"
    assert server.solvers() != [solver]


def test_a_count_that_times_out_still_returns_the_solution(monkeypatch):
    def count_forever(_):
        while True:
            check_time()

    monkeypatch.setattr(Result, "solution", "4*6")
    monkeypatch.setattr(Result, "n_distinct", property(count_forever))
    result = tasks.solve_task(Puzzle.read("4 6"), seconds=0.01)
    assert result == {"solvable": True, "solution": "4*6", "n_distinct": None}


def test_a_pool_survives_tasks_that_hang_crash_or_fail(monkeypatch):
    monkeypatch.setattr(worker_pool, "GRACE_SECONDS", 0)

    async def outcomes():
        pool = worker_pool.WorkerPool(
            1, max_queued=0, timeout=0.5, max_wait=HANG_SECONDS, initializer=os.getpid
        )
        (compiled := asyncio.Future()).set_result(None)
        supervisor = asyncio.create_task(pool.supervise(compiled))
        for task in (
            partial(time.sleep, HANG_SECONDS),
            partial(os._exit, 1),
            partial(int, "x"),
            partial(abs, -24),
        ):
            try:
                yield await pool.run(task)
            except RequestError as error:
                yield error.status, error.code
        supervisor.cancel()
        await asyncio.wait([supervisor])

    async def collect():
        return [each async for each in outcomes()]

    assert asyncio.run(collect()) == [(504, "time_limit"), (503, "busy"), (500, "failed"), 24]


def test_workers_are_interpreted_until_the_kernels_are_compiled(monkeypatch):
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    is_interpreted = partial(os.getenv, "NUMBA_DISABLE_JIT")

    async def compile_meanwhile():
        pool = worker_pool.WorkerPool(1, 0, HANG_SECONDS, HANG_SECONDS, initializer=os.getpid)
        supervisor = asyncio.create_task(pool.supervise(compiled := asyncio.Future()))
        assert await pool.run(is_interpreted) == "1"
        compiled.set_result(None)
        async with asyncio.timeout(HANG_SECONDS):
            assert await pool.run(is_interpreted) == "0"
        supervisor.cancel()
        await asyncio.wait([supervisor])

    asyncio.run(compile_meanwhile())


def stops_cleanly(served, stop):
    workers = served.process.children(recursive=True)
    stop()
    assert served.process.wait(HANG_SECONDS) == 130
    wait_until(lambda: not any(map(is_alive, workers)))
    return len(workers) >= 2 and "Traceback" not in served.log.read_text()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_contest_mode_disables_solving_and_ctrl_c_leaves_no_process(tmp_path, classic, export, make_room):
    with serving(tmp_path, export(classic, "n4.sqlite"), "--contest", env=INTERPRETED) as served:
        turned_off = (403, "turned_off", None)
        assert served.get("/api/solve", cards="3 3 8 8").error_code == turned_off
        assert served.post("/api/hint", cards="3 3 8 8").error_code == turned_off
        assert served.post("/api/check", cards="3 3 8 8", answer="no solution").error_code == turned_off
        assert served.post("/api/check", cards="4 6", answer="4*6").body["ok"]
        assert set(served.get("/api/deal", level="easy").body) == {"nums", "target"}
        ann, bo = make_room(served)
        bo.win(ann.send("start").until("state", phase="round"))
        assert stops_cleanly(served, lambda: os.killpg(served.process.pid, signal.SIGINT))


def test_a_hard_hand_runs_out_of_time_and_sigterm_leaves_no_process(tmp_path):
    with serving(tmp_path, "--timeout", 0.2, env=INTERPRETED) as served:
        hard = {"cards": "2 3 5 7 11 13 17 19 23 29 31 37", "target": "999983/999979"}
        assert served.get("/api/solve", **hard).error_code == (504, "time_limit", None)
        solution = wait_until(lambda: served.get("/api/solve", cards="4 6").body.get("solution"))
        assert check(solution, [4, 6]).ok
        assert stops_cleanly(served, served.process.terminate)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--port", 70_000], "--port is 70000"),
        (["--workers", 0], "--workers is 0"),
        (["--timeout", "soon"], "--timeout is 'soon'"),
        (["--room-prefix", "a/"], "--room-prefix is 'A/'"),
        (["--allow-origin", "example.org"], "is not an origin"),
        (["nowhere"], "nowhere does not exist"),
    ],
)
def test_bad_flags_are_refused(flags, message):
    status, _, error = command("serve", *flags)
    assert (status, message in error) == (2, True)


def test_a_port_in_use_and_rules_that_differ_from_the_librarys_are_refused(classic):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy, conflict = (
            command("serve", "--port", port),
            command("serve", classic, "--powers", "--port", port),
        )
    assert (busy.status, "choose another --port" in busy.err) == (2, True)
    assert (conflict.status, "leave the rules out" in conflict.err) == (2, True)


def test_without_the_extra_the_command_says_what_to_install(monkeypatch):
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    status, _, error = command("serve")
    assert (status, "census24[server]" in error) == (2, True)


def test_listening_on_all_interfaces_reports_an_external_url():
    local_url, external_urls = server_urls("0.0.0.0", 8024)
    assert local_url == "http://localhost:8024/"
    assert external_urls and not any("0.0.0.0" in url or "//127." in url for url in external_urls)


def test_counting_stops_when_another_request_is_waiting(tmp_path):
    """The interpreted count would take many minutes, while the requests time out after two."""
    with serving(tmp_path, "--timeout", 3600, env=INTERPRETED) as server, ThreadPoolExecutor(1) as thread:
        large = thread.submit(server.get, "/api/solve", cards="1 2 3 4 5 6 7 8 9")
        while not large.done():
            assert server.get("/api/solve", cards="3 3 8 8").body["solution"] == "8/(3-8/3)"
        assert (large.result().body["solvable"], large.result().body["n_distinct"]) == (True, None)


def test_incomplete_requests_time_out_but_a_websocket_stays_open(server, make_room):
    [ann] = make_room(server, ["Ann"])
    complete = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
    payloads = [
        b"",
        b"GET /hea",
        complete + b"GET",
        b"POST /api/check HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{",
    ]
    with ExitStack() as stack:
        connections = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), HANG_SECONDS))
            for _ in payloads
        ]
        for connection, payload in zip(connections, payloads, strict=True):
            connection.sendall(payload)
        assert [b"200 OK" in connection.makefile("rb").read() for connection in connections] == [
            False,
            False,
            True,
            False,
        ]
    assert ann.send("ping").until("pong")
