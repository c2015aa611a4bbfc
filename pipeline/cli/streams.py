"""Wraps standard output and standard error, so that a write error cannot stop a command."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO


class GuardedStream:
    """Writes text to a stream until a write fails, and discards it from then on.

    Attributes:
        error: Why text was lost. It stays None if the reader, such as `head`, merely stopped reading.
        has_ended: Whether text is being dropped, for whatever reason.
    """

    def __init__(self, stream: TextIO | None) -> None:
        """The stream is None if the command was started with it closed."""
        self._stream = stream or io.StringIO()
        self.error: OSError | None = None
        self.has_ended = False
        if isinstance(stream, io.TextIOWrapper):
            # By default, Windows writes to a file or a pipe in the local code page.
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._stop_writing(error)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._stop_writing(error)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _stop_writing(self, error: OSError) -> None:
        self.has_ended = True
        # On Windows, writing to a pipe that has no reader gives EINVAL.
        reader_left = isinstance(error, ConnectionError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if not reader_left:
            self.error = error
        # Python flushes the stream again as it exits, and would change the exit status if that failed.
        with suppress(OSError), open(os.devnull, "wb") as null_device:  # noqa: PTH123
            os.dup2(null_device.fileno(), self._stream.fileno())


def output_has_ended() -> bool:
    """Return whether standard output is being discarded. A command that only prints may then stop."""
    return isinstance(sys.stdout, GuardedStream) and sys.stdout.has_ended


@contextmanager
def guarded_streams() -> Iterator[GuardedStream]:
    """Guard both streams during a `with` block, and yield standard output."""
    output, messages = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    with redirect_stdout(output), redirect_stderr(messages):
        try:
            yield output
        finally:
            output.flush()
            messages.flush()
