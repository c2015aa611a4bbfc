"""Exact arithmetic, the subsets of a hand, and tables of the values that small multisets of cards make.

The modules, in reading order:

- `values`, `wide_values`: exact arithmetic on doubles and on 256-bit integers.
- `multisets`: numbers the multisets of a deck, so that they can index arrays.
- `subsets`: numbers the subsets of one hand, and lists the ways to split each in two.
- `value_tables`: the layout of the tables, and lookups in them.
- `nodes`: builds a sum or product one operand at a time, so that each core arises once. Every search for
  cores uses it.
- `enumeration`: the kernel that fills the table of a multiset from the tables of smaller ones.
- `builder`: builds all the tables of a deck, in batches.
"""
