"""Runs tasks on a Dask cluster, and reports why if they stall. Its workers need no shared file system."""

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
from pipeline.batch.workers import TaskResult, describe_error
from pipeline.errors import InputError, WorkError, quoted, setting, show_traceback_if_wanted
from pipeline.layers import source_digest
from pipeline.solver import Plan

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10

log = logging.getLogger(__name__)

MIN_CAPACITY = 8  # the tasks that are kept ready before the cluster's size is known
POLL_SECONDS = 0.5  # the minimum time between two queries for the state of the workers
WARNING_SECONDS = 30  # the time between two warnings about a stall

IDLE_SECONDS = 300
"""How long a run may wait for missing or paused workers, with no task finished, before it gives up."""

MEMORY_ADVICE = "start `dask worker` with a higher `memory-limit`, or with fewer workers on each machine"


def worker_digest() -> str:
    """Workers on other machines must run exactly this code."""
    return source_digest("batch")


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    """Connect to a cluster, and check that all its workers run this version of the code."""
    try:
        from distributed import Client
    except ImportError:
        problem = f'{setting("scheduler")} needs the extra "dask"'
        fix = 'install census24[dask], with pip install ".[dask]" in a clone'
        raise InputError(f"{problem}: {fix}", "missing", "scheduler") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        problem = f"scheduler is {quoted(address)}: cannot connect ({error})"
        fix = "Start `dask scheduler`, and give its address as tcp://HOST:PORT"
        raise InputError(f"{problem}. {fix}", field="scheduler") from None
    try:
        # A lambda is sent with its code, so it runs even on a worker that lacks this package.
        module = "pipeline.layers"
        digests = client.run(
            lambda: __import__(module, fromlist=["_"]).source_digest("batch"), on_error="return"
        )
        for worker, digest in digests.items():
            if digest != worker_digest():
                message = f"the worker {worker} {_mismatch(digest, worker_digest())}"
                raise InputError(message, "conflict", "scheduler")
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


class Cluster:
    """Like `Pool`. Only two tasks per thread are submitted at a time, so that results cannot pile up."""

    def __init__(self, client: "Client", plan: Plan) -> None:
        self._client, self._plan, self._job_id = client, plan, uuid.uuid4().hex
        self._running: dict[Any, Task[Any]] = {}
        self.capacity = MIN_CAPACITY  # the tasks that it can take at once, which follows the cluster's size

    def run_tasks(self, waiting: deque[Task[Any]]) -> Iterator[list[tuple[Task[Any], TaskResult]]]:
        client, running = self._client, self._running
        monitor, any_done = ClusterMonitor(client), threading.Event()
        while waiting or running:
            threads = monitor.threads()
            self.capacity = max(2 * threads, MIN_CAPACITY)
            while waiting and len(running) < 2 * threads:
                arguments = self._plan, waiting[0], worker_digest(), self._job_id
                future = client.submit(_run_task, *arguments, pure=False)
                future.add_done_callback(lambda _: any_done.set())
                running[future] = waiting.popleft()
            any_done.wait(timeout=1)
            any_done.clear()
            done = [future for future in running if future.done()]
            finished = [(running.pop(future), _result_of(future, monitor)) for future in done]
            if any(not result.error for _, result in finished):
                monitor.record_progress()
            yield finished

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            self._client.cancel(list(self._running))
            self._client.run(_clean_up, self._job_id, on_error="ignore", callback_timeout=1)


class ClusterMonitor:
    def __init__(self, client: "Client") -> None:
        self._client, self._threads = client, 0
        self._next_poll = self._next_warning = self._last_progress = time.monotonic()

    def threads(self) -> int:
        """Return how many threads can take a task. Warn about a stall, and raise if it lasts too long."""
        if time.monotonic() >= self._next_poll:
            workers = self.workers()
            paused = {address: each for address, each in workers.items() if each.get("status") == "paused"}
            self._threads = sum(workers[address]["nthreads"] for address in workers.keys() - paused.keys())
            self._next_poll = time.monotonic() + POLL_SECONDS
            if paused:
                self._report_stall(_why_paused(paused))
            elif not workers:
                self._report_stall("the cluster has no workers: start some with `dask worker`")
            else:
                self.record_progress()
        return self._threads

    def record_progress(self) -> None:
        self._last_progress = time.monotonic()

    def workers(self) -> dict[str, Any]:
        """Return the scheduler's record of each worker, by address. Raise if the scheduler is gone."""
        try:
            # `scheduler_info` would hide a lost scheduler, and some versions list only five workers in it.
            client: Any = self._client
            return dict(client.sync(client.scheduler.identity, callback_timeout=CONNECT_SECONDS)["workers"])
        except Exception as error:
            raise WorkError(f"the scheduler no longer answers ({describe_error(error)})") from error

    def _report_stall(self, cause: str) -> None:
        now = time.monotonic()
        if now >= self._next_warning:
            log.warning("The run is stalled, because %s.", cause)
            self._next_warning = now + WARNING_SECONDS
        if now - self._last_progress > IDLE_SECONDS:
            raise WorkError(f"nothing was finished for {IDLE_SECONDS} s, because {cause}")


def _why_paused(paused: dict[str, Any]) -> str:
    """Dask gives no new task to a worker that uses most of its memory limit."""
    address, worker = min(paused.items())
    others = f" and {len(paused) - 1} more" if len(paused) > 1 else ""
    limit = (worker["memory_limit"] or 0) / 2**20
    cause = f"for nearing its memory limit of {limit:,.0f} MiB"
    return f"Dask has paused the worker {address}{others} {cause}: {MEMORY_ADVICE}"


def _result_of(future: Any, monitor: ClusterMonitor) -> TaskResult:
    from distributed import KilledWorker

    try:
        return TaskResult(future.result(timeout=CONNECT_SECONDS * 6))
    except Exception as error:
        monitor.workers()  # if the scheduler is gone, the task is not to blame
        show_traceback_if_wanted(error)
        cause = "perhaps because Dask ends one that reaches its memory limit"
        killed = f"its workers died, {cause}: {MEMORY_ADVICE}"
        return TaskResult(error=WorkError(killed) if isinstance(error, KilledWorker) else error)


def _mismatch(theirs: object, ours: str) -> str:
    return f"has another engine version ({theirs}, not {ours}): install the same census24 on every machine"


def _tables_folder(job_id: str) -> Path:
    return Path(tempfile.gettempdir(), f"census24-{job_id}")


def _run_task(plan: Plan, task: Task[Any], digest: str, job_id: str) -> Any:
    if digest != worker_digest():  # it may have joined after the start
        raise WorkError(f"a worker {_mismatch(worker_digest(), digest)}")
    return task.run(WorkerContext(plan, _tables_folder(job_id), cpu_count()))


def _clean_up(job_id: str) -> None:
    free_tables()
    rmtree(_tables_folder(job_id), ignore_errors=True)
