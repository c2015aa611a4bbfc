"""Where both `python -m pipeline` and `census24` start."""

import gc
import sys

from pipeline.cli import PROGRAM, main
from pipeline.startup import use_one_blas_thread

NEW_OBJECTS_PER_COLLECTION = 100_000
"""Python's default is 700. Imports and tables make many objects and little garbage, so that wastes time."""


def start(program: str = "census24") -> None:
    use_one_blas_thread()
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    status = main(program=program)
    gc.freeze()  # the process is ending, so Python need not look through its objects for garbage again
    sys.exit(status)


if __name__ == "__main__":
    start(PROGRAM)
