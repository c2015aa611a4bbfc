"""The API's request and response models. They check types only, and `Puzzle.read` parses the cards."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, WrapValidator


def _with_type_error(message: str) -> WrapValidator:
    """Return a validator that replaces pydantic's errors, one per member of a union, with one message."""

    def validate(value: object, handler: ValidatorFunctionWrapHandler) -> object:
        try:
            return handler(value)
        except ValueError:
            raise ValueError(message) from None

    return WrapValidator(validate)


Cards = Annotated[str | list[int | float | str], _with_type_error('give a list or text, such as "3 3 8 8"')]
Target = Annotated[int | float | str | None, _with_type_error("give a number, such as 24")]
Steps = Annotated[
    str | list[str] | None, _with_type_error('give text such as "8/3 = 8/3", or a list of texts')
]


class DealQuery(BaseModel):
    """The filters of the command `deal`."""

    model_config = ConfigDict(extra="forbid")

    cards: str | None = Field(None, description="The deck, such as 1-10, if the server has no library")
    sizes: list[str] = Field([], description="Such as 4 or 4-6")
    targets: list[str] = Field([], description="Such as 24 or 1-100")
    size: list[str] = Field([], description="Another name for sizes")
    target: list[str] = Field([], description="Another name for targets")
    level: list[str] = Field([], description="One or more of easy, medium, hard and expert")
    solvable: bool | None = None
    unsolvable: bool | None = None
    needs_fractions: bool | None = None
    unique: bool = False
    seed: int | None = Field(None, description="The same seed and filters give the same puzzle")


class PuzzleBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    cards: Cards
    target: Target = None
    lang: str = "en"


class CheckBody(PuzzleBody):
    answer: str


class HintBody(PuzzleBody):
    steps: Steps = None


class SolveReply(BaseModel):
    solvable: bool
    solution: str | None
    n_distinct: int | None = Field(description="Null if it is not defined, not stored, or not found in time")
    source: str = Field(description="library or solver")
    rules: dict[str, Any]


class CheckReply(BaseModel):
    ok: bool
    reason: str
    message: str


class HintReply(BaseModel):
    possible: bool
    step: str | None
    left: list[int | str] = Field(description='A fraction is text, such as "8/3"')
    rules: dict[str, Any]


class DealReply(BaseModel):
    nums: list[int]
    target: int


class ErrorReply(BaseModel):
    code: str
    field: str | None
    message: str
