"""The errors that the package raises on purpose."""


class PipelineError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(PipelineError, ValueError):
    """The request was refused, and nothing was changed. Exit status 2."""


class WorkError(PipelineError):
    """The work began and could not be finished. Exit status 3."""


def quoted(value: object, width: int = 60) -> str:
    """A user's value as it should appear in a message: quoted, on one line, and short."""
    huge = isinstance(value, int) and value.bit_length() > 4 * width
    text = "a number too long to print" if huge else repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."
