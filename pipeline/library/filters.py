"""The filters that choose which rows are exported or dealt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import parse_numbers, ranges_text
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.rating import LEVELS

Numbers = tuple[int, ...]


@dataclass(frozen=True)
class RowFilter:
    """Conditions on a row. A condition that is None or an empty tuple lets every row pass."""

    sizes: Numbers = ()
    targets: Numbers = ()
    solvable: bool | None = None
    needs_fractions: bool | None = None
    unique: bool = False
    levels: tuple[str, ...] = ()

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "RowFilter":
        """Build a filter from command-line flags or config keys."""
        return cls(
            sizes=read_numbers(settings.get("sizes"), "sizes"),
            targets=read_numbers(settings.get("targets"), "targets"),
            solvable=settings.get("solvable"),
            needs_fractions=settings.get("needs_fractions"),
            unique=bool(settings.get("unique")),
            levels=read_levels(settings.get("level")),
        )

    def check(self, size: int | None, cause_of_no_cores: str) -> None:
        """Raise if the filter cannot be applied. `size` is the hand size to count solutions for, if any."""
        if self.solvable is False and (self.levels or self.unique or self.needs_fractions):
            message = "an unsolvable hand has no level and no solution: leave out one of the filters"
            raise InputError(message, "conflict", "solvable")
        advice = f"leave out {setting('unique', True)}"
        if self.unique and size and size > MAX_COUNTED_SIZE:
            problem = f"solutions are not counted above {MAX_COUNTED_SIZE} cards"
            raise InputError(f"{problem}: {advice}", "past_limit", "unique")
        if self.unique and cause_of_no_cores:
            problem = f"solutions are not counted with {cause_of_no_cores}"
            raise InputError(f"{problem}: {advice}", "conflict", "unique")

    def restrict(self, sizes: Numbers, targets: Numbers, source_name: str) -> tuple[Numbers, Numbers]:
        """Return the sizes and targets of a run or library that pass. Raise if either would be empty."""
        sizes = _intersect(sizes, self.sizes, "sizes", source_name)
        return sizes, _intersect(targets, self.targets, "targets", source_name)

    @property
    def allowed(self) -> dict[str, Sequence[Any]]:
        """The values that pass, for each result column that the filter tests."""
        must_solve = self.levels or self.unique or self.needs_fractions
        allowed: dict[str, Sequence[Any]] = {
            "solvable": [True] if must_solve else _optional_to_list(self.solvable),
            "needs_fractions": _optional_to_list(self.needs_fractions),
            "n_distinct": [1] if self.unique else [],
            "level": self.levels,
        }
        return {name: values for name, values in allowed.items() if values}


def read_numbers(value: object, name: str) -> Numbers:
    """Parse the sizes or targets of a filter. None gives an empty tuple."""
    try:
        return () if value is None else parse_numbers(value)
    except InputError as error:
        raise InputError(f"{setting(name)} is {quoted(_to_text(value))}: {error}", error.code, name) from None


def read_levels(value: object) -> tuple[str, ...]:
    """Parse the levels of a filter, from text or a list. None gives an empty tuple."""
    if value is None:
        return ()
    named = set(_to_text(value).lower().replace(",", " ").split())
    if not named or not named <= set(LEVELS):
        problem = f"{setting('level')} is {quoted(_to_text(value))}"
        raise InputError(f"{problem}: choose from {', '.join(LEVELS)}", field="level")
    return tuple(level for level in LEVELS if level in named)


def _to_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)


def _optional_to_list(value: bool | None) -> list[bool]:
    return [] if value is None else [value]


def _intersect(available: Numbers, requested: Numbers, field: str, source_name: str) -> Numbers:
    if both := tuple(sorted(set(available).intersection(requested or available))):
        return both
    problem = f"{setting(field)} is {ranges_text(requested)}, but {source_name} has {ranges_text(available)}"
    raise InputError(f"{problem}: choose from those", "no_match", field)
