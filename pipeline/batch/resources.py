"""The cores and the memory that this process may use, and how many workers fit into them.

Under Docker, Kubernetes and SLURM, the operating system reports the whole host. The real limits are those of
the process's control groups, a feature of Linux that `proclimits` reads.
"""

import logging
import os
import sys
from math import ceil, inf

import psutil

from pipeline.batch.progress import bytes_text

if sys.platform == "linux":
    import proclimits

log = logging.getLogger(__name__)

WORKER_BYTES = 400e6
"""The memory of a worker without any large tables: its libraries, the compiler, and one shard of rows."""


def cpu_count() -> int:
    """The cores that this process may use. A fractional quota is rounded up."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return ceil(min(len(os.sched_getaffinity(0)), proclimits.get_cpu_limit() or inf))


def available_memory() -> int:
    """The bytes that this process and its workers can still allocate."""
    available = int(psutil.virtual_memory().available)
    if sys.platform == "linux" and (budget := proclimits.get_memory_budget()):
        return min(available, budget.available)
    return available


def auto_workers(tasks: float = inf, table_bytes: float = 0, shared_bytes: float = 0) -> int:
    """One worker for each core, or fewer if memory is short, but at least one.

    Args:
        tasks: The most workers that could be kept busy.
        table_bytes: The memory that each worker needs in addition to `WORKER_BYTES`.
        shared_bytes: The memory that the workers need only once, however many they are.
    """
    wanted, available = int(min(cpu_count(), tasks)), available_memory()
    fitting = max(int((available - shared_bytes) / (WORKER_BYTES + table_bytes)), 1)
    if fitting < wanted:
        log.info(
            "Using %d of %d cores, because only %s of memory is available.",
            fitting,
            wanted,
            bytes_text(available),
        )
    return min(fitting, wanted)
