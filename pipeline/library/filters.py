"""What a row must be, to be exported or dealt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import numbers_in, ranges_text
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.rating import LEVELS

Numbers = tuple[int, ...]


@dataclass(frozen=True)
class Filter:
    """What a row must be. None, or an empty tuple, lets every row pass."""

    sizes: Numbers = ()
    targets: Numbers = ()
    solvable: bool | None = None
    needs_fractions: bool | None = None
    unique: bool = False
    levels: tuple[str, ...] = ()

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "Filter":
        """From flags or keys, by name."""
        return cls(
            sizes=read_numbers(settings.get("sizes"), "sizes"),
            targets=read_numbers(settings.get("targets"), "targets"),
            solvable=settings.get("solvable"),
            needs_fractions=settings.get("needs_fractions"),
            unique=bool(settings.get("unique")),
            levels=read_levels(settings.get("level")),
        )

    def check(self, size: int | None, has_cores: bool) -> None:
        """Refuse a filter that cannot be applied. `size` is that of the hands to count, if any must be."""
        if self.solvable is False and (self.levels or self.unique or self.needs_fractions):
            raise InputError(
                "an unsolvable hand has no level and no solution: leave out one of the filters",
                "conflict",
                "solvable",
            )
        fix = f"leave out {setting('unique', True)}"
        if self.unique and size and size > MAX_COUNTED_SIZE:
            raise InputError(
                f"solutions are not counted above {MAX_COUNTED_SIZE} cards: {fix}", "past_limit", "unique"
            )
        if self.unique and not has_cores:
            fault = "solutions are not counted with a house operation or a negative number"
            raise InputError(f"{fault}: {fix}", "conflict", "unique")

    def among(self, sizes: Numbers, targets: Numbers, holder: str) -> tuple[Numbers, Numbers]:
        """Those of the sizes and the targets of a run or a library that pass. Some of each must."""
        return _shared(sizes, self.sizes, "sizes", holder), _shared(targets, self.targets, "targets", holder)

    @property
    def allowed(self) -> dict[str, Sequence[Any]]:
        """The values that pass, for each column of an answer that is tested."""
        must_solve = self.levels or self.unique or self.needs_fractions
        allowed: dict[str, Sequence[Any]] = {
            "solvable": [True] if must_solve else _listed(self.solvable),
            "needs_fractions": _listed(self.needs_fractions),
            "n_distinct": [1] if self.unique else [],
            "level": self.levels,
        }
        return {name: values for name, values in allowed.items() if values}


def read_numbers(written: object, name: str) -> Numbers:
    """The sizes or targets of a filter. None gives an empty tuple."""
    try:
        return () if written is None else numbers_in(written)
    except InputError as error:
        raise InputError(
            f"{setting(name)} is {quoted(_as_typed(written))}: {error}", error.code, name
        ) from None


def read_levels(written: object) -> tuple[str, ...]:
    """The levels of a filter, from text or a list. None gives an empty tuple."""
    if written is None:
        return ()
    named = set(_as_typed(written).lower().replace(",", " ").split())
    if not named or not named <= set(LEVELS):
        fault = f"{setting('level')} is {quoted(_as_typed(written))}"
        raise InputError(f"{fault}: choose from {', '.join(LEVELS)}", field="level")
    return tuple(level for level in LEVELS if level in named)


def _as_typed(written: object) -> str:
    return ",".join(map(str, written)) if isinstance(written, list | tuple | set) else str(written)


def _listed(value: bool | None) -> list[bool]:
    return [] if value is None else [value]


def _shared(held: Numbers, asked: Numbers, field: str, holder: str) -> Numbers:
    if both := tuple(sorted(set(held).intersection(asked or held))):
        return both
    fault = f"{setting(field)} is {ranges_text(asked)}, but {holder} has {ranges_text(held)}"
    raise InputError(f"{fault}: choose from those", "no_match", field)
