"""Searches one hand at a time, to count the solutions for a target and to list them.

The modules, in reading order:

- `backward_search`: counts the cores of a subset that have a given value.
- `leftovers`: decides whether the cards that a core leaves over can be spent.
- `core_iterator`: yields the cores themselves, in a fixed order.
- `encoder`: turns a core and its leftover into postfix tokens.
- `per_hand`: the kernel that combines all these, for one target at a time.
- `all_targets`: the kernel that solves many targets of a hand in one pass. It uses `core_cache` for subsets
  that have tables, and `root_pass` for the full hand.
- `paths`: a separate kernel for the column `n_paths`.
"""
