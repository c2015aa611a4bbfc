"""Remembers the first core of each operand in the tables, so that it is sought once for all hands.

Parts, splits and operands come in the same order in every hand that holds them. So the core that `frames`
finds first depends only on the multiset, the value and the kind of node. The table of {3 7 25} lists the
factor 178, whose first core is 3+7*25. That is remembered as tokens that count cards within the multiset:
card 0, card 1, card 2, times, plus. In the hand 1 3 4 7 9 25 these cards are at positions 1, 3 and 5.

The cores are kept in a buffer that runs beside `ValueTables.n`, so its length has nothing to do with the targets.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.search.core_iterator import next_core
from pipeline.engine.search.encoder import NO_OPERATOR, EncoderScratch, encode_core
from pipeline.engine.tables.nodes import Workspace, begin_node
from pipeline.engine.tables.value_tables import ValueTables, operand_range
from pipeline.engine.tables.values import SUM
from pipeline.engine.text.postfix import DIVIDE

TOKEN_BITS = DIVIDE.bit_length()
TOKEN_VALUES = 1 << TOKEN_BITS

NOT_SOUGHT = 0


class FirstCoreCache(NamedTuple):
    packed: Ints  # by operand: its tokens with the first in the lowest bits, or NOT_SOUGHT
    meanings: Ints  # by part, then by remembered token: the token that it stands for in the present hand


@inlined
def fill_token_map(tables: ValueTables, work: Workspace, known: FirstCoreCache) -> None:
    """Note where in the present hand the cards of each listed part are. An operator stands for itself."""
    for place in range(1, work.parts.size_ends[min(tables.list_depth, work.parts.hand[0].size)]):
        part = work.parts.ordered[place]
        for token in range(TOKEN_VALUES):
            known.meanings[TOKEN_VALUES * part + token] = token
        at = TOKEN_VALUES * part
        for position in range(work.parts.hand[0].size):
            if work.parts.of[part].bits >> position & 1:
                known.meanings[at] = position
                at += 1


@inlined
def encode_first_core(
    tables: ValueTables,
    work: Workspace,
    draft: EncoderScratch,
    known: FirstCoreCache,
    part: int,
    index: int,
    tokens: Ints,
    at: int,
) -> int:
    """Add the first core of a part's operand to some tokens, and return where they then end."""
    size = work.parts.of[part].size
    packed = int(known.packed[index])
    if packed == NOT_SOUGHT and size > 1:  # a lone card is token 0
        packed = known.packed[index] = seek(tables, work, draft, known, part, index, tokens, at)
    for i in range(2 * size - 1):
        tokens[at + i] = known.meanings[TOKEN_VALUES * part + (packed >> TOKEN_BITS * i & TOKEN_VALUES - 1)]
    return at + 2 * size - 1


@kernel
def seek(
    tables: ValueTables,
    work: Workspace,
    draft: EncoderScratch,
    known: FirstCoreCache,
    part: int,
    index: int,
    tokens: Ints,
    at: int,
) -> int:
    """The first core of an operand, packed. The tokens from `at` on serve as scratch space."""
    own, n, d = work.parts.of[part], tables.n[index], tables.d[index]
    is_sum = index >= operand_range(tables, own.table, SUM)[1]
    if not is_sum:  # Wind every frame past its last split, so that the sums are over and products come next.
        for level in range(own.size - 1):
            begin_node(work, level, part, SUM, n, d, 1)
            draft.frames[level].split = len(work.parts.splits)
    next_core(tables, work, draft.frames, part, n, d, is_sum)
    packed = 0
    for i in range(encode_core(work, draft, part, NO_OPERATOR, tokens, at) - 1, at - 1, -1):
        token = 0 if tokens[i] < work.parts.hand[0].size else int(tokens[i])
        while known.meanings[TOKEN_VALUES * part + token] != tokens[i]:
            token += 1
        packed = packed << TOKEN_BITS | token
    return packed
