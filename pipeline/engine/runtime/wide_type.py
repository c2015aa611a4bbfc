"""Adds a Numba type for *wide numbers*: signed 256-bit integers that kernels use in place of doubles.

A wide number supports addition, subtraction, multiplication and comparison, with another wide number or with
any small whole number. `int` gives its lowest 64 bits, and `float` gives a nearby double.
`tables.wide_values` builds division on those operations.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.datamodel.models import PrimitiveModel, RecordModel
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, register_model

from pipeline.engine.runtime.allocators import WIDE_DTYPE

BITS = 8 * WIDE_DTYPE.itemsize
_LLVM_WIDE, _LLVM_WORD, _LLVM_DOUBLE = ir.IntType(BITS), ir.IntType(64), ir.DoubleType()

_NARROW = (types.Integer, types.Float, types.Boolean)
"""A value of one of these types is promoted when it is combined with a wide number."""


class WideType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _NARROW) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, _NARROW) else None


class WideRecordType(types.Record):  # type: ignore[misc]
    """A record with wide fields. Numba asks a record for its NumPy type only to learn its size."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"V{self.size}")


wide = WideType("wide")
register_model(WideType)(lambda manager, kind: PrimitiveModel(manager, kind, _LLVM_WIDE))
register_model(WideRecordType)(RecordModel)


def array_type(dtype: np.dtype[Any]) -> Any:
    """Return Numba's type for a buffer. NumPy does not align wide numbers as LLVM would expect."""
    if dtype == WIDE_DTYPE:
        return types.Array(wide, 1, "C", aligned=False)
    fields: Any = dtype.fields or {}
    if not any(kind == WIDE_DTYPE for kind, _ in fields.values()):
        return types.Array(numba.from_dtype(dtype), 1, "C")
    layout = [(name, {"type": array_type(kind).dtype, "offset": at}) for name, (kind, at) in fields.items()]
    return types.Array(WideRecordType(layout, dtype.itemsize, aligned=False), 1, "C", aligned=False)


def _widen(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return builder.sext(context.cast(builder, value, source, types.int64), _LLVM_WIDE)


def _define(operation: Any, operands: int, result: Any, code: Callable[..., Any]) -> None:
    """Register an operation that applies whenever one of its operands is wide."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return result(*[wide] * operands) if wide in args else None

    infer_global(operation)(Template)
    lower_builtin(operation, *[WideType] * operands)(lambda context, builder, _, args: code(builder, *args))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.icmp_signed(symbol, a, b)


def _absolute(builder: Any, value: Any) -> Any:
    return builder.select(builder.icmp_signed("<", value, _LLVM_WIDE(0)), builder.neg(value), value)


def _as_double(builder: Any, value: Any) -> Any:
    """Convert a non-negative wide number to a double, by summing its 64-bit words."""
    total = _LLVM_DOUBLE(0)
    for shift in range(0, BITS, 64):
        word = builder.uitofp(builder.trunc(builder.lshr(value, _LLVM_WIDE(shift)), _LLVM_WORD), _LLVM_DOUBLE)
        total = builder.fadd(total, builder.fmul(word, _LLVM_DOUBLE(2.0**shift)))
    return total


for _narrow in _NARROW:
    lower_cast(_narrow, WideType)(_widen)
for _name in ("add", "sub", "mul"):
    for _operation in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_operation, 2, wide, getattr(ir.IRBuilder, _name))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), 2, types.boolean, _comparison(_symbol))
_define(abs, 1, wide, _absolute)
_define(int, 1, types.int64, lambda builder, value: builder.trunc(value, _LLVM_WORD))
_define(float, 1, types.float64, _as_double)
