"""What a caller may say about how an answer is found. No policy changes an answer."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from pipeline.engine.runtime.backend import Backend
from pipeline.limits import MAX_HAND_BYTES


class Method(Enum):
    """The ways to solve a game that has cores. Any other game takes the general solver."""

    ALONE = auto()  # each hand gets tables of its own, and works back from each target
    BY_HAND = auto()  # the same, but the hands share the tables of their deck
    ALL_TARGETS = auto()  # they share tables, and one pass over a hand answers all its targets
    SETS = auto()  # the general solver gives the verdicts, if no count and no solution is wanted
    BY_VALUE = auto()  # the counts of a whole census are found at once, and solutions are then listed by hand


@dataclass(frozen=True)
class SolverOptions:
    """The default picks whatever should be quickest. Tests pass others, to reach every method.

    Attributes:
        method, backend: What to use wherever it can serve, however slow that is.
        max_compile_seconds: The seconds that may be spent on loading or compiling a kernel.
        max_hand_bytes: The memory that the search of one hand may take.
        max_shared_entries: The most values in tables that a list of puzzles shares. The default is about a
            gigabyte, and is enough for six cards up to 100.
        max_chunk_rows: The most puzzles of a list that go to a solver in one call.
        initial_store_capacity: The values that the general solver has room for at first.
        piece_seconds: The least and the most time that a piece of a count by value is planned to take.
    """

    method: Method | None = None
    backend: Backend | None = None
    max_compile_seconds: float = inf
    max_hand_bytes: float = MAX_HAND_BYTES
    max_shared_entries: int = 8_000_000
    max_chunk_rows: int = 20_000
    initial_store_capacity: int = 2**16
    piece_seconds: tuple[float, float] = (0.5, 15)
