"""The WebSocket routes of the rooms. Each connection belongs to one player, set by its first message."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from time import thread_time

from fastapi import FastAPI, WebSocket, WebSocketDisconnect

from pipeline.server import messages
from pipeline.server.errors import RequestError
from pipeline.server.limits import HANDSHAKE_SECONDS
from pipeline.server.players import Player, SendQueue
from pipeline.server.registry import RoomRegistry
from pipeline.server.room import Room

CLOSING_SECONDS = 5
"""How long a closing connection gets to flush its remaining messages."""


def add_room_routes(app: FastAPI, rooms: RoomRegistry, origins: Collection[str]) -> None:
    @app.websocket("/rooms")
    @app.websocket("/rooms/{code}")
    async def connection(socket: WebSocket) -> None:
        if not _is_allowed_origin(socket, origins):
            await socket.close()  # closing before accepting sends HTTP 403
            return
        await socket.accept()
        socket.state.source = "room"
        send_queue = SendQueue()
        sender = asyncio.create_task(_send_all(socket, send_queue))
        try:
            await _handle_messages(socket, send_queue, rooms)
        except RequestError as error:
            send_queue.send_error(error)
        except WebSocketDisconnect:
            pass
        finally:
            send_queue.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(sender, CLOSING_SECONDS)


def _is_allowed_origin(socket: WebSocket, origins: Collection[str]) -> bool:
    """Check the Origin header. Browsers always send it, and other clients that omit it are allowed."""
    origin = socket.headers.get("origin")
    if origin is None or origin.lower() in origins:
        return True
    return origin.lower().partition("://")[2] == socket.headers.get("host", "?").lower()


async def _send_all(socket: WebSocket, send_queue: SendQueue) -> None:
    # Starlette and uvicorn raise RuntimeError on a send to a connection that they have closed.
    with suppress(WebSocketDisconnect, RuntimeError):
        while (text := await send_queue.pending.get()) is not None:
            await socket.send_text(text)
        await socket.close()


async def _receive(socket: WebSocket) -> str | bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return event.get("text") or event.get("bytes") or ""


async def _handle_messages(socket: WebSocket, send_queue: SendQueue, rooms: RoomRegistry) -> None:
    """Join a room and handle messages. A `RequestError` raised from here closes the connection."""
    room, player = await _handshake(socket, send_queue, rooms)
    try:
        while True:
            text = await _receive(socket)
            if not send_queue.is_open:  # the player has left or been replaced, or the room has closed
                return
            player.rate_limiter.charge_message()
            start = thread_time()
            try:
                _dispatch(room, player, send_queue, text)
            except RequestError as error:
                send_queue.send_error(error)
            player.rate_limiter.charge_cpu_time(thread_time() - start)
            await asyncio.sleep(0)  # yield, so that a burst of messages does not delay other players
    finally:
        room.disconnect(player, send_queue)


async def _handshake(socket: WebSocket, send_queue: SendQueue, rooms: RoomRegistry) -> tuple[Room, Player]:
    try:
        handshake = messages.parse_message(await asyncio.wait_for(_receive(socket), HANDSHAKE_SECONDS))
    except TimeoutError:
        message = f"the first message must come within {HANDSHAKE_SECONDS} s"
        raise RequestError(message, "missing", "type") from None
    code = socket.path_params.get("code")
    if isinstance(handshake, messages.CreateMessage) and not code:
        room = await rooms.open_room(handshake, socket.client.host if socket.client else "")
    elif isinstance(handshake, messages.JoinMessage | messages.ResumeMessage) and code:
        room = rooms.find(code)
    else:
        raise RequestError("send create to /rooms, or join or resume to /rooms/CODE", field="type")
    if isinstance(handshake, messages.ResumeMessage):
        player = room.roster.find_by_token(handshake.token)
    else:
        player = room.admit(handshake.name, handshake.key)
    player.rate_limiter.charge_message()
    room.connect(player, send_queue, handshake.lang)
    return room, player


def _dispatch(room: Room, player: Player, send_queue: SendQueue, text: str | bytes) -> None:
    match message := messages.parse_message(text):
        case messages.AnswerMessage():
            room.answer(player, message.round, message.text)
        case messages.PassMessage():
            room.pass_round(player, message.round)
        case messages.SkipMessage():
            room.skip_round(player, message.round)
        case messages.SimpleMessage(type="finish"):
            room.finish_game(player)
        case messages.RemoveMessage():
            room.kick(player, message.id)
        case messages.SimpleMessage(type="record"):
            room.send_record(player)
        case messages.SimpleMessage(type="ping"):
            send_queue.send({"type": "pong"})
        case messages.SimpleMessage(type="leave"):
            room.remove(player)
        case messages.SimpleMessage():
            room.advance(player, message.type)
        case _:
            raise RequestError("this connection is in a room already", "wrong_phase", "type")
