"""Answers what the routes and the rooms ask, from the library if it can, and otherwise through a worker.

There are three pools of workers, so that no kind of work waits behind another: one solves for the API, one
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
from pipeline.server import dealing, tasks
from pipeline.server.bounds import MAX_ROOMS
from pipeline.server.dealing import Dealt
from pipeline.server.forms import DealQuery
from pipeline.server.games import OWN, games_on_offer, own_game
from pipeline.server.refusals import Refusal
from pipeline.server.settings import ServerSetup
from pipeline.server.workers import WorkerPool, WorkerProcess
from pipeline.solver import warm_up

log = logging.getLogger(__name__)

LOADING_SECONDS = 6
"""Cached kernels load sooner than this. After it, the server starts without waiting for them."""

STARTING_SECONDS = 600
"""If the workers are not ready by then, the server gives up. Without a cache, each has to compile."""

SPARE_WAIT_SECONDS = 4
"""A request waits in the queue for this much longer than the time limit, and is then refused."""

QUICK_CHECK_SECONDS = 0.01
"""Judging takes far less, unless a text is long and its numbers can be read in many ways."""

ROUND_DEALING_SECONDS = 10
ROUND_WAIT_SECONDS = 60


class Backend:
    """
    Attributes:
        game: The game of the API.
        games: The games that a room may choose, by name.
    """

    def __init__(self, setup: ServerSetup, library: Library | None) -> None:
        if library and setup.rules not in (None, library.rules):
            message = f"the library has {library.rules}, and the server plays by those: leave the rules out"
            raise InputError(message, "conflict", "rules")
        self.setup, self._library = setup, library
        self.game = own_game(library, setup.rules or Rules())
        self.games = games_on_offer(self.game)
        self.written_rules = self.game.rules.written()

        limits = setup.queue, setup.timeout, setup.timeout + SPARE_WAIT_SECONDS
        to_deal = partial(dealing.prepare_to_deal, setup.library)
        self._solvers = WorkerPool(setup.workers, *limits, tasks.prepare_to_solve)
        self._api_dealer = WorkerPool(1, *limits, to_deal)
        self._room_dealer = WorkerPool(1, MAX_ROOMS, ROUND_DEALING_SECONDS, ROUND_WAIT_SECONDS, to_deal)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """The workers are ready inside the `with` block, and gone after it."""
        pools = [self._api_dealer, self._room_dealer, self._solvers]
        background = [compiled := asyncio.create_task(_compile_kernels())]
        try:
            await asyncio.wait([compiled], timeout=LOADING_SECONDS)
            if not compiled.done():
                log.info("The solver is being compiled. Until it is ready, large hands may run out of time.")
                compiled.add_done_callback(_tell_of_compiling)
            background += [asyncio.create_task(pool.keep_staffed(compiled)) for pool in pools]
            try:
                await asyncio.wait_for(
                    asyncio.gather(*(pool.ready.wait() for pool in pools)), STARTING_SECONDS
                )
            except TimeoutError:
                raise WorkError("the server's workers could not be started") from None
            yield
        finally:
            for task in background:
                task.cancel()
            await asyncio.wait(background)

    def puzzle(self, cards: object, target: object) -> Puzzle:
        return Puzzle.read(cards, self.game.usual_target if target is None else target, self.game.rules)

    async def solve(self, puzzle: Puzzle) -> dict[str, Any]:
        """The fields `solvable`, `solution`, `n_distinct` and `source`."""
        if stored := self._stored(puzzle):
            return stored
        task = partial(tasks.solving, checked_puzzle(puzzle), self.setup.timeout)
        return await self._solvers.run(task) | {"source": "solver"}

    def _stored(self, puzzle: Puzzle) -> dict[str, Any] | None:
        try:
            entry = self._library.lookup(puzzle.hand, puzzle.target) if self._library else None
        except (InputError, OSError) as error:
            log.warning("The library could not be read, so the hand is solved instead: %s", error)
            return None
        if entry is None or (entry.solvable and not entry.solution):  # a run need not store solutions
            return None
        facts = {"solvable": entry.solvable, "solution": entry.solution, "n_distinct": entry.n_distinct}
        return facts | {"source": "library"}

    async def check(self, answer: str, puzzle: Puzzle, lang: str) -> Verdict:
        """Nearly every answer is judged here and now. A worker gets those that are slow, or need solving."""

        def is_solvable() -> bool:
            self.refuse_in_a_contest()
            if stored := self._stored(puzzle):
                return bool(stored["solvable"])
            raise TimeLimitError

        with suppress(TimeLimitError), time_limit(QUICK_CHECK_SECONDS):
            return judge(answer, puzzle, lang, is_solvable)
        may_solve = not self.setup.contest
        return await self._solvers.run(
            partial(tasks.judging, answer, puzzle, lang, may_solve, self.setup.timeout)
        )

    def refuse_in_a_contest(self) -> None:
        if self.setup.contest:
            raise Refusal("solving is turned off for a contest", "turned_off", status=403)

    async def hint(self, puzzle: Puzzle, steps: str | list[str] | None, lang: str) -> dict[str, Any]:
        task = partial(tasks.hinting, checked_puzzle(puzzle), steps, lang, self.setup.timeout)
        return await self._solvers.run(task)

    async def deal(self, query: DealQuery) -> Puzzle:
        task = partial(dealing.filtered_puzzle, query, self.game, self.setup.library, self.setup.timeout)
        return await self._api_dealer.run(task)

    async def deal_round(self, game_name: str, level: str, played: Collection[Puzzle]) -> Dealt:
        game = self.games[game_name]
        library = self.setup.library if game_name == OWN else None
        task = partial(dealing.for_a_room, game, library, level, played, ROUND_DEALING_SECONDS)
        return await self._room_dealer.run(task)


def _tell_of_compiling(compiled: asyncio.Future[None]) -> None:
    if not compiled.cancelled():
        log.info("The solver is ready.")


async def _compile_kernels() -> None:
    """One process fills the cache, so that the workers only have to load from it."""
    worker = WorkerProcess()
    try:
        await worker.begin(warm_up)
    finally:
        worker.kill()
        await asyncio.wait([worker.ended])
