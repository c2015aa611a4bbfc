"""The one kind of worker process, which jobs, audits, deals and the server all use. It imports no engine.

A worker calls one function on each task that it is sent. It has a pipe of its own and one task at a time, so
it is clear which task was lost when it dies. It leaves Ctrl-C to its parent, and never outlives it.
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

MOST_WATCHED = 60
"""Before Python 3.13, Windows cannot wait for many more pipes than this at once."""

_own_pipe: list[Connection] = []  # in a worker, its end of the pipe


class WorkerDiedError(WorkError):
    """A worker ended before its task did."""


class Outcome(NamedTuple):
    """How a task ended: with a value, or with an error."""

    value: Any = None
    error: Exception | None = None


def attempt(function: Callable[[Task], object], task: Task) -> Outcome:
    try:
        return Outcome(function(task))
    except Exception as error:
        show_traceback_if_wanted(error)  # it does not travel with the error
        return Outcome(error=error)


def cause_of(error: BaseException) -> str:
    return str(error) if isinstance(error, WorkError) else in_one_line(error)


class Worker:
    def __init__(self, function: Callable[[Any], object]) -> None:
        """Start the process. The function goes with the first task, as sending much waits for its reader."""
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        log_level = logging.getLogger("pipeline").getEffectiveLevel()
        self.process = context.Process(target=_live, args=(theirs, log_level), daemon=True)
        with _interrupts_put_off(), _clean_start(), theirs:
            self.process.start()
        self._unsent: list[object] = [function]

    def give(self, task: object) -> None:
        messages, self._unsent = [*self._unsent, task], []
        with suppress(OSError):  # it has died, as `outcome` will find
            for message in messages:
                self.pipe.send(message)

    def nudge(self) -> None:
        """Say that other tasks are waiting. The one under way can find that out by `is_nudged`."""
        with suppress(OSError):
            self.pipe.send(None)

    def outcome(self) -> Outcome:
        """Wait for the end of its task."""
        try:
            return Outcome(*self.pipe.recv())
        except (EOFError, OSError):
            self.process.kill()
            self.process.join()
        status = self.process.exitcode
        hint = ", perhaps for lack of memory (try fewer workers)" if status == -9 else ""
        return Outcome(error=WorkerDiedError(f"a worker died with status {status}{hint}"))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    """Up to some number of workers. With just one, this process does the work itself."""

    def __init__(self, function: Callable[[Any], object], size: int) -> None:
        self._function, self._size = function, size
        self._workers: dict[Worker, Any] = {}  # each with its task, or None

    def do(self, waiting: deque[Task]) -> Iterator[list[tuple[Task, Outcome]]]:
        """The tasks and their outcomes, a few at a time as they end. The caller may add to `waiting`."""
        while waiting and self._size <= 1:
            task = waiting.popleft()
            yield [(task, attempt(self._function, task))]
        while busy := self._hand_out(waiting):
            ready = _readable([worker.pipe for worker in busy])
            ended = [self._collect(worker) for worker in busy if worker.pipe in ready]
            if not any(outcome.error for _, outcome in ended):
                self._hand_out(waiting)  # so that no worker is idle while the caller is busy
            yield ended

    def _hand_out(self, waiting: deque[Task]) -> list[Worker]:
        """Give a task to each idle worker, and start any that are lacking. Return those that are busy."""
        n_busy = sum(task is not None for task in self._workers.values())
        while len(self._workers) < min(self._size, n_busy + len(waiting)):
            self._workers[Worker(self._function)] = None
        for worker, task in self._workers.items():
            if task is None and waiting:
                self._workers[worker] = waiting.popleft()
                worker.give(self._workers[worker])
        return [worker for worker, task in self._workers.items() if task is not None]

    def _collect(self, worker: Worker) -> tuple[Any, Outcome]:
        task, outcome, self._workers[worker] = self._workers[worker], worker.outcome(), None
        if isinstance(outcome.error, WorkerDiedError):
            worker.stop()
            del self._workers[worker]
        return task, outcome

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _readable(pipes: Sequence[Any]) -> list[Any]:
    """Wait until some pipes can be read. If they are many, each group is watched briefly in turn."""
    groups = [pipes[start : start + MOST_WATCHED] for start in range(0, len(pipes), MOST_WATCHED)]
    seconds = None if len(groups) == 1 else 0.005
    while not (ready := [pipe for group in groups for pipe in wait(group, seconds)]):
        pass
    return ready


def map_in_order(
    function: Callable[[Task], Value], tasks: Sequence[Task], workers: int
) -> Generator[Value, None, None]:
    """Like `map`, even in where an error is raised. Closing the generator stops the workers."""
    outcomes: dict[int, Outcome] = {}
    with closing(Pool(partial(_without_its_place, function), min(workers, len(tasks)))) as pool:
        endings = pool.do(deque(enumerate(tasks)))
        for place in range(len(tasks)):
            while place not in outcomes:
                for (ended, _), outcome in next(endings):
                    if isinstance(outcome.error, WorkerDiedError):
                        raise outcome.error
                    outcomes[ended] = outcome
            value, error = outcomes.pop(place)
            if error:
                raise error
            yield value


def _without_its_place(function: Callable[[Task], Value], numbered: tuple[int, Task]) -> Value:
    return function(numbered[1])


@contextmanager
def _interrupts_put_off() -> Iterator[None]:
    """Ctrl-C and SIGTERM wait for the end of a `with` block. A half-started process would print a traceback.

    Masking them is not enough: another thread then receives them, and Python still interrupts the main one.
    """
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {stop: handler for stop in stops if callable(handler := signal.getsignal(stop))}
    received: list[int] = []
    try:
        for stop in handlers:
            signal.signal(stop, lambda number, _: received.append(number))
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in received:
            signal.raise_signal(number)


@contextmanager
def _clean_start() -> Iterator[None]:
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


def is_nudged() -> bool:
    """In a worker: whether `nudge` has been called since its task began."""
    return any(pipe.poll() for pipe in _own_pipe)


def _live(pipe: Connection, log_level: int) -> None:
    use_one_blas_thread()
    _own_pipe.append(pipe)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(log_level)
    try:
        threading.Thread(target=_die_with_parent, daemon=True).start()
        with pandas_hidden(), suppress(EOFError, ConnectionError):  # the parent has gone
            function = pipe.recv()
            while True:
                if (task := pipe.recv()) is not None:
                    pipe.send(attempt(function, task))
    except Exception as error:  # multiprocessing would print its traceback
        show_traceback_if_wanted(error)
        sys.exit(f"A worker has stopped: {in_one_line(error)}.")


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
