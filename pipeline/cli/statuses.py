"""The exit statuses, and the conversion of a command's result or exception into one."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from pipeline import errors
from pipeline.cli.streams import guarded_streams
from pipeline.errors import TRACEBACK_VARIABLE, InputError, PipelineError


class Status(IntEnum):
    SUCCESS = 0
    NEGATIVE_VERDICT = 1
    BAD_INPUT = 2
    FAILED = 3
    INTERRUPTED = 130


def status_of(command: Callable[[], int]) -> int:
    """Run a command. Status 1 comes only from the command, and is kept even if its output was lost."""
    with guarded_streams() as output, _without_stray_tracebacks():
        try:
            status = command()
            output.flush()
        except KeyboardInterrupt as interrupt:
            errors.show_traceback_if_wanted(interrupt)
            print("\nInterrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr, flush=True)
            os._exit(Status.INTERRUPTED)  # a thread may be compiling, or in a kernel with no cancel flag
        except (Exception, SystemExit) as error:
            errors.show_traceback_if_wanted(error)
            _print_error(_message_for(error))
            return Status.BAD_INPUT if isinstance(error, InputError) else Status.FAILED
        if output.error:
            _print_error(f"cannot write to standard output: {output.error.strerror or output.error}")
            return status if status == Status.NEGATIVE_VERDICT else Status.FAILED
        return status


def _print_error(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)


def _message_for(error: BaseException) -> str:
    if isinstance(error, PipelineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the command ran out of memory: give it more, or ask for less at once"
    advice = "" if errors.tracebacks_wanted() else f". To see where, set {TRACEBACK_VARIABLE}=1 and try again"
    return f"something unforeseen went wrong ({errors.in_one_line(error)}){advice}"


@contextmanager
def _without_stray_tracebacks() -> Iterator[None]:
    """Suppress the tracebacks of threads, of finalizers, and of libraries that log them, such as Dask."""
    earlier = make_record, _, _ = logging.getLogRecordFactory(), threading.excepthook, sys.unraisablehook

    def record_without_traceback(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(*arguments, **keywords)
        record.exc_info = record.stack_info = None
        return record

    def warn(event: Any) -> None:
        if event.exc_value and not isinstance(event.exc_value, SystemExit):
            print(f"warning: {_message_for(event.exc_value)}", file=sys.stderr)

    if not errors.tracebacks_wanted():
        logging.setLogRecordFactory(record_without_traceback)
        threading.excepthook = sys.unraisablehook = warn
    try:
        yield
    finally:
        logging.setLogRecordFactory(make_record)
        _, threading.excepthook, sys.unraisablehook = earlier
