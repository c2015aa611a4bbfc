"""Finds the Parquet type that holds all the cells of a column of JSON or of a workbook.

Arrow's own inference will not do. It needs the whole column at once, and it turns `true` beside 0.5 into 1.0.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain
from types import NoneType
from typing import Any

import pyarrow as pa

from pipeline.tabular.cells import encodable

DEEPEST = 20
"""Values that are nested deeper than this get no type."""

_SIMPLE_TYPES = {
    bool: pa.bool_(),
    float: pa.float64(),
    str: pa.string(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}


class TypeFinder:
    """Is shown a column's values, some at a time, and then says what type they share.

    >>> finder = TypeFinder()
    >>> finder.add([None, [1]]), finder.add([[0.5]])
    (None, None)
    >>> print(finder.arrow_type())
    list<item: double>
    """

    def __init__(self, depth: int = 0) -> None:
        self.fields: dict[str, TypeFinder] = {}  # those of its objects, in the order that they first came
        self._items: TypeFinder | None = None  # those of its lists
        self._kinds: set[type] = set()
        self._largest = 0  # of its whole numbers, without the sign
        self._depth = depth
        self._fits = depth <= DEEPEST

    def add(self, values: Sequence[Any]) -> None:
        kinds = set(map(type, values))
        self._kinds |= kinds - {NoneType}
        if not self._fits:
            return
        for kind in kinds & {int, str, list, dict}:
            self._look_into(
                kind, values if len(kinds) == 1 else [each for each in values if type(each) is kind]
            )

    def _look_into(self, kind: type, values: Sequence[Any]) -> None:
        if kind is int:
            self._largest = max(self._largest, max(values), ~min(values))
        elif kind is str:
            self._fits &= all(encodable(text) == text for text in values if not text.isascii())
        elif kind is list:
            self._items = self._items or TypeFinder(self._depth + 1)
            self._items.add(list(chain.from_iterable(values)))
        else:
            by_name = defaultdict(list)
            for name, value in chain.from_iterable(map(dict.items, values)):
                by_name[name].append(value)
            for name, some in by_name.items():
                self.fields.setdefault(name, TypeFinder(self._depth + 1)).add(some)

    def arrow_type(self) -> pa.DataType | None:
        """None if no one type holds every value unchanged."""
        if not self._fits:
            return None
        if self._kinds == {int, float}:
            return pa.float64() if self._largest < 2**53 else None
        if len(self._kinds) != 1:
            return None if self._kinds else pa.null()
        [kind] = self._kinds
        if kind is int:
            return pa.int64() if self._largest < 2**63 else None
        if self._items:
            items = self._items.arrow_type()
            return None if items is None else pa.list_(items)
        if self.fields:
            types = {name: finder.arrow_type() for name, finder in self.fields.items()}
            fits = all(kind is not None and encodable(name) == name for name, kind in types.items())
            return pa.struct(types) if fits else None
        return _SIMPLE_TYPES.get(kind)
