"""The stated limits. docs/config.md gives the reason for each."""

MAX_SIZE = 12
"""Cards in a hand that is searched exhaustively, as every hand of a job is."""

MAX_LARGE_SIZE = 100
"""Cards in a *large* hand: one above its limit for an exhaustive search, for which one solution is sought."""

MAX_READ_SIZE = 500
"""Cards in a hand that is only checked or looked up. The longest accepted answer could use no more."""

MAX_COUNTED_SIZE = 9
"""Cards in a hand whose solutions are all listed, or are counted outside a job."""

MAX_JOB_COUNTED_SIZE = 11
"""Cards in a hand whose solutions a job counts. `engine.by_value` proves that those counts are exact."""

MAX_PATHS_SIZE = 8
"""Cards in a hand whose paths are counted."""

MAX_SIZE_WITHOUT_CORES = 8
"""Cards in a hand with a negative card or target, with - but no +, or with / but no *."""

MAX_SIZE_WITH_SEVERAL = 5
"""Cards in a hand under more than one house operation. Each rule declares the limit for itself alone."""

MAX_PORTED_SIZE = 6
"""Cards in a hand that the Lua and JavaScript solvers search. One more takes thirty times as long."""

MAX_HAND_BYTES = 2_000_000_000
"""Memory for the tables and the scratch space of one hand. A search that needs more is stopped."""

MAX_VALUE = 1_000_000
"""A card or a target; for a fraction, its numerator and its denominator."""

MAX_TARGETS = 100_000
"""Targets in a job."""

MAX_COPIES = 100
"""Copies of one card in a deck."""

MAX_ROWS = 1_000_000_000
"""Rows in a job."""

MAX_WORKERS = 1024

MAX_SHARDS = 100_000
"""Shards in a job, which is several weeks of work for one core."""

MAX_CONFIG_BYTES = 100_000
