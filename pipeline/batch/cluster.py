"""Runs tasks on a Dask cluster, and says why if they get nowhere. Its workers need no shared file system."""

import logging
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from typing import TYPE_CHECKING, Any

from pipeline.batch.resources import cpu_count
from pipeline.batch.tasks import Task, WorkerContext, free_tables
from pipeline.batch.workers import Outcome, cause_of
from pipeline.errors import InputError, WorkError, quoted, setting, show_traceback_if_wanted
from pipeline.layers import source_digest
from pipeline.solver import Plan

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10

log = logging.getLogger(__name__)


LOOK_SECONDS = 0.5
"""The least time between two looks at the workers."""

REMINDER_SECONDS = 30

IDLE_SECONDS = 300
"""How long a run may wait for missing or paused workers, with no task finished, before it gives up."""

MORE_MEMORY = "start `dask worker` with a higher `memory-limit`, or with fewer workers on each machine"


def worker_digest() -> str:
    """Workers on other machines must run exactly this code."""
    return source_digest("batch")


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    """A client of a cluster whose workers all run this code."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f'{setting("scheduler")} needs the extra "dask": install census24[dask], '
            'with pip install ".[dask]" in a clone',
            "missing",
            "scheduler",
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"scheduler is {quoted(address)}: cannot connect ({error}). "
            "Start `dask scheduler`, and give its address as tcp://HOST:PORT",
            field="scheduler",
        ) from None
    try:
        # A lambda is sent with its code, so it runs even on a worker that lacks this package.
        module = "pipeline.layers"
        digests = client.run(
            lambda: __import__(module, fromlist=["_"]).source_digest("batch"), on_error="return"
        )
        for worker, digest in digests.items():
            if digest != worker_digest():
                raise InputError(
                    f"the worker {worker} {_mismatch(digest, worker_digest())}", "conflict", "scheduler"
                )
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


class Cluster:
    """Only a few tasks for each thread are out at a time, so products never pile up on the workers."""

    def __init__(self, client: "Client", plan: Plan) -> None:
        self._client, self._plan, self._token = client, plan, uuid.uuid4().hex
        self._running: dict[Any, Task[Any]] = {}

    def do(self, waiting: deque[Task[Any]]) -> Iterator[list[tuple[Task[Any], Outcome]]]:
        """As `Pool.do`."""
        client, running = self._client, self._running
        watch, news = ClusterWatch(client), threading.Event()
        while waiting or running:
            threads = watch.threads()
            while waiting and len(running) < 2 * threads:
                future = client.submit(_do, self._plan, waiting[0], worker_digest(), self._token, pure=False)
                future.add_done_callback(lambda _: news.set())
                running[future] = waiting.popleft()
            news.wait(timeout=1)
            news.clear()
            ended = [
                (running.pop(future), _outcome_of(future, watch)) for future in list(running) if future.done()
            ]
            if any(not outcome.error for _, outcome in ended):
                watch.note_progress()
            yield ended

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            self._client.cancel(list(self._running))
            self._client.run(_clean_up, self._token, on_error="ignore", callback_timeout=1)


class ClusterWatch:
    def __init__(self, client: "Client") -> None:
        self._client, self._threads = client, 0
        self._next_look = self._next_reminder = self._last_well = time.monotonic()

    def threads(self) -> int:
        """How many threads can take a task. It warns of a hindrance, and raises if that lasts too long."""
        if time.monotonic() >= self._next_look:
            workers = self.workers()
            paused = {address: each for address, each in workers.items() if each.get("status") == "paused"}
            self._threads = sum(workers[address]["nthreads"] for address in workers.keys() - paused.keys())
            self._next_look = time.monotonic() + LOOK_SECONDS
            if paused:
                self._hindered(_why_paused(paused))
            elif not workers:
                self._hindered("the cluster has no workers: start some with `dask worker`")
            else:
                self.note_progress()
        return self._threads

    def note_progress(self) -> None:
        self._last_well = time.monotonic()

    def workers(self) -> dict[str, Any]:
        """What the scheduler knows of each worker, by address. It raises if the scheduler is gone."""
        try:
            # `scheduler_info` would hide a lost scheduler, and some versions list only five workers in it.
            client: Any = self._client
            return dict(client.sync(client.scheduler.identity, callback_timeout=CONNECT_SECONDS)["workers"])
        except Exception as error:
            raise WorkError(f"the scheduler no longer answers ({cause_of(error)})") from error

    def _hindered(self, hindrance: str) -> None:
        now = time.monotonic()
        if now >= self._next_reminder:
            log.warning("The run is held up, because %s.", hindrance)
            self._next_reminder = now + REMINDER_SECONDS
        if now - self._last_well > IDLE_SECONDS:
            raise WorkError(f"nothing was finished for {IDLE_SECONDS} s, because {hindrance}")


def _why_paused(paused: dict[str, Any]) -> str:
    """Dask gives no new task to a worker that uses most of its memory limit."""
    address, worker = min(paused.items())
    others = f" and {len(paused) - 1} more" * (len(paused) > 1)
    limit = (worker["memory_limit"] or 0) / 2**20
    return (
        f"Dask has paused the worker {address}{others} for nearing its memory limit of {limit:,.0f} MiB: "
        f"{MORE_MEMORY}"
    )


def _outcome_of(future: Any, watch: ClusterWatch) -> Outcome:
    from distributed import KilledWorker

    try:
        return Outcome(future.result(timeout=CONNECT_SECONDS * 6))
    except Exception as error:
        watch.workers()  # if the scheduler is gone, the task is not to blame
        show_traceback_if_wanted(error)
        killed = (
            f"its workers died, perhaps because Dask ends one that reaches its memory limit: {MORE_MEMORY}"
        )
        return Outcome(error=WorkError(killed) if isinstance(error, KilledWorker) else error)


def _mismatch(theirs: object, ours: str) -> str:
    return f"has another engine version ({theirs}, not {ours}): install the same census24 on every machine"


def _tables_folder(token: str) -> Path:
    return Path(tempfile.gettempdir(), f"census24-{token}")


def _do(plan: Plan, task: Task[Any], digest: str, token: str) -> Any:
    if digest != worker_digest():  # it may have joined after the start
        raise WorkError(f"a worker {_mismatch(worker_digest(), digest)}")
    return task.run(WorkerContext(plan, _tables_folder(token), cpu_count()))


def _clean_up(token: str) -> None:
    free_tables()
    rmtree(_tables_folder(token), ignore_errors=True)
