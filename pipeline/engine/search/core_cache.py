"""Caches the first core of each operand in the tables, so that it is searched for once for all hands.

Subsets, splits and operands come in the same order in every hand that holds them. So the first core from
`core_iterator` depends only on the multiset, the value and the kind of node. The table of {3 7 25} lists the
factor 178, whose first core is 3+7*25. That is cached as tokens that number the cards within the multiset:
card 0, card 1, card 2, times, plus. In the hand 1 3 4 7 9 25 these cards are at positions 1, 3 and 5.

The cache is a buffer parallel to `ValueTables.n`, so its size does not depend on the targets.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.core_iterator import next_core
from pipeline.engine.search.encoder import NO_OPERATOR, EncoderScratch, encode_core
from pipeline.engine.tables.nodes import Workspace, begin_node
from pipeline.engine.tables.value_tables import ValueTables, operand_range
from pipeline.engine.tables.values import SUM
from pipeline.engine.text import DIVIDE

TOKEN_BITS = DIVIDE.bit_length()
TOKEN_VALUES = 1 << TOKEN_BITS

NOT_CACHED = 0


class FirstCoreCache(NamedTuple):
    packed: Ints  # by operand: its tokens with the first in the lowest bits, or NOT_CACHED
    token_map: Ints  # by subset, then by cached token: the corresponding token in the current hand


@inlined
def fill_token_map(tables: ValueTables, work: Workspace, cache: FirstCoreCache) -> None:
    """Map the cards of each listed subset to their positions in the hand, and each operator to itself."""
    for order in range(1, work.subsets.size_ends[min(tables.list_depth, work.subsets.hand[0].size)]):
        subset = work.subsets.ordered[order]
        for token in range(TOKEN_VALUES):
            cache.token_map[TOKEN_VALUES * subset + token] = token
        offset = TOKEN_VALUES * subset
        for position in range(work.subsets.hand[0].size):
            if (work.subsets.of[subset].mask >> position) & 1:
                cache.token_map[offset] = position
                offset += 1


@inlined
def encode_first_core(
    tables: ValueTables,
    work: Workspace,
    encoder: EncoderScratch,
    cache: FirstCoreCache,
    subset: int,
    index: int,
    tokens: Ints,
    offset: int,
) -> int:
    """Write the first core of a subset's operand to `tokens` at `offset`. Return where it ends."""
    size = work.subsets.of[subset].size
    packed = int(cache.packed[index])
    if packed == NOT_CACHED and size > 1:  # a lone card is token 0
        packed = find_first_core(tables, work, encoder, cache, subset, index, tokens, offset)
        cache.packed[index] = packed
    for i in range(2 * size - 1):
        token = (packed >> (TOKEN_BITS * i)) & (TOKEN_VALUES - 1)
        tokens[offset + i] = cache.token_map[TOKEN_VALUES * subset + token]
    return offset + 2 * size - 1


@kernel
def find_first_core(
    tables: ValueTables,
    work: Workspace,
    encoder: EncoderScratch,
    cache: FirstCoreCache,
    subset: int,
    index: int,
    tokens: Ints,
    offset: int,
) -> int:
    """Return the packed first core of an operand. `tokens` is used as scratch space from `offset` on."""
    info, n, d = work.subsets.of[subset], tables.n[index], tables.d[index]
    is_sum = index >= operand_range(tables, info.table, SUM)[1]
    if not is_sum:  # Move every frame past its last split, to skip the sums and start on the products.
        for level in range(info.size - 1):
            begin_node(work, level, subset, SUM, n, d, 1)
            encoder.frames[level].split = len(work.subsets.splits)
    next_core(tables, work, encoder.frames, subset, n, d, is_sum)
    packed = 0
    for i in range(encode_core(work, encoder, subset, NO_OPERATOR, tokens, offset) - 1, offset - 1, -1):
        token = 0 if tokens[i] < work.subsets.hand[0].size else int(tokens[i])
        while cache.token_map[TOKEN_VALUES * subset + token] != tokens[i]:
            token += 1
        packed = packed << TOKEN_BITS | token
    return packed
