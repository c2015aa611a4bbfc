"""The exit statuses, and the one place that turns whatever a command did into one of them."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from pipeline.cli.streams import guarded_streams
from pipeline.errors import (
    TRACEBACK_SWITCH,
    InputError,
    PipelineError,
    in_one_line,
    show_traceback_if_wanted,
    tracebacks_wanted,
)


class Status(IntEnum):
    SUCCESS = 0
    NEGATIVE_VERDICT = 1
    BAD_INPUT = 2
    FAILED = 3
    INTERRUPTED = 130


def status_of(command: Callable[[], int]) -> int:
    """Run a command. Only the command itself can give a negative verdict, and lost output cannot hide it."""
    with guarded_streams() as output, _without_stray_tracebacks():
        try:
            status = command()
            output.flush()
        except KeyboardInterrupt as interrupt:
            show_traceback_if_wanted(interrupt)
            print("\nInterrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr, flush=True)
            os._exit(Status.INTERRUPTED)  # a thread may be compiling, or in a kernel that has no alarm
        except (Exception, SystemExit) as error:
            show_traceback_if_wanted(error)
            _complain(_message_for(error))
            return Status.BAD_INPUT if isinstance(error, InputError) else Status.FAILED
        if output.fault:
            _complain(f"cannot write to standard output: {output.fault.strerror or output.fault}")
            return status if status == Status.NEGATIVE_VERDICT else Status.FAILED
        return status


def _complain(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)


def _message_for(error: BaseException) -> str:
    if isinstance(error, PipelineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the command ran out of memory: give it more, or ask for less at once"
    advice = "" if tracebacks_wanted() else f". To see where, set {TRACEBACK_SWITCH}=1 and try again"
    return f"something unforeseen went wrong ({in_one_line(error)}){advice}"


@contextmanager
def _without_stray_tracebacks() -> Iterator[None]:
    """Tracebacks also come from threads, from finalizers, and from libraries that log them, as Dask does."""
    earlier = make_record, _, _ = logging.getLogRecordFactory(), threading.excepthook, sys.unraisablehook

    def record_without_traceback(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(*arguments, **keywords)
        record.exc_info = record.stack_info = None
        return record

    def warn(event: Any) -> None:
        if event.exc_value and not isinstance(event.exc_value, SystemExit):
            print(f"warning: {_message_for(event.exc_value)}", file=sys.stderr)

    if not tracebacks_wanted():
        logging.setLogRecordFactory(record_without_traceback)
        threading.excepthook = sys.unraisablehook = warn
    try:
        yield
    finally:
        logging.setLogRecordFactory(make_record)
        _, threading.excepthook, sys.unraisablehook = earlier
