"""The worker processes that jobs, audits, deals and the server use. This module does not import the engine.

A worker calls one function on each task that it is sent. It has a pipe of its own and one task at a time, so
it is clear which task was lost if it dies. It ignores Ctrl-C, and exits when its parent does.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from pipeline.errors import WorkError, in_one_line, show_traceback_if_wanted
from pipeline.startup import pandas_hidden, use_one_blas_thread

Task = TypeVar("Task")
Value = TypeVar("Value")

MAX_PIPES_PER_WAIT = 60
"""Before Python 3.13, Windows cannot wait for many more pipes than this at once."""

_own_pipe: list[Connection] = []  # in a worker, its end of the pipe


class WorkerDiedError(WorkError):
    """A worker's process exited during a task."""


class TaskResult(NamedTuple):
    """The value that a task returned, or the error that it raised."""

    value: Any = None
    error: Exception | None = None


def _run_catching(function: Callable[[Task], object], task: Task) -> TaskResult:
    try:
        return TaskResult(function(task))
    except Exception as error:
        show_traceback_if_wanted(error)  # a traceback is lost when the error is pickled
        return TaskResult(error=error)


def describe_error(error: BaseException) -> str:
    return str(error) if isinstance(error, WorkError) else in_one_line(error)


class Worker:
    def __init__(self, function: Callable[[Any], object]) -> None:
        """Start the process. The function is sent with the first task, as a large message would block."""
        context = multiprocessing.get_context("spawn")
        self.pipe, worker_end = context.Pipe()
        log_level = logging.getLogger("pipeline").getEffectiveLevel()
        self.process = context.Process(target=_worker_main, args=(worker_end, log_level), daemon=True)
        with _interrupts_deferred(), _isolated_start(), worker_end:
            self.process.start()
        self._unsent: list[object] = [function]

    def submit(self, task: object) -> None:
        messages, self._unsent = [*self._unsent, task], []
        with suppress(OSError):  # it has died, which `result` will report
            for message in messages:
                self.pipe.send(message)

    def signal_backlog(self) -> None:
        """Tell the running task that others are waiting. It can test for that with `has_backlog`."""
        with suppress(OSError):
            self.pipe.send(None)

    def result(self) -> TaskResult:
        """Wait for its task to finish."""
        try:
            return TaskResult(*self.pipe.recv())
        except (EOFError, OSError):
            self.process.kill()
            self.process.join()
        status = self.process.exitcode
        hint = ", perhaps for lack of memory (try fewer workers)" if status == -9 else ""
        return TaskResult(error=WorkerDiedError(f"a worker died with status {status}{hint}"))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    """Runs tasks on up to `size` workers. If that is 1, they run in this process instead."""

    def __init__(self, function: Callable[[Any], object], size: int) -> None:
        self._function, self._size = function, size
        self.capacity = max(size, 1)  # the tasks that it can run at once
        self._workers: dict[Worker, Any] = {}  # each with its task, or None

    def run_tasks(self, waiting: deque[Task]) -> Iterator[list[tuple[Task, TaskResult]]]:
        """Yield lists of tasks and their results, as they finish. The caller may add to `waiting`."""
        while waiting and self._size <= 1:
            task = waiting.popleft()
            yield [(task, _run_catching(self._function, task))]
        while busy := self._assign(waiting):
            ready = _readable([worker.pipe for worker in busy])
            finished = [self._collect(worker) for worker in busy if worker.pipe in ready]
            if not any(result.error for _, result in finished):
                self._assign(waiting)  # so that no worker is idle while the caller is busy
            yield finished

    def _assign(self, waiting: deque[Task]) -> list[Worker]:
        """Start workers as needed, and give a task to each idle one. Return the busy workers."""
        n_busy = sum(task is not None for task in self._workers.values())
        while len(self._workers) < min(self._size, n_busy + len(waiting)):
            self._workers[Worker(self._function)] = None
        for worker, task in self._workers.items():
            if task is None and waiting:
                self._workers[worker] = waiting.popleft()
                worker.submit(self._workers[worker])
        return [worker for worker, task in self._workers.items() if task is not None]

    def _collect(self, worker: Worker) -> tuple[Any, TaskResult]:
        task, result, self._workers[worker] = self._workers[worker], worker.result(), None
        if isinstance(result.error, WorkerDiedError):
            worker.stop()
            del self._workers[worker]
        return task, result

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _readable(pipes: Sequence[Any]) -> list[Any]:
    """Wait until some pipes can be read. If there are many, poll them a group at a time."""
    groups = [pipes[start : start + MAX_PIPES_PER_WAIT] for start in range(0, len(pipes), MAX_PIPES_PER_WAIT)]
    seconds = None if len(groups) == 1 else 0.005
    while not (ready := [pipe for group in groups for pipe in wait(group, seconds)]):
        pass
    return ready


def map_in_order(
    function: Callable[[Task], Value], tasks: Sequence[Task], workers: int
) -> Generator[Value, None, None]:
    """Like `map`: values and errors come in the order of the tasks. Closing it stops the workers."""
    results: dict[int, TaskResult] = {}
    with closing(Pool(partial(_call_without_index, function), min(workers, len(tasks)))) as pool:
        batches = pool.run_tasks(deque(enumerate(tasks)))
        for index in range(len(tasks)):
            while index not in results:
                for (task_index, _), result in next(batches):
                    if isinstance(result.error, WorkerDiedError):
                        raise result.error
                    results[task_index] = result
            value, error = results.pop(index)
            if error:
                raise error
            yield value


def _call_without_index(function: Callable[[Task], Value], numbered: tuple[int, Task]) -> Value:
    return function(numbered[1])


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Defer Ctrl-C and SIGTERM to the end of the block, as a half-started process would print a traceback.

    Masking them is not enough: another thread then receives them, and Python still interrupts the main one.
    """
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {each: handler for each in signals if callable(handler := signal.getsignal(each))}
    received: list[int] = []
    try:
        for each in handlers:
            signal.signal(each, lambda number, _: received.append(number))
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        for number in received:
            signal.raise_signal(number)


@contextmanager
def _isolated_start() -> Iterator[None]:
    """A process started here ignores Ctrl-C from its first moment, and does not import the user's script.

    So a script can call `run` without an `if __name__ == "__main__"` guard.
    """
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it would undo the mask
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def has_backlog() -> bool:
    """In a worker, return whether `signal_backlog` has been called since its task began."""
    return any(pipe.poll() for pipe in _own_pipe)


def _worker_main(pipe: Connection, log_level: int) -> None:
    use_one_blas_thread()
    _own_pipe.append(pipe)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(log_level)
    try:
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        with pandas_hidden(), suppress(EOFError, ConnectionError):  # the parent has gone
            function = pipe.recv()
            while True:
                if (task := pipe.recv()) is not None:
                    pipe.send(_run_catching(function, task))
    except Exception as error:  # multiprocessing would print its traceback
        show_traceback_if_wanted(error)
        sys.exit(f"A worker has stopped: {in_one_line(error)}.")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
