"""The error type that both the API and the rooms send to clients, and conversions to it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.errors import (
    InputError,
    MemoryLimitError,
    PipelineError,
    TimeLimitError,
    UndecidedError,
    quoted,
)


class RequestError(PipelineError):
    """An error to report to a client.

    Attributes:
        code: The code of an `InputError`, or one of the codes in docs/server.md.
        field: The request field that caused the error, or None if no single field did.
        status: The HTTP status.
        retry_after: The seconds after which the same request may succeed, or None if waiting cannot help.
    """

    def __init__(
        self,
        message: str,
        code: str = "invalid",
        field: str | None = None,
        status: int = 400,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.field, self.status, self.retry_after = code, field, status, retry_after

    def body(self) -> dict[str, str | None]:
        return {"code": self.code, "field": self.field, "message": str(self)}


def to_request_error(error: Exception) -> RequestError:
    """Convert an exception for a client. An unexpected one gets a generic message, as it may name files."""
    if isinstance(error, RequestError):
        return error
    if isinstance(error, InputError) and error.code != "unreadable":
        return RequestError(str(error), error.code, error.field)
    if isinstance(error, TimeLimitError):
        return RequestError("the server's time limit passed before it could tell", "time_limit", status=504)
    if isinstance(error, MemoryLimitError | UndecidedError):
        return RequestError(str(error), "past_limit", "cards")
    return RequestError("something went wrong in the server, whose log says what", "failed", status=500)


def from_validation_errors(
    errors: Sequence[Mapping[str, Any]], container: str, field_index: int
) -> RequestError:
    """Convert the first of pydantic's validation errors for a request or a WebSocket message.

    Args:
        container: "body" or "message". It is reported as the field if no single field is invalid.
        field_index: The index of the field's name in an error's `loc`.
    """
    first = errors[0]
    field = next(iter(first["loc"][field_index:]), None)
    if not isinstance(field, str):
        advice = ", sent as application/json" if container == "body" else ""
        return RequestError(f"the {container} must be a JSON object{advice}", field=container)
    if first["type"] == "missing":
        return RequestError(f"{field} is missing: give it", "missing", field)
    if first["type"] == "extra_forbidden":
        return RequestError(f"{quoted(field)} is not a field here: leave it out", field=field[:60])
    return RequestError(f"{field}: {first['msg'].removeprefix('Value error, ')}", field=field)
