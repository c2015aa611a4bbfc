"""Values with their postings, and the sorting that brings equal values together."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.by_value.unions import DenseVector, SparseVector, add_weight, drain_vector, make_vector
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel


class Postings(NamedTuple):
    """Value i is n[i]/d[i], and its postings are those from `starts[i]` up to `starts[i + 1]`."""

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
    return SparseVector(
        size, postings.multisets, postings.weights, postings.starts[value], postings.starts[value + 1]
    )


def trim_postings(postings: Postings, values: int) -> Postings:
    """Just the first values, without the room that was left over."""
    n, d, starts, multisets, weights = postings
    return Postings(
        n[:values], d[:values], starts[: values + 1], multisets[: starts[values]], weights[: starts[values]]
    )


def concatenate_postings(allocator: Allocator, pieces: list[Postings]) -> Postings:
    """The values of one piece after another."""
    n, d, _, multisets, weights = (allocator.concatenate(buffers) for buffers in zip(*pieces, strict=True))
    lengths = np.concatenate([[0], *(np.diff(piece.starts) for piece in pieces)])
    return Postings(n, d, allocator.copy(lengths.cumsum()), multisets, weights)


def merge_postings(backend: Backend, loose: Postings, multisets: int, low: bool) -> Postings:
    """Merge the equal values of a list, which has postings among some number of multisets.

    The result is in ascending order and in lowest terms. `low` says that the values are low enough for a
    table (see `values`). Higher ones may round alike: they are kept apart, but their order is arbitrary.
    """
    allocator = backend.allocator
    n, d = (np.asarray(each, None if backend.compiled else object) for each in (loose.n, loose.d))
    quotients = n / d if backend.compiled else np.frompyfunc(Fraction, 2, 1)(n, d)
    order = np.argsort(quotients)
    identities = [quotients] if low else _in_lowest_terms(n, d)
    firsts = np.flatnonzero(np.any([np.diff(each[order], prepend=-1) != 0 for each in identities], axis=0))
    n, d = _in_lowest_terms(n[order[firsts]], d[order[firsts]])
    result = make_postings(allocator, len(firsts), len(loose.multisets) + 1)
    result = result._replace(n=allocator.copy(n, np.float64), d=allocator.copy(d, np.float64))
    groups = allocator.copy(np.append(firsts, len(order)))
    backend.run(
        merge_values,
        loose,
        allocator.copy(order),
        groups,
        make_vector(allocator, multisets),
        result,
    )
    return trim_postings(result, len(firsts))


def _in_lowest_terms(n: NDArray[Any], d: NDArray[Any]) -> list[NDArray[Any]]:
    n, d = (each if each.dtype == object else each.astype(np.int64) for each in (n, d))
    common = np.gcd(n, d)
    return [n // common, d // common]


@kernel
def merge_values(loose: Postings, order: Ints, groups: Ints, sums: DenseVector, result: Postings) -> None:
    """Add up the postings of each group of values. They come out in order of multiset."""
    for group in range(len(groups) - 1):
        for place in range(groups[group], groups[group + 1]):
            for at in range(loose.starts[order[place]], loose.starts[order[place] + 1]):
                add_weight(sums, loose.multisets[at], loose.weights[at])
        result.starts[group + 1] = drain_vector(sums, result.multisets, result.weights, result.starts[group])
