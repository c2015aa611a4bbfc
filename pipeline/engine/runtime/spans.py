"""Passes buffers to compiled code as *spans*: an address and a length.

Numba represents a NumPy array with seven words, and kernels pass a dozen buffers to one another. Spans make
those calls cheaper to compile and to run, and skip the test for a negative index on each access. They support
only indexing and `len`. With NUMBA_BOUNDSCHECK=1, each index is checked.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox
from numba.np.arrayobj import load_item, store_item

from pipeline.engine.runtime.cancellation import is_cancelled
from pipeline.engine.runtime.kernel import prefetch
from pipeline.engine.runtime.wide_type import array_type


class SpanType(types.Type):  # type: ignore[misc]
    def __init__(self, array: Any) -> None:
        self.array = array
        super().__init__(f"span({array.dtype})")


class Span:
    """Wraps a contiguous array so that a kernel receives it as a span."""

    def __init__(self, array: np.ndarray[Any, Any]) -> None:
        assert array.ndim == 1 and array.flags.c_contiguous
        self.array, self.address, self.length = array, array.ctypes.data, len(array)
        self._numba_type_ = _span_type(array.dtype)


@cache
def _span_type(dtype: np.dtype[Any]) -> SpanType:
    return SpanType(array_type(dtype))


def with_spans(argument: Any) -> Any:
    """Return the argument with each array in it wrapped as a span, including those in named tuples."""
    if isinstance(argument, np.ndarray):
        return Span(argument)
    return argument._make(map(with_spans, argument)) if hasattr(argument, "_make") else argument


@register_model(SpanType)
class _SpanModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("data", types.CPointer(span.array.dtype)), ("length", types.intp)])


def _unbox(span: SpanType, source: Any, unboxer: Any) -> Any:
    def integer(name: str) -> Any:
        attribute = unboxer.pyapi.object_getattr_string(source, name)
        value = unboxer.pyapi.long_as_longlong(attribute)
        unboxer.pyapi.decref(attribute)
        return value

    fields = cgutils.create_struct_proxy(span)(unboxer.context, unboxer.builder)
    fields.data = unboxer.builder.inttoptr(integer("address"), fields.data.type)
    fields.length = integer("length")
    return NativeValue(fields._getvalue())


def _pointer(context: Any, builder: Any, span: Any, index: Any) -> Any:
    if numba.config.BOUNDSCHECK:
        with builder.if_then(builder.icmp_unsigned(">=", index, builder.extract_value(span, 1))):
            context.call_conv.return_user_exc(builder, IndexError, ("index is outside its span",))
    return builder.gep(builder.extract_value(span, 0), [index], inbounds=True)


def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return load_item(context, builder, signature.args[0].array, _pointer(context, builder, *args))


def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    store_item(context, builder, signature.args[0].array, args[2], _pointer(context, builder, *args[:2]))


def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


def _define(operation: Any, signature_for: Callable[[Any, Any], Any], code: Any, *others: Any) -> None:
    """Register an operation on spans. `signature_for` takes the types of the span and of its items."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_for(args[0], args[0].array.dtype) if isinstance(args[0], SpanType) else None

    infer_global(operation)(Template)
    lower_builtin(operation, SpanType, *others)(code)


def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = builder.bitcast(_pointer(context, builder, *args), cgutils.voidptr_t)
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    llvm_prefetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    to_read, every_cache, data = map(cgutils.int32_t, (0, 3, 1))
    builder.call(llvm_prefetch, [address, to_read, every_cache, data])


def _is_cancelled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Read a flag that another thread writes. Unless the read is atomic, LLVM hoists it out of loops."""
    flag = builder.load_atomic(builder.extract_value(args[0], 0), "monotonic", align=8)
    return builder.icmp_unsigned("!=", flag, flag.type(0))


unbox(SpanType)(_unbox)
_define(is_cancelled, lambda span, item: types.boolean(span), _is_cancelled)
_define(prefetch, lambda span, item: types.none(span, types.intp), _prefetch, types.intp)
_define(operator.getitem, lambda span, item: item(span, types.intp), _get, types.intp)
_define(operator.setitem, lambda span, item: types.none(span, types.intp, item), _set, types.intp, types.Any)
_define(len, lambda span, item: types.intp(span), _length)
