"""Where both `python -m pipeline` and `census24` start."""

import gc
import sys

from pipeline.cli import PROGRAM, main
from pipeline.startup import use_one_blas_thread

GC_THRESHOLD = 100_000
"""New objects between two garbage collections. Imports create so many that Python's 700 slows short jobs."""


def start(program: str = "census24") -> None:
    use_one_blas_thread()
    gc.set_threshold(GC_THRESHOLD)
    status = main(program=program)
    gc.freeze()  # skips the garbage collection at exit, which would add a fifth to the time of the main job
    sys.exit(status)


if __name__ == "__main__":
    start(PROGRAM)
