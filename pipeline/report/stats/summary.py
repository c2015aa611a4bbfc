"""The part of summary.json that comes before the groups. docs/reports.md lists the keys."""

from collections.abc import Sequence
from typing import Any

from pipeline.report.stats.groups import Groups, total
from pipeline.report.stats.survey import Survey
from pipeline.store.run_folder import RunFolder


def heading_of(run: RunFolder, lang: str) -> dict[str, Any]:
    """The keys that say which job a summary describes, and in which language."""
    manifest = run.manifest
    return {
        "name": manifest.name,
        "lang": lang,
        "fingerprint": manifest.fingerprint,
        "job": manifest.spec.written(),
    }


def summarize(run: RunFolder, lang: str, groups: Groups, surveys: Sequence[Survey]) -> dict[str, Any]:
    """The heading, the totals over the whole run, and its near misses and first misses if it has them."""
    totals = {"rows": total(groups, "hands")}
    for key in ("solvable", "needs_fractions", "n_distinct", "n_paths"):
        if key in groups[0]:
            totals[key] = total(groups, key)
    summary = heading_of(run, lang) | {"totals": totals}
    for key in ("near_misses", "first_misses"):
        if getattr(surveys[0], key):
            summary[key] = [{"n_cards": each.size} | getattr(each, key).written() for each in surveys]
    return summary
