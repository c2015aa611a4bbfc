"""The figures of summary.json, gathered as the rows stream past. docs/reports.md describes them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from pipeline.report.leaders import Leaders
from pipeline.store.columns import as_numpy, schema_of
from pipeline.store.reading import RunFolder
from pipeline.store.spec import Spec

Summary = dict[str, Any]

LISTED_HANDS = 2000
"""In each kind of list, over all sizes and targets together."""

LONGEST_LIST = 100
MOST_SOLUTIONS_LISTED = 10

BIN_STARTS = np.array([*range(20), *(round(10 ** (step / 10)) for step in range(13, 121))])
"""Distinct counts below 20 have a bin each. Above, there are ten bins to each power of ten."""


def heading_of(run: RunFolder, lang: str) -> Summary:
    """What says which job a summary is of."""
    manifest = run.manifest
    return {
        "name": manifest.name,
        "lang": lang,
        "fingerprint": manifest.fingerprint,
        "job": manifest.spec.written(),
    }


def total(groups: Iterable[Summary], key: str) -> int:
    return sum(group[key] for group in groups)


def summarize(run: RunFolder, lang: str, groups: list[Summary]) -> Summary:
    totals = {"rows": total(groups, "hands")}
    for key in ("solvable", "needs_fractions", "n_distinct", "n_paths"):
        if key in groups[0]:
            totals[key] = total(groups, key)
    return heading_of(run, lang) | {"totals": totals, "groups": groups}


def to_json(summary: Summary) -> str:
    """A line for each size and target, so that the file is compact and still compares well."""
    head = json.dumps({key: summary[key] for key in summary if key != "groups"}, indent=2, ensure_ascii=False)
    lines = ",\n".join(f"    {json.dumps(group)}" for group in summary["groups"])
    return head.removesuffix("\n}") + f',\n  "groups": [\n{lines}\n  ]\n}}\n'


def groups_of(spec: Spec, size: int, tables: Iterable[pa.Table]) -> Iterator[Summary]:
    """The figures for each target, from the rows of one size."""
    targets, present = np.asarray(spec.targets), schema_of(spec).names
    figures = [
        c for c in ("target", "deals", "solvable", "needs_fractions", "n_distinct", "n_paths") if c in present
    ]
    shown = [column for column in ("hand", "n_distinct", "solution") if column in present]
    longest = min(max(LISTED_HANDS // (len(targets) * len(spec.sizes)), 1), LONGEST_LIST)

    sums: dict[str, np.ndarray[Any, Any]] = {}
    leaders: dict[str, Leaders] = {}
    bins = np.zeros((len(targets), len(BIN_STARTS)), np.int64)
    for table in tables:
        column = {name: as_numpy(table[name]) for name in figures}
        places = np.searchsorted(targets, column.pop("target"))
        solvable, counts = column["solvable"], column.get("n_distinct")
        column = {"hands": np.ones_like(solvable), **column, "solvable_deals": column["deals"] * solvable}
        lists = {"unsolvable_hands": ~solvable, "fraction_hands": column["needs_fractions"]}
        if counts is not None:
            column["one_solution"] = lists["one_solution_hands"] = counts == 1
            lists["most_solutions"] = counts
            np.add.at(
                bins.ravel(), places * len(BIN_STARTS) + np.searchsorted(BIN_STARTS, counts, "right") - 1, 1
            )
        for name, values in column.items():
            in_table = np.zeros(len(targets), np.int64)
            np.add.at(in_table, places, values.astype(np.int64))
            sums[name] = sums.get(name, 0) + in_table.astype(object)  # paths can outgrow 64 bits
        for name, scores in lists.items():
            most = min(longest, MOST_SOLUTIONS_LISTED) if name == "most_solutions" else longest
            leaders.setdefault(name, Leaders(len(targets), most)).add(table.select(shown), places, scores)

    listed = {name: each.by_target() for name, each in leaders.items()}
    for place, target in enumerate(spec.targets):
        group: Summary = {"n_cards": size, "target": target} | {name: sums[name][place] for name in sums}
        group["share_of_hands"] = round(group["solvable"] / group["hands"], 6)
        group["share_of_deals"] = round(group["solvable_deals"] / group["deals"], 6)
        if spec.count_distinct:
            group["distribution"] = [
                [int(BIN_STARTS[i]), int(BIN_STARTS[i + 1]) - 1, int(bins[place, i])]
                for i in np.flatnonzero(bins[place])
            ]
        group |= {name: rows[place] for name, rows in listed.items()}
        group["unsolvable_hands"] = [row["hand"] for row in group["unsolvable_hands"]]
        yield group
