"""Counts the cores of every multiset of a size at once, by asking about each value only once.

The walk by hand asks thousands of tables the same question, such as "can you make 6?", and most say no.
Here the question is put once, to the whole deck, and the answer is a list of *postings*: each multiset
that makes the value, with its number of cores. Joining two operands multiplies their postings like
polynomials, because any multiset for the one goes with any multiset for the other.

Take five cards, the target 24, and tables for up to two cards, which is the *depth*.

1. The `dictionary` says that one card makes 3 as {3}, and that two cards make 3 as a factor with {1 2},
   {1 4}, {2 5} and so on.
2. A node has at most one operand with more than half of the core's cards. Follow such operands from the root
   until a node has none. That node is *narrow*, and the cards beside the path only fix what it must be worth.
   In 8*(1-10+2*6), the card 8 leaves the other four to make a sum worth 3. That is a *need*, and {8} is
   one of its postings. `needs` lists them all.
3. So a core is a need and a few operands, each of which is a value with postings. The one with the most cards
   is its *leader*, here the term 12. A need wins a tie, and of two operands the higher wins. A need also
   leads if it is large, or if every operand is a lone card. `leaders` takes each value in turn as the leader.
4. `narrow` finds all that can go with a leader, by values alone: the need 3 and the term 12 leave two
   cards to make -9, and the dictionary says that a card 1 can begin that. Only then do multisets come in:
   {1 8 10} joins the leader's *rest*, a vector over three cards. `unions` has the number of each multiset.
5. `products` multiplies each leader's postings by its rest, so {1 8 10} joins {2 6} and {3 4}.

The cores with one sort of leader are a *stint*, which can be cut into *shares*. A job's *piece* is a share of
a long stint, or several short ones.

**No count can overflow or round.** A core of k cards can be written as k - 1 steps, each of which is a+b,
|a-b|, a*b, a/b or b/a, and there are 1*3*5*...*(2k - 3) ways to bracket the cards. Added up over all the
parts of eleven cards, that allows fewer than 7.2e15 cores. Every weight, product and partial sum here counts
some of the cores of one multiset, and nothing is ever subtracted. So all are under 2^53, which is 9.0e15, and
doubles hold them exactly, in whatever order they are added. The bound does not cover twelve cards.
"""
