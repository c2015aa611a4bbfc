"""Watches the workers of a Dask cluster, and says why a run is getting nowhere."""

import logging
import time
from typing import TYPE_CHECKING, Any

from pipeline.batch.workers import cause_of
from pipeline.errors import WorkError

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

ANSWER_SECONDS = 10
"""How long the scheduler may take to answer."""

LOOK_SECONDS = 0.5
"""The least time between two looks at the workers."""

REMINDER_SECONDS = 30

IDLE_SECONDS = 300
"""How long a run may wait for missing or paused workers, with no task finished, before it gives up."""

MORE_MEMORY = "start `dask worker` with a higher `memory-limit`, or with fewer workers on each machine"


class ClusterWatch:
    def __init__(self, client: "Client") -> None:
        self._client, self._threads = client, 0
        self._next_look = self._next_reminder = self._last_well = time.monotonic()

    def threads(self) -> int:
        """How many threads can take a task. It warns of a hindrance, and raises if that lasts too long."""
        if time.monotonic() >= self._next_look:
            workers = self.workers()
            paused = {address: each for address, each in workers.items() if each.get("status") == "paused"}
            self._threads = sum(workers[address]["nthreads"] for address in workers.keys() - paused.keys())
            self._next_look = time.monotonic() + LOOK_SECONDS
            if paused:
                self._hindered(_why_paused(paused))
            elif not workers:
                self._hindered("the cluster has no workers: start some with `dask worker`")
            else:
                self.note_progress()
        return self._threads

    def note_progress(self) -> None:
        self._last_well = time.monotonic()

    def workers(self) -> dict[str, Any]:
        """What the scheduler knows of each worker, by address. It raises if the scheduler is gone."""
        try:
            # `scheduler_info` would hide a lost scheduler, and some versions list only five workers in it.
            client: Any = self._client
            return dict(client.sync(client.scheduler.identity, callback_timeout=ANSWER_SECONDS)["workers"])
        except Exception as error:
            raise WorkError(f"the scheduler no longer answers ({cause_of(error)})") from error

    def _hindered(self, hindrance: str) -> None:
        now = time.monotonic()
        if now >= self._next_reminder:
            log.warning("The run is held up, because %s.", hindrance)
            self._next_reminder = now + REMINDER_SECONDS
        if now - self._last_well > IDLE_SECONDS:
            raise WorkError(f"nothing was finished for {IDLE_SECONDS} s, because {hindrance}")


def _why_paused(paused: dict[str, Any]) -> str:
    """Dask gives no new task to a worker that uses most of its memory limit."""
    address, worker = min(paused.items())
    others = f" and {len(paused) - 1} more" * (len(paused) > 1)
    limit = (worker["memory_limit"] or 0) / 2**20
    return (
        f"Dask has paused the worker {address}{others} for nearing its memory limit of {limit:,.0f} MiB: "
        f"{MORE_MEMORY}"
    )
