"""The messages that a player may send to a room. docs/server.md describes them, and the server's replies."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from pipeline.checker.judge import checked_language
from pipeline.rating import LEVELS
from pipeline.server import bounds
from pipeline.server.refusals import Refusal, refusal_of_form

ROOM_LEVELS = ("any", *LEVELS)

_EMOJI_JOINER = "\u200d"


def _checked_name(written: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", written).split())
    if not name_key(name) or len(name) > bounds.MAX_NAME_LENGTH:
        raise ValueError(f"give 1 to {bounds.MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(each) in ("Cc", "Cf") for each in name.replace(_EMOJI_JOINER, "")):
        raise ValueError("leave out control characters and invisible ones")
    return name


def name_key(name: str) -> str:
    """Two names with the same key are too alike for one room.

    >>> name_key("Ａnn Lee") == name_key("annlee")
    True
    """
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        each for each in plain if not each.isspace() and each not in f"{_EMOJI_JOINER}\ufe0e\ufe0f"
    )


def _checked_level(level: str) -> str:
    if level not in ROOM_LEVELS:
        raise ValueError(f"choose from {', '.join(ROOM_LEVELS)}")
    return level


Name = Annotated[str, AfterValidator(_checked_name)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Greeting(_Message):
    """The first message of a connection. Its language is that of the verdicts."""

    lang: Annotated[str, AfterValidator(checked_language)] = "en"


class _Arrival(_Greeting):
    """Whoever gives the same name and secret key again gets the same seat."""

    name: Name
    key: str | None = Field(None, min_length=bounds.MIN_KEY_LENGTH)


class Create(_Arrival):
    type: Literal["create"]
    game: str | None = None
    level: Annotated[str, AfterValidator(_checked_level)] = "any"
    rounds: int = Field(5, ge=1, le=bounds.MAX_ROUNDS)
    seconds: int = Field(60, ge=bounds.MIN_ROUND_SECONDS, le=bounds.MAX_ROUND_SECONDS)
    scoring: Literal["first", "everyone"] = "first"
    watch: bool = False


class Join(_Arrival):
    type: Literal["join"]


class Resume(_Greeting):
    type: Literal["resume"]
    token: str


class Attempt(_Message):
    """It names its round, so that one which arrives late is not held against the next hand."""

    type: Literal["answer"]
    round: int
    text: str


class GivingUp(_Message):
    type: Literal["pass"]
    round: int


class Removal(_Message):
    type: Literal["remove"]
    id: int


class BareMessage(_Message):
    """It has nothing but its type."""

    type: Literal["start", "next", "rematch", "record", "leave", "ping"]


PlayerMessage = Create | Join | Resume | Attempt | GivingUp | Removal | BareMessage

_READER: TypeAdapter[PlayerMessage] = TypeAdapter(Annotated[PlayerMessage, Field(discriminator="type")])


def read_message(text: str | bytes) -> PlayerMessage:
    try:
        return _READER.validate_json(text)
    except ValidationError as error:
        faults = error.errors()
    if faults[0]["type"].startswith("union_tag"):
        raise Refusal("the type of the message is missing or unknown", field="type")
    raise refusal_of_form(faults, "message", skipped=1)
