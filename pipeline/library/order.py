"""What an export is to be, whether flags or a config say so."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import ranges_text
from pipeline.library.filters import Filter
from pipeline.tabular.table import format_of

FORMATS = ("lua", "js", "json", "sqlite", "csv")
WITH_CODE = ("lua", "js")

DECLARATION_ENDINGS = {".js": ".d.ts", ".cjs": ".d.cts", ".mjs": ".d.mts"}

ENDINGS = {f".{format}": format for format in FORMATS} | {".sqlite3": "sqlite", ".db": "sqlite"}
ENDINGS |= dict.fromkeys(DECLARATION_ENDINGS, "js")


@dataclass(frozen=True)
class Export:
    to: Path
    format: str
    only: Filter
    difficulty: bool = False
    data_only: bool = False

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "Export":
        """From the flags of `export`, by name. One that is left out, or is None, has its default."""
        to, format, data_only = Path(settings["to"]), settings.get("format"), bool(settings.get("data_only"))
        format = (
            str(format).lower() if format else format_of(to, ENDINGS, "to", f", or give {setting('format')}")
        )
        if format not in FORMATS:
            raise InputError(
                f"{setting('format')} is {quoted(format)}: choose from {', '.join(FORMATS)}", field="format"
            )
        if data_only and format not in WITH_CODE:
            fault = f"an export as {format} has no code to leave out"
            raise InputError(f"{fault}: leave out {setting('data_only', True)}", "conflict", "data_only")
        return cls(to, format, Filter.read(settings), bool(settings.get("difficulty")), data_only)

    def settings(self) -> dict[str, object]:
        """The flags of `export` that describe it, by name. One that is not needed is None."""
        only, format_by_name = self.only, ENDINGS.get(self.to.suffix.lower())
        return {
            "to": self.to,
            "format": None if self.format == format_by_name else self.format,
            "data_only": self.data_only or None,
            "difficulty": self.difficulty or None,
            "sizes": ranges_text(only.sizes) or None,
            "targets": ranges_text(only.targets) or None,
            "level": ",".join(only.levels) or None,
            "solvable": only.solvable or None,
            "unsolvable": only.solvable is False or None,
            "needs_fractions": only.needs_fractions,
            "unique": only.unique or None,
        }

    @property
    def is_es_module(self) -> bool:
        return self.format == "js" and self.to.suffix.lower() == ".mjs"

    def declarations(self, module: Path) -> Path | None:
        """Where TypeScript's declarations go, if there are any, given the real path of the export."""
        if self.format != "js":
            return None
        ending = DECLARATION_ENDINGS.get(module.suffix.lower())
        return module.with_suffix(ending) if ending else module.with_name(f"{module.name}.d.ts")
