r"""Counts the cores of all hands of a size at once, by searching over values instead of over cards.

**Why it is fast.** The per-hand search asks thousands of tables the same question, such as "can you make 6?",
and most say no. Here one look-up in an *inverted index* answers that question for the whole deck. The answer
is a list of *postings*: each multiset that makes the value, with its number of cores as a weight. So a single
search over values serves all hands. When some values fit together, their postings are multiplied like
polynomials: any multiset for one value goes with any multiset for another, if the deck has the cards.

Multiplying out every combination would take far longer than the search, so the distributive law is used. If a
long list of postings P goes with each of a, b and c, the code computes P*(a + b + c), not P*a + P*b + P*c.

**The shape of a core.** A core is a tree whose leaves are cards. Each *node* is a sum or a product, and its
children are its *operands*: the *terms* of a sum, or the *factors* of a product. Sums and products alternate,
so a term is a card or a product, and a factor is a card or a sum. This is 8*(1-10+2*6), for the target 24:

          product = 24
          /         \
         8         sum = 3              8 is a path card, this sum is the centroid, and 3 is its value
                  /   |   \
                 1  -10   product = 12       this operand is the pivot
                           /    \
                          2      6

At most one operand of a node has more than half of the core's cards. Follow such operands down from the root
until a node has none: that node is the *centroid*. Each of its operands has at most half of the cards, so an
index of multisets of up to that size, its *depth*, covers them all. The cards outside the centroid are the
*path cards*. All that they do is fix the *centroid value*, which is the value that the centroid must have.

**The method**, for five cards, the target 24, and an index of depth two:

1. Build the index. For example, the postings of the term 12 with two cards are {2 6} and {3 4}.
2. List the centroid values. The postings of one are the path cards that lead to it, so the sum 3 has the
   posting {8}, because 8*3 is 24. The core above is now four values, each with its postings:

       the centroid value 3    {8}
       the term 1              {1}
       the term -10            {10}
       the term 12             {2 6}, {3 4}

3. One of those values is the core's *pivot*, which is the P above. It is normally the one whose postings have
   the most cards, here the term 12. `work_units` has the exact rule.
4. For each pivot, find all the values that can go with it. To make the sum 3 with the term 12, the two
   remaining cards must add -9, and the index leads to the terms 1 and -10. The postings {8}, {1} and {10}
   multiply to {1 8 10}. That is added to the pivot's *remainder*, which is the a + b + c above: a vector of
   counts over the multisets of three cards.
5. Multiply the pivot's postings by its remainder. So {1 8 10} joins {2 6} and {3 4}, and each of the two
   resulting multisets of five cards gains a core.
6. A hand's count is the sum of the cores of each subset whose leftover can be spent. That is one more product
   of vectors.

**Several targets.** The search for a centroid depends on its value, and not on the target that led to it. So
a *block* of targets shares one list of centroid values, in which each posting also names its target. The sum
3 then has the postings (24, {8}) and (27, {9}), and it is searched once for both. Each vector of counts has a
part for each target. One target is simply a block of one.

A *work unit* has the cores of one size whose pivots have the same role and the same number of cards. It can
be split into *partitions*. Their counts add up, so a job can give them to its workers in any order.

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

- `../tables/nodes`: the rules for building a node, which this package shares with the per-hand search.
- `unions`, `postings`: vectors over multisets, their product, and values with postings.
- `inverted_index`: the layout of the index (step 1).
- `expansions`: builds a node from the index's operands, and multiplies out their postings.
- `index_builder`: builds the index from the value tables.
- `centroid_values`: lists the centroid values of some targets (step 2).
- `work_units`: chooses each core's pivot (step 3).
- `pivots`: the main kernel, which loops over pivots.
- `centroid_search`: computes a pivot's remainder (step 4).
- `products`: multiplies pivots by remainders, as sparse or dense matrices (step 5).
- `counter`: drives all this, and accounts for leftovers (step 6).
"""
