import os
import sys

from pipeline.cli import main

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start an idle thread for each core
    sys.exit(main())
