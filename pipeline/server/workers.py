"""Worker processes, as the event loop sees them, with a bounded queue. One that dies or hangs is replaced."""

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

from pipeline.batch.workers import Outcome, Worker, WorkerDiedError
from pipeline.errors import TimeLimitError, in_one_line
from pipeline.server.refusals import Refusal, refusal_for

log = logging.getLogger(__name__)

Value = TypeVar("Value")

GRACE_SECONDS = 10
"""A task stops itself at its time limit. If it is this much later, its worker is taken to hang."""

RESTART_SECONDS = 1
"""The wait before another try, when a worker fails as it starts."""

Task = Callable[[], Any]
"""A function to call in a worker. It is pickled, so it is usually a `partial` of one in `tasks`."""


class WorkerProcess:
    """It does one task at a time. The future `ended` is done once the process has gone."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._worker = Worker(operator.call)
        self._task_end: asyncio.Future[Outcome] | None = None
        self.ended: asyncio.Future[None] = self._loop.create_future()
        threading.Thread(target=self._listen, daemon=True).start()

    def begin(self, task: Task) -> asyncio.Future[Outcome]:
        self._task_end = self._loop.create_future()
        self._worker.give(task)
        return self._task_end

    def nudge(self) -> None:
        self._worker.nudge()

    def kill(self) -> None:
        self._worker.process.kill()

    def _listen(self) -> None:
        """This runs in a thread, since not every event loop can wait for a pipe."""
        with suppress(RuntimeError):  # the event loop has closed
            while not isinstance((end := self._worker.outcome()).error, WorkerDiedError):
                self._loop.call_soon_threadsafe(self._finish, end)
            self._loop.call_soon_threadsafe(self._bury, end)

    def _finish(self, end: Outcome) -> None:
        if self._task_end and not self._task_end.done():
            self._task_end.set_result(end)

    def _bury(self, end: Outcome) -> None:
        self._worker.stop()
        self._finish(end)
        self.ended.set_result(None)


def _interpreted(task: Task) -> object:
    """It is slow, but never has to wait for a kernel to be compiled."""
    before, os.environ["NUMBA_DISABLE_JIT"] = os.environ.get("NUMBA_DISABLE_JIT", "0"), "1"
    try:
        return task()
    finally:
        os.environ["NUMBA_DISABLE_JIT"] = before


def _has_died(end: Outcome) -> bool:
    return isinstance(end.error, WorkerDiedError)


class WorkerPool:
    """
    Attributes:
        ready: It is set when the first worker can take a task.
    """

    def __init__(self, size: int, queue: int, seconds: float, longest_wait: float, prepare: Task) -> None:
        """
        Args:
            size: The number of workers.
            queue: How many tasks may wait for a worker.
            seconds: The time limit that the tasks keep to.
            longest_wait: The seconds after which a task that still has no worker is refused.
            prepare: What each worker does before its first task.
        """
        self._size, self._queue, self._seconds = size, queue, seconds
        self._longest_wait, self._prepare = longest_wait, prepare
        self._idle: asyncio.Queue[WorkerProcess] = asyncio.Queue()
        self._unhurried: set[WorkerProcess] = set()  # busy workers that have not been nudged
        self._admitted = 0
        self.ready = asyncio.Event()

    async def keep_staffed(self, compiled: asyncio.Future[None]) -> None:
        """Keep the workers running until this is cancelled. They are interpreted until `compiled` is done."""
        self._compiled = compiled
        async with asyncio.TaskGroup() as places:
            for _ in range(self._size):
                places.create_task(self._keep_one())

    async def _keep_one(self) -> None:
        while True:
            try:
                await self._employ(WorkerProcess())
                log.warning("A worker has stopped, and another is taking its place.")
            except Exception as error:
                log.warning("A worker could not be started: %s.", in_one_line(error))
                await asyncio.sleep(RESTART_SECONDS)

    async def _employ(self, worker: WorkerProcess) -> None:
        """Prepare a worker, and let it take tasks until it ends."""
        try:
            if error := (await self._begin(worker, self._prepare)).error:
                raise error
            self._idle.put_nowait(worker)
            self.ready.set()
            await asyncio.wait([worker.ended])
        finally:
            worker.kill()
            await asyncio.wait([worker.ended])

    def _begin(self, worker: WorkerProcess, task: Task) -> asyncio.Future[Outcome]:
        return worker.begin(task if self._compiled.done() else partial(_interpreted, task))

    async def run(self, task: Callable[[], Value]) -> Value:
        """The value of a task. It raises a `Refusal` if the task fails or the queue is full."""
        if self._admitted >= self._size + self._queue:
            raise self._busy("the server is busy")
        self._admitted += 1
        try:
            end = await self._try(task)
            if _has_died(end):  # the task may not have been the cause
                end = await self._try(task)
        finally:
            self._admitted -= 1
        if _has_died(end):
            raise self._busy("the worker stopped")
        if end.error:
            if (refusal := refusal_for(end.error)).code == "failed":
                log.error("A task failed: %s.", in_one_line(end.error))
            raise refusal
        value: Value = end.value
        return value

    async def _try(self, task: Task) -> Outcome:
        self._hurry_if_crowded()
        worker = await self._idle_worker()
        ending = self._begin(worker, task)
        self._unhurried.add(worker)
        self._hurry_if_crowded()
        watchdog = asyncio.get_running_loop().call_later(self._seconds + GRACE_SECONDS, worker.kill)

        def free_the_worker(_: object) -> None:
            watchdog.cancel()
            self._unhurried.discard(worker)
            self._idle.put_nowait(worker)

        # The worker stays busy until the task ends, even if nobody waits for the result any longer.
        ending.add_done_callback(free_the_worker)
        end = await asyncio.shield(ending)
        if _has_died(end) and asyncio.get_running_loop().time() >= watchdog.when():
            raise refusal_for(TimeLimitError())
        return end

    def _hurry_if_crowded(self) -> None:
        """If tasks have to wait, then those under way are told to drop whatever is optional."""
        while self._admitted > self._size and self._unhurried:
            self._unhurried.pop().nudge()

    async def _idle_worker(self) -> WorkerProcess:
        try:
            async with asyncio.timeout(self._longest_wait):
                while (worker := await self._idle.get()).ended.done():
                    pass
                return worker
        except TimeoutError:
            raise self._busy("the server is busy") from None

    def _busy(self, reason: str) -> Refusal:
        wait = ceil(self._seconds)
        return Refusal(f"{reason}: try again in {wait} s", "busy", status=503, retry_after=wait)
