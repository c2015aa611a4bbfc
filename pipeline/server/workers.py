"""An asyncio pool of worker processes with a bounded queue. A worker that dies or hangs is replaced."""

import asyncio
import logging
import operator
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import ceil
from typing import Any, TypeVar

from pipeline.batch.workers import TaskResult, Worker, WorkerDiedError
from pipeline.errors import TimeLimitError, in_one_line
from pipeline.server.errors import RequestError, to_request_error

log = logging.getLogger(__name__)

Value = TypeVar("Value")

GRACE_SECONDS = 10
"""Tasks enforce their own time limit. A worker that overruns it by this much is assumed hung, and killed."""

RESTART_SECONDS = 1
"""The delay before retrying when a worker fails to start."""

Task = Callable[[], Any]
"""A function to call in a worker. It is pickled, so it is usually a `partial` of a function in `tasks`."""


class WorkerProcess:
    """A process that runs one task at a time. The future `exited` completes when the process has exited."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._worker = Worker(operator.call)
        self._pending_result: asyncio.Future[TaskResult] | None = None
        self.exited: asyncio.Future[None] = self._loop.create_future()
        threading.Thread(target=self._read_results, daemon=True).start()

    def submit(self, task: Task) -> asyncio.Future[TaskResult]:
        self._pending_result = self._loop.create_future()
        self._worker.submit(task)
        return self._pending_result

    def signal_backlog(self) -> None:
        self._worker.signal_backlog()

    def kill(self) -> None:
        self._worker.process.kill()

    def _read_results(self) -> None:
        """Pass task results to the event loop. This runs in a thread, as not every loop can poll a pipe."""
        with suppress(RuntimeError):  # the event loop has closed
            while not isinstance((result := self._worker.result()).error, WorkerDiedError):
                self._loop.call_soon_threadsafe(self._on_result, result)
            self._loop.call_soon_threadsafe(self._on_exit, result)

    def _on_result(self, result: TaskResult) -> None:
        if self._pending_result and not self._pending_result.done():
            self._pending_result.set_result(result)

    def _on_exit(self, result: TaskResult) -> None:
        self._worker.stop()
        self._on_result(result)
        self.exited.set_result(None)


def _run_interpreted(task: Task) -> object:
    """Run a task with the JIT disabled, which is slow but never waits for a kernel to compile."""
    previous, os.environ["NUMBA_DISABLE_JIT"] = os.environ.get("NUMBA_DISABLE_JIT", "0"), "1"
    try:
        return task()
    finally:
        os.environ["NUMBA_DISABLE_JIT"] = previous


def _worker_died(result: TaskResult) -> bool:
    return isinstance(result.error, WorkerDiedError)


class WorkerPool:
    """A fixed number of workers that share a queue.

    Attributes:
        ready: Set when the first worker can accept a task.
    """

    def __init__(
        self, size: int, max_queued: int, timeout: float, max_wait: float, initializer: Task
    ) -> None:
        """
        Args:
            size: The number of workers.
            max_queued: The number of tasks that may wait for a worker.
            timeout: The time limit, in seconds, that the tasks enforce on themselves.
            max_wait: The seconds after which a task that is still queued is rejected.
            initializer: The function that each worker runs before its first task.
        """
        self._size, self._max_queued, self._timeout = size, max_queued, timeout
        self._max_wait, self._initializer = max_wait, initializer
        self._idle: asyncio.Queue[WorkerProcess] = asyncio.Queue()
        self._not_signalled: set[WorkerProcess] = set()  # busy workers not yet told of a backlog
        self._n_tasks = 0  # running or queued
        self.ready = asyncio.Event()

    async def supervise(self, compiled: asyncio.Future[None]) -> None:
        """Keep the workers running until cancelled. They run tasks interpreted until `compiled` is done."""
        self._compiled = compiled
        async with asyncio.TaskGroup() as group:
            for _ in range(self._size):
                group.create_task(self._supervise_one())

    async def _supervise_one(self) -> None:
        while True:
            try:
                await self._run_worker(WorkerProcess())
                log.warning("A worker has stopped, and another is taking its place.")
            except Exception as error:
                log.warning("A worker could not be started: %s.", in_one_line(error))
                await asyncio.sleep(RESTART_SECONDS)

    async def _run_worker(self, worker: WorkerProcess) -> None:
        """Initialize a worker, add it to the pool, and wait until it exits."""
        try:
            if error := (await self._submit(worker, self._initializer)).error:
                raise error
            self._idle.put_nowait(worker)
            self.ready.set()
            await asyncio.wait([worker.exited])
        finally:
            worker.kill()
            await asyncio.wait([worker.exited])

    def _submit(self, worker: WorkerProcess, task: Task) -> asyncio.Future[TaskResult]:
        return worker.submit(task if self._compiled.done() else partial(_run_interpreted, task))

    async def run(self, task: Callable[[], Value]) -> Value:
        """Run a task and return its value. Raise `RequestError` if it fails or the queue is full."""
        if self._n_tasks >= self._size + self._max_queued:
            raise self._busy_error("the server is busy")
        self._n_tasks += 1
        try:
            result = await self._run_once(task)
            if _worker_died(result):  # retry once, as the task may not have caused it
                result = await self._run_once(task)
        finally:
            self._n_tasks -= 1
        if _worker_died(result):
            raise self._busy_error("the worker stopped")
        if result.error:
            if (error := to_request_error(result.error)).code == "failed":
                log.error("A task failed: %s.", in_one_line(result.error))
            raise error
        value: Value = result.value
        return value

    async def _run_once(self, task: Task) -> TaskResult:
        self._signal_if_backlogged()
        worker = await self._acquire_worker()
        future = self._submit(worker, task)
        self._not_signalled.add(worker)
        self._signal_if_backlogged()
        watchdog = asyncio.get_running_loop().call_later(self._timeout + GRACE_SECONDS, worker.kill)

        def release_worker(_: object) -> None:
            watchdog.cancel()
            self._not_signalled.discard(worker)
            self._idle.put_nowait(worker)

        # The worker stays busy until the task ends, even if the caller has been cancelled.
        future.add_done_callback(release_worker)
        result = await asyncio.shield(future)
        if _worker_died(result) and asyncio.get_running_loop().time() >= watchdog.when():
            raise to_request_error(TimeLimitError())
        return result

    def _signal_if_backlogged(self) -> None:
        """If any task is waiting, signal the busy workers to skip optional work."""
        while self._n_tasks > self._size and self._not_signalled:
            self._not_signalled.pop().signal_backlog()

    async def _acquire_worker(self) -> WorkerProcess:
        try:
            async with asyncio.timeout(self._max_wait):
                while (worker := await self._idle.get()).exited.done():
                    pass
                return worker
        except TimeoutError:
            raise self._busy_error("the server is busy") from None

    def _busy_error(self, reason: str) -> RequestError:
        wait = ceil(self._timeout)
        return RequestError(f"{reason}: try again in {wait} s", "busy", status=503, retry_after=wait)
