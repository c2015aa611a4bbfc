"""The routes under /api. They are stateless, so all servers with the same rules respond alike."""

from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response

from pipeline.checker.judge import checked_language
from pipeline.errors import quoted
from pipeline.server import schemas
from pipeline.server.errors import RequestError
from pipeline.server.responses import json_response
from pipeline.server.service import PuzzleService

_SOLVE_PARAMETERS = [
    {
        "name": name,
        "in": "query",
        "required": name == "cards",
        "schema": {"type": "string"},
        "example": example,
    }
    for name, example in (("cards", "3,3,8,8"), ("target", "24"))
]
"""Declared only for /openapi.json. The route parses them, as FastAPI's parsing is slower than a look-up."""


def _response_docs(model: type) -> dict[str, Any]:
    """Return the decorator arguments that document a route's responses in /openapi.json."""
    errors = {"4XX": "The request is refused", "5XX": "The server is busy, or ran out of time"}
    responses = {code: {"model": schemas.ErrorReply, "description": text} for code, text in errors.items()}
    return {"response_model": model, "responses": responses}


def add_api_routes(app: FastAPI, service: PuzzleService) -> None:
    @app.get(
        "/api/solve", **_response_docs(schemas.SolveReply), openapi_extra={"parameters": _SOLVE_PARAMETERS}
    )
    async def solve(request: Request) -> Response:
        """Look a hand up in the library, or else solve it."""
        service.require_solving_enabled()
        query = request.query_params
        # Ignoring a parameter such as `fractions=false` would silently answer a different question.
        if unknown := sorted(query.keys() - {"cards", "target"}):
            raise RequestError(f"{quoted(unknown[0])} is not a field here: leave it out", field=unknown[0])
        puzzle = service.parse_puzzle(" ".join(query.getlist("cards")), query.get("target"))
        result = await service.solve(puzzle)
        request.state.source = result["source"]
        return json_response(result | {"rules": service.rules_json})

    @app.post("/api/hint", **_response_docs(schemas.HintReply))
    async def hint(request: Request, body: schemas.HintBody) -> Response:
        """Say whether an attempt can still succeed, and give one next step."""
        service.require_solving_enabled()
        puzzle = service.parse_puzzle(body.cards, body.target)
        result = await service.hint(puzzle, body.steps, checked_language(body.lang))
        request.state.source = "solver"
        return json_response(result | {"rules": service.rules_json})

    @app.post("/api/check", **_response_docs(schemas.CheckReply))
    async def check(request: Request, body: schemas.CheckBody) -> Response:
        """Judge an answer, an answer in steps, or a claim that there is no solution."""
        puzzle, lang = service.parse_puzzle(body.cards, body.target), checked_language(body.lang)
        verdict = await service.check(body.answer, puzzle, lang)
        request.state.source = "checker"
        return json_response({"ok": verdict.ok, "reason": verdict.reason, "message": verdict.message})

    @app.get("/api/deal", **_response_docs(schemas.DealReply))
    async def deal(request: Request, query: Annotated[schemas.DealQuery, Query()]) -> Response:
        """Draw one puzzle. It is solvable unless an unsolvable one is asked for."""
        puzzle = await service.deal(query)
        request.state.source = "library" if service.settings.library else "solver"
        body = {"nums": puzzle.hand, "target": puzzle.target}
        return json_response(body, headers={"Cache-Control": "no-store"})
