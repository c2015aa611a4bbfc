"""Builds the part of summary.json that comes before the groups. docs/reports.md lists the keys."""

from collections.abc import Sequence
from typing import Any

from pipeline.report.stats.groups import Groups, total
from pipeline.report.stats.size_stats import SizeStats
from pipeline.store.generated import CHECKSUM_PLACEHOLDER
from pipeline.store.run_folder import RunFolder


def build_summary(
    run: RunFolder, lang: str, groups: Groups, all_stats: Sequence[SizeStats]
) -> dict[str, Any]:
    """Return the job, the run's totals, and its near misses and first misses if it has them."""
    totals = {"rows": total(groups, "hands")}
    for key in ("solvable", "needs_fractions", "n_distinct", "n_paths"):
        if key in groups[0]:
            totals[key] = total(groups, key)
    manifest = run.manifest
    summary: dict[str, Any] = {
        "name": manifest.name,
        "lang": lang,
        "job": manifest.spec.to_config(),
        "fingerprint": manifest.fingerprint,
        "checksum": CHECKSUM_PLACEHOLDER,
        "totals": totals,
    }
    for key in ("near_misses", "first_misses"):
        if getattr(all_stats[0], key):
            summary[key] = [{"n_cards": each.size} | getattr(each, key).to_json() for each in all_stats]
    return summary
