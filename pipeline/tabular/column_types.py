"""Infers the Arrow type of a column read from JSON or a workbook, so that it can be written as Parquet.

Arrow's own inference is unsuitable: it needs the whole column at once, and it converts `true` to 1.0 if the
column also contains 0.5.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain
from types import NoneType
from typing import Any

import pyarrow as pa

from pipeline.tabular.cells import escape_surrogates

MAX_DEPTH = 20
"""No type is inferred for values nested deeper than this."""

_SCALAR_TYPES = {
    bool: pa.bool_(),
    float: pa.float64(),
    str: pa.string(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}


class TypeInferrer:
    """Infers the common type of a column's values, which are added in batches.

    >>> inferrer = TypeInferrer()
    >>> inferrer.add([None, [1]]), inferrer.add([[0.5]])
    (None, None)
    >>> print(inferrer.arrow_type())
    list<item: double>
    """

    def __init__(self, depth: int = 0) -> None:
        self.fields: dict[str, TypeInferrer] = {}  # for object values, by key in first-seen order
        self._items: TypeInferrer | None = None  # for the items of list values
        self._types: set[type] = set()
        self._max_magnitude = 0  # the largest magnitude of any integer
        self._depth = depth
        self._representable = depth <= MAX_DEPTH

    def add(self, values: Sequence[Any]) -> None:
        types = set(map(type, values))
        self._types |= types - {NoneType}
        if not self._representable:
            return
        for value_type in types & {int, str, list, dict}:
            of_type = values if len(types) == 1 else [value for value in values if type(value) is value_type]
            self._add_of_type(value_type, of_type)

    def _add_of_type(self, value_type: type, values: Sequence[Any]) -> None:
        if value_type is int:
            self._max_magnitude = max(self._max_magnitude, max(values), ~min(values))
        elif value_type is str:
            non_ascii = (text for text in values if not text.isascii())
            self._representable &= all(escape_surrogates(text) == text for text in non_ascii)
        elif value_type is list:
            self._items = self._items or TypeInferrer(self._depth + 1)
            self._items.add(list(chain.from_iterable(values)))
        else:
            by_name = defaultdict(list)
            for name, value in chain.from_iterable(map(dict.items, values)):
                by_name[name].append(value)
            for name, field_values in by_name.items():
                self.fields.setdefault(name, TypeInferrer(self._depth + 1)).add(field_values)

    def arrow_type(self) -> pa.DataType | None:
        """Return the inferred type, or None if no single type can represent every value exactly."""
        if not self._representable:
            return None
        if self._types == {int, float}:
            return pa.float64() if self._max_magnitude < 2**53 else None
        if len(self._types) != 1:
            return None if self._types else pa.null()
        [value_type] = self._types
        if value_type is int:
            return pa.int64() if self._max_magnitude < 2**63 else None
        if self._items:
            item_type = self._items.arrow_type()
            return None if item_type is None else pa.list_(item_type)
        if self.fields:
            types = {name: inferrer.arrow_type() for name, inferrer in self.fields.items()}
            has_valid_names = all(escape_surrogates(name) == name for name in types)
            representable = has_valid_names and all(dtype is not None for dtype in types.values())
            return pa.struct(types) if representable else None
        return _SCALAR_TYPES.get(value_type)
