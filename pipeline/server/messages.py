"""The messages that a player may send to a room. docs/server.md describes them and the server's replies."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from pipeline.checker.judge import checked_language
from pipeline.rating import LEVELS
from pipeline.server import limits
from pipeline.server.errors import RequestError, from_validation_errors

ROOM_LEVELS = ("any", *LEVELS)

_EMOJI_JOINER = "\u200d"


def _validate_name(raw: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", raw).split())
    if not name_key(name) or len(name) > limits.MAX_NAME_LENGTH:
        raise ValueError(f"give 1 to {limits.MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(char) in ("Cc", "Cf") for char in name.replace(_EMOJI_JOINER, "")):
        raise ValueError("leave out control characters and invisible ones")
    return name


def name_key(name: str) -> str:
    """Normalize a name for comparison. Two players in a room cannot have names with the same key.

    >>> name_key("Ａnn Lee") == name_key("annlee")
    True
    """
    folded = unicodedata.normalize("NFKC", name).casefold()
    invisible = f"{_EMOJI_JOINER}\ufe0e\ufe0f"
    return "".join(char for char in folded if not char.isspace() and char not in invisible)


def _validate_level(level: str) -> str:
    if level not in ROOM_LEVELS:
        raise ValueError(f"choose from {', '.join(ROOM_LEVELS)}")
    return level


Name = Annotated[str, AfterValidator(_validate_name)]


class _ClientMessage(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _HandshakeMessage(_ClientMessage):
    """The first message on a connection. `lang` sets the language of the verdicts."""

    lang: Annotated[str, AfterValidator(checked_language)] = "en"


class _NamedHandshakeMessage(_HandshakeMessage):
    """A handshake with a name. Sending the same name and secret key again rejoins as the same player."""

    name: Name
    key: str | None = Field(None, min_length=limits.MIN_KEY_LENGTH)


class CreateMessage(_NamedHandshakeMessage):
    type: Literal["create"]
    game: str | None = None
    level: Annotated[str, AfterValidator(_validate_level)] = "any"
    rounds: int = Field(5, ge=1, le=limits.MAX_ROUNDS)
    seconds: int = Field(60, ge=limits.MIN_ROUND_SECONDS, le=limits.MAX_ROUND_SECONDS)
    scoring: Literal["first", "everyone"] = "first"
    watch: bool = False


class JoinMessage(_NamedHandshakeMessage):
    type: Literal["join"]


class ResumeMessage(_HandshakeMessage):
    type: Literal["resume"]
    token: str


class AnswerMessage(_ClientMessage):
    """An answer. It names its round, so that a late one is not judged against the next hand."""

    type: Literal["answer"]
    round: int
    text: str


class PassMessage(_ClientMessage):
    type: Literal["pass"]
    round: int


class SkipMessage(_ClientMessage):
    """The host's request to end a round. It names the round, so that a repeat cannot end the next one."""

    type: Literal["skip"]
    round: int


class RemoveMessage(_ClientMessage):
    type: Literal["remove"]
    id: int


class SimpleMessage(_ClientMessage):
    """A message with no field but its type."""

    type: Literal["start", "next", "rematch", "finish", "record", "leave", "ping"]


PlayerMessage = (
    CreateMessage
    | JoinMessage
    | ResumeMessage
    | AnswerMessage
    | PassMessage
    | SkipMessage
    | RemoveMessage
    | SimpleMessage
)

_ADAPTER: TypeAdapter[PlayerMessage] = TypeAdapter(Annotated[PlayerMessage, Field(discriminator="type")])


def parse_message(text: str | bytes) -> PlayerMessage:
    try:
        return _ADAPTER.validate_json(text)
    except ValidationError as error:
        errors = error.errors()
    if errors[0]["type"].startswith("union_tag"):
        raise RequestError("the type of the message is missing or unknown", field="type")
    raise from_validation_errors(errors, "message", field_index=1)
