"""The rules of each row: those that it records, unless the user gives others."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pipeline.checker.recorded import recorded_rules, with_signs
from pipeline.errors import InputError
from pipeline.game.rules import Rules
from pipeline.locales import rules_text
from pipeline.tabular.table import StreamingTable, TableBatch, normalize_name

log = logging.getLogger(__name__)


class RowRules:
    def __init__(self, table: StreamingTable, given: Mapping[str, Any]) -> None:
        """`given` has the rules that the user has set. Each of them wins over the same rule of a row."""
        self._given, self.usual = given, Rules(**given)
        places = [at for at, name in enumerate(table.names) if normalize_name(name) == "rules"]
        self._place = places[0] if places else None
        self._merged = cache(self._merge)
        self._overruled: set[str] = set()
        if self._place is None:
            log.info("%s", rules_text(self.usual, "en"))

    def of(self, batch: TableBatch, errors: dict[int, str]) -> list[Rules]:
        """A row whose rules are ours, and are bad, adds to the errors."""
        if self._place is None:
            return [self.usual] * len(batch)
        found = []
        for place, cell in enumerate(batch.values(self._place)):
            try:
                found.append(self._merged(recorded_rules(cell)))
            except InputError as error:
                errors.setdefault(place, f"rules: {error}")
                found.append(self.usual)
        return found

    def _merge(self, recorded: Rules | None) -> Rules:
        """It is called once for each different cell, and tells the user what it has decided."""
        if recorded is None:
            log.info("For rows whose rules are empty or are not census24's: %s", rules_text(self.usual, "en"))
            return self.usual
        rules = replace(recorded, **{**self._given, "signs": False})
        rules = with_signs(rules) if self._given.get("signs", recorded.signs) else rules
        log.info("From the column rules: %s", rules_text(rules, "en"))
        differing = {name for name in self._given if getattr(rules, name) != getattr(recorded, name)}
        if differing := differing - self._overruled:
            log.warning(
                "The rows' own rules differ in %s. Those that you gave win.", ", ".join(sorted(differing))
            )
        self._overruled |= differing
        return rules
