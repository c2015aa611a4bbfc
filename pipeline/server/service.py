"""Handles requests from the routes and the rooms, using the library if possible and otherwise a worker.

There are three worker pools, so that one kind of work never waits behind another: one solves for the API, one
deals for the API, and one deals for the rooms.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from pipeline.checker.judge import Verdict, judge
from pipeline.clock import time_limit
from pipeline.errors import InputError, TimeLimitError, WorkError
from pipeline.game.puzzle import Puzzle, checked_puzzle
from pipeline.game.rules import Rules
from pipeline.library.lookup import Library
from pipeline.server import dealer, tasks
from pipeline.server.dealer import DealtPuzzle
from pipeline.server.errors import RequestError
from pipeline.server.games import OWN_GAME, available_games, server_game
from pipeline.server.limits import MAX_ROOMS
from pipeline.server.schemas import DealQuery
from pipeline.server.settings import ServerSettings
from pipeline.server.workers import WorkerPool, WorkerProcess
from pipeline.solver import warm_up

log = logging.getLogger(__name__)

KERNEL_LOAD_SECONDS = 6
"""Long enough to load cached kernels. After this, the server starts without waiting for compilation."""

STARTUP_SECONDS = 600
"""Startup fails if the workers are not ready within this time. Without a cache, each has to compile."""

EXTRA_WAIT_SECONDS = 4
"""A request may wait in the queue for the time limit plus this long, and is then rejected."""

QUICK_CHECK_SECONDS = 0.01
"""The time limit for judging in the main process. Only a long answer with ambiguous numbers exceeds it."""

ROUND_DEALING_SECONDS = 10
ROUND_WAIT_SECONDS = 60


class PuzzleService:
    """Solves, checks, hints and deals for the whole server.

    Attributes:
        game: The game that the API uses.
        games: The games that a room may choose, by name.
    """

    def __init__(self, settings: ServerSettings, library: Library | None) -> None:
        if library and settings.rules not in (None, library.rules):
            message = f"the library has {library.rules}, and the server plays by those: leave the rules out"
            raise InputError(message, "conflict", "rules")
        self.settings, self._library = settings, library
        self.game = server_game(library, settings.rules or Rules())
        self.games = available_games(self.game)
        self.rules_json = self.game.rules.to_config()

        pool_limits = settings.queue, settings.timeout, settings.timeout + EXTRA_WAIT_SECONDS
        init_dealer = partial(dealer.init_dealer, settings.library)
        self._solvers = WorkerPool(settings.workers, *pool_limits, tasks.init_solver)
        self._api_dealer = WorkerPool(1, *pool_limits, init_dealer)
        self._room_dealer = WorkerPool(1, MAX_ROOMS, ROUND_DEALING_SECONDS, ROUND_WAIT_SECONDS, init_dealer)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start the workers and wait until they are ready. Stop them when the `with` block exits."""
        pools = [self._api_dealer, self._room_dealer, self._solvers]
        background = [compiled := asyncio.create_task(_compile_kernels())]
        try:
            await asyncio.wait([compiled], timeout=KERNEL_LOAD_SECONDS)
            if not compiled.done():
                log.info("The solver is being compiled. Until it is ready, large hands may run out of time.")
                compiled.add_done_callback(_log_compiled)
            background += [asyncio.create_task(pool.supervise(compiled)) for pool in pools]
            try:
                all_ready = asyncio.gather(*(pool.ready.wait() for pool in pools))
                await asyncio.wait_for(all_ready, STARTUP_SECONDS)
            except TimeoutError:
                raise WorkError("the server's workers could not be started") from None
            yield
        finally:
            for task in background:
                task.cancel()
            await asyncio.wait(background)

    def parse_puzzle(self, cards: object, target: object) -> Puzzle:
        return Puzzle.read(cards, self.game.default_target if target is None else target, self.game.rules)

    async def solve(self, puzzle: Puzzle) -> dict[str, Any]:
        """Look up or solve a puzzle. Return the fields `solvable`, `solution`, `n_distinct` and `source`."""
        if stored := self._look_up(puzzle):
            return stored
        task = partial(tasks.solve_task, checked_puzzle(puzzle), self.settings.timeout)
        return await self._solvers.run(task) | {"source": "solver"}

    def _look_up(self, puzzle: Puzzle) -> dict[str, Any] | None:
        try:
            entry = self._library.lookup(puzzle.hand, puzzle.target) if self._library else None
        except (InputError, OSError) as error:
            log.warning("The library could not be read, so the hand is solved instead: %s", error)
            return None
        if entry is None or (entry.solvable and not entry.solution):  # a run need not store solutions
            return None
        fields = {"solvable": entry.solvable, "solution": entry.solution, "n_distinct": entry.n_distinct}
        return fields | {"source": "library"}

    async def check(self, answer: str, puzzle: Puzzle, lang: str) -> Verdict:
        """Judge an answer in this process, or in a worker if judging is slow or needs the solver."""

        def is_solvable() -> bool:
            self.require_solving_enabled()
            if stored := self._look_up(puzzle):
                return bool(stored["solvable"])
            raise TimeLimitError  # hand the check over to a worker

        with suppress(TimeLimitError), time_limit(QUICK_CHECK_SECONDS):
            return judge(answer, puzzle, lang, is_solvable)
        may_solve = not self.settings.contest
        task = partial(tasks.check_task, answer, puzzle, lang, may_solve, self.settings.timeout)
        return await self._solvers.run(task)

    def require_solving_enabled(self) -> None:
        if self.settings.contest:
            raise RequestError("solving is turned off for a contest", "turned_off", status=403)

    async def hint(self, puzzle: Puzzle, steps: str | list[str] | None, lang: str) -> dict[str, Any]:
        task = partial(tasks.hint_task, checked_puzzle(puzzle), steps, lang, self.settings.timeout)
        return await self._solvers.run(task)

    async def deal(self, query: DealQuery) -> Puzzle:
        task = partial(dealer.deal_for_api, query, self.game, self.settings.library, self.settings.timeout)
        return await self._api_dealer.run(task)

    async def deal_round(self, game_name: str, level: str, played: Collection[Puzzle]) -> DealtPuzzle:
        game = self.games[game_name]
        library = self.settings.library if game_name == OWN_GAME else None
        task = partial(dealer.deal_for_room, game, library, level, played, ROUND_DEALING_SECONDS)
        return await self._room_dealer.run(task)


def _log_compiled(compiled: asyncio.Future[None]) -> None:
    if not compiled.cancelled():
        log.info("The solver is ready.")


async def _compile_kernels() -> None:
    """Compile the kernels in one temporary process, so that the workers can load them from the cache."""
    worker = WorkerProcess()
    try:
        await worker.submit(warm_up)
    finally:
        worker.kill()
        await asyncio.wait([worker.exited])
