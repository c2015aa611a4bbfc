"""Determines each row's rules from its `rules` column and the user's overrides."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pipeline.checker.recorded import parse_recorded_rules, with_signs
from pipeline.errors import InputError
from pipeline.game.rules import Rules
from pipeline.locales import rules_text
from pipeline.tabular.table import StreamingTable, TableBatch, normalize_name

log = logging.getLogger(__name__)


class RowRules:
    def __init__(self, table: StreamingTable, overrides: Mapping[str, Any]) -> None:
        """`overrides` holds the rules that the user set. Each takes precedence over a row's own value."""
        self._overrides, self.default = overrides, Rules(**overrides)
        indexes = [index for index, name in enumerate(table.names) if normalize_name(name) == "rules"]
        self._column_index = indexes[0] if indexes else None
        self._cached_merge = cache(self._merge)
        self._warned_about: set[str] = set()
        if self._column_index is None:
            log.info("%s", rules_text(self.default, "en"))

    def for_batch(self, batch: TableBatch, errors: dict[int, str]) -> list[Rules]:
        """Return each row's rules. A cell with census24's rule names but invalid values goes in `errors`."""
        if self._column_index is None:
            return [self.default] * len(batch)
        rules = []
        for index, cell in enumerate(batch.values(self._column_index)):
            try:
                rules.append(self._cached_merge(parse_recorded_rules(cell)))
            except InputError as error:
                errors.setdefault(index, f"rules: {error}")
                rules.append(self.default)
        return rules

    def _merge(self, recorded: Rules | None) -> Rules:
        """Apply the overrides to a row's rules, and log the result. Runs once per distinct set of rules."""
        if recorded is None:
            text = rules_text(self.default, "en")
            log.info("For rows whose rules are empty or are not census24's: %s", text)
            return self.default
        rules = replace(recorded, **{**self._overrides, "signs": False})
        rules = with_signs(rules) if self._overrides.get("signs", recorded.signs) else rules
        log.info("The table's column `rules` is used. %s", rules_text(rules, "en"))
        differing = {name for name in self._overrides if getattr(rules, name) != getattr(recorded, name)}
        if differing := differing - self._warned_about:
            names = ", ".join(sorted(differing))
            log.warning("The rows' own rules differ in %s. Your settings take precedence.", names)
        self._warned_about |= differing
        return rules
