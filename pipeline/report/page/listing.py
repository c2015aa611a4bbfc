"""Lays out the lists of notable hands."""

from markupsafe import Markup

from pipeline.report.page.findings import Groups
from pipeline.report.page.html import tag
from pipeline.report.page.notable import Row
from pipeline.report.page.words import Words
from pipeline.report.summary import total

SHOWN = {"unsolvable": 36}
SHOWN_OTHERWISE = 6
"""Entries in view before a list is unfolded."""

_SIGNS = str.maketrans({"+": " + ", "-": " − ", "*": " × ", "/": " ÷ "})


def notable_hands(lists: dict[str, list[Row]], groups: Groups, say: Words) -> Markup:
    panels = []
    for name, rows in lists.items():
        entries = [_entry(row, name, len(groups) > 1, say) for row in rows]
        shown = SHOWN.get(name, SHOWN_OTHERWISE)
        parts = [tag("ul", *entries[:shown])]
        if rest := entries[shown:]:
            parts.append(tag("details", tag("summary", say("more", count=len(rest))), tag("ul", *rest)))
        note = tag("p.note", _note(name, rows, groups, say))
        panels.append(tag(f"section.list.{name}", tag("h3", say(name)), note, *parts))
    return tag("div.lists", *panels)


def _note(name: str, rows: list[Row], groups: Groups, say: Words) -> str:
    if name == "most_solutions":
        return say("most_note")
    if name == "hardest":
        if "difficulty" in rows[0]:
            return say("hardest_by_model")
        tests = {
            "by_fractions": rows[0]["needs_fractions"],
            "by_fewest": "n_distinct" in rows[0],
            "by_longest": "solution" in rows[0],
        }
        return say("hardest_unrated", order=say("then").join(say(test) for test in tests if tests[test]))
    count = (
        total(groups, "hands") - total(groups, "solvable") if name == "unsolvable" else total(groups, name)
    )
    return say("count" if count == len(rows) else "list_some", count=count, shown=len(rows))


def _entry(row: Row, name: str, with_target: bool, say: Words) -> Markup:
    goal = [tag("span.goal", f"→ {row['target']}")] if with_target else []
    cards = [row["hand"]] if name == "unsolvable" else [tag("i", card) for card in row["hand"].split()]
    spaced = [part for card in cards for part in (card, " ")]
    parts = [tag("button.hand", *spaced, *goal, data_hand=row["hand"], data_target=row["target"])]
    if row.get("solution"):
        parts.append(tag("span.sum", row["solution"].translate(_SIGNS)))
    if name == "hardest" and "difficulty" in row:
        parts.append(tag("b", f"{row['difficulty']:,.0f}"))
    elif name in ("hardest", "most_solutions") and "n_distinct" in row:
        parts.append(tag("b", say.solutions(row["n_distinct"])))
    return tag("li", *parts)
