"""Counts the cores of all multisets of a size at once, by querying each value only once.

**Why it is fast.** The per-hand search asks thousands of tables the same question, such as "can you make 6?",
and most say no. Here an *inverted index* answers that question once for the whole deck. The answer is a list
of *postings*: each multiset that makes the value, with its number of cores as a weight. So the search runs
over values alone, and is shared by all hands. Multisets come in only when it has found operands that fit
together. Their postings are then multiplied like polynomials, because any multiset for one operand goes with
any multiset for the other, provided that the deck has the cards.

**The method.** Take five cards, the target 24, and an index of up to two cards, which is its *depth*.

1. The index says that one card makes 3 as {3}, and that two cards make 3 as a factor with {1 2}, {1 4}, {2 5}
   and so on.
2. A node has at most one operand with more than half of the core's cards. Follow such operands from the root
   until a node has none. That node is the *centroid*, and each of its operands is small enough for the index.
   The *path cards*, in the other operands along the way, only determine the value that it must have. In
   8*(1-10+2*6), the card 8 leaves the other four to make the sum 3. That is a *required value*, and {8} is
   one of its postings.
3. So a core is a required value and the centroid's operands, each of which is a value with postings. The one
   with the most cards is the *pivot*, here the term 12. The required value wins a tie, and of two operands
   the higher wins. The required value is also the pivot if it has many cards, or if every operand is a lone
   card.
4. For each pivot, a search finds all the values that can go with it. The required value 3 and the term 12
   leave two cards to make -9, and the index says that the card 1 can be their first operand. The postings of
   those values give {1 8 10}, which is added to the pivot's *remainder*: a vector of counts over the
   multisets of three cards.
5. The pivot's postings are multiplied by its remainder, so {1 8 10} joins {2 6} and {3 4}. The pivot has by
   far the most postings, and this way they are multiplied once, rather than once for each combination of
   values.
6. A hand's count is the sum of the cores of each subset whose leftover can be spent. That is one more product
   of vectors.

The cores with one type of pivot are a *work unit*, which can be split into *partitions*. Their counts add up,
so a job can give them to its workers in any order.

**Why it is exact.** Each core has exactly one centroid and one pivot, and `nodes` adds operands in a fixed
order, so each core is counted once. Values are compared exactly, within the bounds in `values`. The index's
filters have false positives, but no false negatives.

No count can overflow or round, either. A core of k cards can be written as k - 1 steps, each of which is a+b,
|a-b|, a*b, a/b or b/a, and there are 1*3*5*...*(2k - 3) ways to bracket the cards. Summed over all the
subsets of eleven cards, that allows fewer than 7.2e15 cores. Every weight, product and partial sum here
counts some of the cores of one multiset, and nothing is ever subtracted. So all are under 2^53, which is
9.0e15, and doubles hold them exactly, in whatever order they are added. The bound does not cover twelve
cards.

The modules, in reading order:

- `unions`, `postings`: vectors over multisets, their product, and values with postings.
- `inverted_index`: the layout of the index (step 1).
- `expansions`: builds a node from the index's operands, and multiplies out their postings.
- `index_builder`: builds the index from the value tables.
- `required_values`: lists the required values of a target (step 2).
- `pivots`: the work units, and the main kernel, which loops over pivots (step 3).
- `centroid_search`: computes a pivot's remainder (step 4).
- `products`: multiplies pivots by remainders, as sparse or dense matrices (step 5).
- `counter`: drives all this, and accounts for leftovers (step 6).
"""
