"""Runs tasks on this machine: in worker processes, or in this one if there is one worker."""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, Protocol, TypeVar

from pipeline.batch.spawning import spawn
from pipeline.batch.worker import Order, Task, free_tables
from pipeline.errors import InputError, WorkError
from pipeline.tracebacks import in_one_line, show_traceback_if_wanted

log = logging.getLogger(__name__)

ATTEMPTS = 3

Product = TypeVar("Product")


class Executor(Protocol):
    """Workers that do the tasks of one job. They last from one list of tasks to the next."""

    def do(self, tasks: Sequence[Task[Product]]) -> Iterator[list[Product]]:
        """Each time that it is asked, the products of the tasks that were finished since the last time."""

    def close(self) -> None:
        """Stop the work, and free what it held."""


class Failures:
    """Decides whether a task gets another attempt."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, task: Task[Any], cause: str) -> None:
        self._counts[task.name] += 1
        if self._counts[task.name] == ATTEMPTS:
            raise WorkError(f"{task.name} failed {ATTEMPTS} times: {cause}")
        log.warning("%s will be retried: %s.", task.name, cause)


def cause_of(error: BaseException) -> str:
    return str(error) if isinstance(error, WorkError) else in_one_line(error)


class ThisProcess:
    def __init__(self, order: Order) -> None:
        self._order = order

    def do(self, tasks: Sequence[Task[Product]]) -> Iterator[list[Product]]:
        waiting, failures = deque(tasks), Failures()
        while waiting:
            try:
                product = waiting[0].do(self._order)
            except InputError:  # another attempt would end in the same way
                raise
            except Exception as error:
                show_traceback_if_wanted(error)
                failures.add(waiting[0], cause_of(error))
            else:
                waiting.popleft()
                yield [product]

    def close(self) -> None:
        free_tables()


class Processes:
    """Each worker has a pipe and one task at a time, so it is clear which task was lost when one dies."""

    def __init__(self, order: Order, workers: int) -> None:
        self._pool = [_Worker(order) for _ in range(workers)]

    def do(self, tasks: Sequence[Task[Product]]) -> Iterator[list[Product]]:
        waiting, failures = deque(tasks), Failures()
        products: list[Product] = []
        while True:
            idle = [worker for worker in self._pool if not worker.task][: len(waiting)]
            for worker in idle:  # all start at once, since handing over a large task waits for its reader
                worker.start()
            for worker in idle:
                worker.give(waiting.popleft())
            if products:
                yield products
            busy = {worker.pipe: worker for worker in self._pool if worker.task}
            if not busy:
                return
            ready, products = wait(busy), []
            for task, outcome in [worker.collect() for pipe, worker in busy.items() if pipe in ready]:
                if isinstance(outcome, _Failure):
                    failures.add(task, outcome.cause)
                    waiting.appendleft(task)
                else:
                    products.append(outcome)

    def close(self) -> None:
        for worker in self._pool:
            worker.stop()


class _Failure(NamedTuple):
    cause: str


class _Worker:
    """A process, which is started when it is first needed and again if it has died."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._process: BaseProcess | None = None
        self._has_order = False
        self.task: Task[Any] | None = None

    def start(self) -> None:
        if not self._process:
            self._process, self.pipe = spawn(_serve, log.getEffectiveLevel())
            self._has_order = False

    def give(self, task: Task[Any]) -> None:
        self.task = task
        with suppress(OSError):  # it has died, as `collect` will find
            if not self._has_order:
                self.pipe.send(self._order)
                self._has_order = True
            self.pipe.send(task)

    def collect(self) -> tuple[Task[Any], Any]:
        """The task that it was given, and the product or the reason that there is none."""
        assert self.task and self._process
        task, self.task = self.task, None
        try:
            return task, self.pipe.recv()
        except (EOFError, OSError):
            status = self.stop()
            hint = ", perhaps for lack of memory (try fewer workers)" if status == -9 else ""
            return task, _Failure(f"its worker died with status {status}{hint}")

    def stop(self) -> int | None:
        if not (process := self._process):
            return None
        process.kill()
        process.join()
        self.pipe.close()
        self._process = None
        return process.exitcode


def _serve(pipe: Connection, log_level: int) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(log_level)
    with suppress(EOFError, OSError):
        order = pipe.recv()
        while task := pipe.recv():
            try:
                outcome = task.do(order)
            except Exception as error:
                show_traceback_if_wanted(error)
                outcome = _Failure(cause_of(error))
            pipe.send(outcome)
