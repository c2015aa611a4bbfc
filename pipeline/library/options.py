"""The options of one export, from command-line flags or a config."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import ranges_text
from pipeline.library.filters import RowFilter
from pipeline.tabular.table import format_from_path

FORMATS = ("lua", "js", "json", "sqlite", "csv")
SCRIPT_FORMATS = ("lua", "js")

DECLARATION_SUFFIXES = {".js": ".d.ts", ".cjs": ".d.cts", ".mjs": ".d.mts"}

FORMAT_BY_SUFFIX = {f".{format}": format for format in FORMATS} | {".sqlite3": "sqlite", ".db": "sqlite"}
FORMAT_BY_SUFFIX |= dict.fromkeys(DECLARATION_SUFFIXES, "js")


@dataclass(frozen=True)
class ExportOptions:
    to: Path
    format: str
    row_filter: RowFilter
    difficulty: bool = False
    data_only: bool = False
    easiest_first: bool = False

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "ExportOptions":
        """Parse the flags of `export`, keyed by name. A flag that is missing or None takes its default."""
        to, format, data_only = Path(settings["to"]), settings.get("format"), bool(settings.get("data_only"))
        advice = f", or give {setting('format')}"
        format = str(format).lower() if format else format_from_path(to, FORMAT_BY_SUFFIX, "to", advice)
        if format not in FORMATS:
            message = f"{setting('format')} is {quoted(format)}: choose from {', '.join(FORMATS)}"
            raise InputError(message, field="format")
        if data_only and format not in SCRIPT_FORMATS:
            problem = f"an export as {format} has no code to leave out"
            raise InputError(f"{problem}: leave out {setting('data_only', True)}", "conflict", "data_only")
        difficulty, easiest_first = bool(settings.get("difficulty")), bool(settings.get("easiest_first"))
        return cls(to, format, RowFilter.read(settings), difficulty, data_only, easiest_first)

    def to_flags(self) -> dict[str, object]:
        """Return the flags of `export` that give these options, by name. An unneeded flag is None."""
        row_filter, format_by_name = self.row_filter, FORMAT_BY_SUFFIX.get(self.to.suffix.lower())
        return {
            "to": self.to,
            "format": None if self.format == format_by_name else self.format,
            "data_only": self.data_only or None,
            "difficulty": self.difficulty or None,
            "easiest_first": self.easiest_first or None,
            "sizes": ranges_text(row_filter.sizes) or None,
            "targets": ranges_text(row_filter.targets) or None,
            "level": ",".join(row_filter.levels) or None,
            "solvable": row_filter.solvable or None,
            "unsolvable": row_filter.solvable is False or None,
            "needs_fractions": row_filter.needs_fractions,
            "unique": row_filter.unique or None,
        }

    @property
    def is_es_module(self) -> bool:
        return self.format == "js" and self.to.suffix.lower() == ".mjs"

    def declarations_path(self, module: Path) -> Path | None:
        """Return the path of the TypeScript declarations, if any, given the real path of the export."""
        if self.format != "js":
            return None
        suffix = DECLARATION_SUFFIXES.get(module.suffix.lower())
        return module.with_suffix(suffix) if suffix else module.with_name(f"{module.name}.d.ts")
