"""Settings that affect how the solver works, but never its results."""

from dataclasses import dataclass
from math import inf

from pipeline.engine.runtime.backend import Backend
from pipeline.limits import MAX_HAND_BYTES


@dataclass(frozen=True)
class SolverOptions:
    """The defaults choose whatever should be fastest. Tests and benchmarks pass others.

    Attributes:
        method: The `name` of a method that a job must use if it can, however slow that is.
        backend: Likewise, the backend to use wherever it is exact.
        max_compile_seconds: The longest wait for loading or compiling kernels.
        max_hand_bytes: The memory limit for the tables and the search of one hand.
        max_shared_entries: The maximum number of values in tables that a list of puzzles shares. The default
            takes about a gigabyte, and is enough for six cards up to 100. With 0, nothing is shared.
        max_chunk_rows: The maximum number of puzzles of a list that are solved in one call.
        initial_store_capacity: The number of values that the general solver allocates at first.
        max_block_targets: The maximum number of targets that a count by value takes together.
        counting_task_seconds: The minimum and maximum planned time of one task of a count by value.
    """

    method: str | None = None
    backend: Backend | None = None
    max_compile_seconds: float = inf
    max_hand_bytes: float = MAX_HAND_BYTES
    max_shared_entries: int = 8_000_000
    max_chunk_rows: int = 20_000
    initial_store_capacity: int = 2**16
    max_block_targets: int = 1000
    counting_task_seconds: tuple[float, float] = (0.5, 15)
