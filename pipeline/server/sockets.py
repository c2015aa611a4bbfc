"""The WebSocket routes of the rooms. A connection speaks for one player, whom its first message decides."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from time import thread_time

from fastapi import FastAPI, WebSocket, WebSocketDisconnect

from pipeline.server.bounds import GREETING_SECONDS
from pipeline.server.directory import RoomDirectory
from pipeline.server.messages import (
    Attempt,
    BareMessage,
    Create,
    GivingUp,
    Join,
    Removal,
    Resume,
    read_message,
)
from pipeline.server.players import Line, Player
from pipeline.server.refusals import Refusal
from pipeline.server.room import Room

CLOSING_SECONDS = 5
"""How long the last messages may take to go out, once a connection is to be closed."""


def add_rooms(app: FastAPI, rooms: RoomDirectory, origins: Collection[str]) -> None:
    @app.websocket("/rooms")
    @app.websocket("/rooms/{code}")
    async def connection(socket: WebSocket) -> None:
        if not _is_from_a_trusted_page(socket, origins):
            await socket.close()  # before it is accepted, this is the status 403
            return
        await socket.accept()
        socket.state.source = "room"
        line = Line()
        sending = asyncio.create_task(_send_all(socket, line))
        try:
            await _converse(socket, line, rooms)
        except Refusal as refusal:
            line.refuse(refusal)
        except WebSocketDisconnect:
            pass
        finally:
            line.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(sending, CLOSING_SECONDS)


def _is_from_a_trusted_page(socket: WebSocket, origins: Collection[str]) -> bool:
    """A browser always says which site's page is connecting. An app says nothing, and is let in."""
    origin = socket.headers.get("origin")
    if origin is None or origin.lower() in origins:
        return True
    return origin.lower().partition("://")[2] == socket.headers.get("host", "?").lower()


async def _send_all(socket: WebSocket, line: Line) -> None:
    # Starlette and uvicorn raise a RuntimeError for sending on a connection that they have closed.
    with suppress(WebSocketDisconnect, RuntimeError):
        while (text := await line.unsent.get()) is not None:
            await socket.send_text(text)
        await socket.close()


async def _received(socket: WebSocket) -> str | bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return event.get("text") or event.get("bytes") or ""


async def _converse(socket: WebSocket, line: Line, rooms: RoomDirectory) -> None:
    """A `Refusal` that escapes from here ends the connection."""
    room, player = await _seat(socket, line, rooms)
    try:
        while True:
            text = await _received(socket)
            if not line.is_open:  # the player has left or been replaced, or the room has closed
                return
            player.pace.count_one()
            start = thread_time()
            try:
                _act(room, player, line, text)
            except Refusal as refusal:
                line.refuse(refusal)
            player.pace.count_work(thread_time() - start)
            await asyncio.sleep(0)  # messages that arrived together must not keep other players waiting
    finally:
        room.disconnect(player, line)


async def _seat(socket: WebSocket, line: Line, rooms: RoomDirectory) -> tuple[Room, Player]:
    try:
        greeting = read_message(await asyncio.wait_for(_received(socket), GREETING_SECONDS))
    except TimeoutError:
        raise Refusal(f"the first message must come within {GREETING_SECONDS} s", "missing", "type") from None
    code = socket.path_params.get("code")
    if isinstance(greeting, Create) and not code:
        room = await rooms.open_room(greeting, socket.client.host if socket.client else "")
    elif isinstance(greeting, Join | Resume) and code:
        room = rooms.find(code)
    else:
        raise Refusal("send create to /rooms, or join or resume to /rooms/CODE", field="type")
    if isinstance(greeting, Resume):
        player = room.seats.holder_of(greeting.token)
    else:
        player = room.admit(greeting.name, greeting.key)
    player.pace.count_one()
    room.connect(player, line, greeting.lang)
    return room, player


def _act(room: Room, player: Player, line: Line, text: str | bytes) -> None:
    match message := read_message(text):
        case Attempt():
            room.answer(player, message.round, message.text)
        case GivingUp():
            room.give_up(player, message.round)
        case Removal():
            room.send_away(player, message.id)
        case BareMessage(type="record"):
            room.send_record(player)
        case BareMessage(type="ping"):
            line.send({"type": "pong"})
        case BareMessage(type="leave"):
            room.remove(player)
        case BareMessage():
            room.go_on(player, message.type)
        case _:
            raise Refusal("this connection is in a room already", "wrong_phase", "type")
