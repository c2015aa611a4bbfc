"""Where both `python -m pipeline` and `census24` start."""

import gc
import sys

from pipeline.cli import PROGRAM, main
from pipeline.startup import use_one_blas_thread


def start(program: str = "census24") -> None:
    use_one_blas_thread()
    status = main(program=program)
    gc.freeze()  # skips the garbage collection at exit, which would add a fifth to the time of the main job
    sys.exit(status)


if __name__ == "__main__":
    start(PROGRAM)
