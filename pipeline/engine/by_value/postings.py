"""Lists of values with their postings, and the merging of equal values."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.by_value.unions import DenseVector, SparseVector, add_weight, drain_vector
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel


class Postings(NamedTuple):
    """A CSR matrix with a row per value. Row i is n[i]/d[i], with postings `starts[i]` to `starts[i + 1]`."""

    n: Numbers
    d: Numbers
    starts: Ints
    multisets: Ints
    weights: Ints  # 32 bits hold them, as they count expressions of at most five cards


def make_postings(allocator: Allocator, values: int, postings: int) -> Postings:
    lists = (allocator.ints(postings, np.int32) for _ in range(2))
    return Postings(allocator.numbers(values), allocator.numbers(values), allocator.ints(values + 1), *lists)


@inlined
def postings_of(postings: Postings, size: int, value: int) -> SparseVector:
    first, end = postings.starts[value], postings.starts[value + 1]
    return SparseVector(size, postings.multisets, postings.weights, first, end)


def trim_postings(postings: Postings, values: int) -> Postings:
    """Return the first `values` rows, without the unused capacity."""
    n, d, starts, multisets, weights = postings
    end = starts[values]
    return Postings(n[:values], d[:values], starts[: values + 1], multisets[:end], weights[:end])


def concatenate_postings(allocator: Allocator, chunks: list[Postings]) -> Postings:
    n, d, _, multisets, weights = (allocator.concatenate(buffers) for buffers in zip(*chunks, strict=True))
    lengths = np.concatenate([[0], *(np.diff(chunk.starts) for chunk in chunks)])
    return Postings(n, d, allocator.copy(lengths.cumsum()), multisets, weights)


def merge_postings(backend: Backend, unmerged: Postings, sums: DenseVector, fits_table: bool) -> Postings:
    """Merge the equal values of a list. `sums` is an empty vector that can hold its postings.

    The result is in ascending order and in lowest terms. `fits_table` says that the values are within
    `values.MAX_TABLE_HEIGHT`. Higher ones may round to the same double: they are kept apart, but their order
    is arbitrary.
    """
    allocator = backend.allocator
    n, d = (np.asarray(each, None if backend.compiled else object) for each in (unmerged.n, unmerged.d))
    quotients = n / d if backend.compiled else np.frompyfunc(Fraction, 2, 1)(n, d)
    order = np.argsort(quotients)
    identities = [quotients] if fits_table else _in_lowest_terms(n, d)
    firsts = np.flatnonzero(np.any([np.diff(each[order], prepend=-1) != 0 for each in identities], axis=0))
    n, d = _in_lowest_terms(n[order[firsts]], d[order[firsts]])
    result = make_postings(allocator, len(firsts), len(unmerged.multisets) + 1)
    result = result._replace(n=allocator.copy(n, np.float64), d=allocator.copy(d, np.float64))
    groups = allocator.copy(np.append(firsts, len(order)))
    backend.run(merge_values, unmerged, allocator.copy(order), groups, sums, result)
    return trim_postings(result, len(firsts))


def _in_lowest_terms(n: NDArray[Any], d: NDArray[Any]) -> list[NDArray[Any]]:
    n, d = (each if each.dtype == object else each.astype(np.int64) for each in (n, d))
    common = np.gcd(n, d)
    return [n // common, d // common]


@kernel
def merge_values(unmerged: Postings, order: Ints, groups: Ints, sums: DenseVector, result: Postings) -> None:
    """Sum the postings of each group of values. The results are in order of multiset id."""
    for group in range(len(groups) - 1):
        for i in range(groups[group], groups[group + 1]):
            for posting in range(unmerged.starts[order[i]], unmerged.starts[order[i] + 1]):
                add_weight(sums, unmerged.multisets[posting], unmerged.weights[posting])
        result.starts[group + 1] = drain_vector(sums, result.multisets, result.weights, result.starts[group])
