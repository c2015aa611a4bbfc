"""Builds markup. Whatever is not markup already is escaped, so that text stays text."""

import json
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """An element. A name such as "p.note" gives it classes, and an attribute that is False is left out.

    >>> print(tag("p.note", "1 < 2", data_hand='"', hidden=False))
    <p class="note" data-hand="&#34;">1 &lt; 2</p>
    """
    name, *classes = name.split(".")
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"'
        for key, value in ({"class": " ".join(classes) or False} | attributes).items()
        if value is not False
    )
    return Markup(f"<{name}{written}>{''.join(map(escape, children))}</{name}>")


def joined(parts: Iterable[str]) -> Markup:
    return Markup("\n").join(parts)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return tag(
        "table",
        tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in head))),
        tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows)),
    )


def script_data(data: object) -> Markup:
    """JSON that cannot end the `<script>` element that holds it."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c"))
