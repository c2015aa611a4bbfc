"""The server's limits, as documented in docs/server.md."""

MAX_BODY_BYTES = 65_536

REQUEST_TIMEOUT_SECONDS = 10
"""A connection is dropped if a complete request does not arrive within this time."""

MAX_MESSAGE_BYTES = 4_096
"""The limit on a player's message. It fits the longest answer that the checker accepts, even in Chinese."""

MESSAGES_PER_SECOND = 10
MESSAGE_BURST = 40
"""A player may send a burst of this many messages, and after that only MESSAGES_PER_SECOND."""

MAX_JUDGING_SECONDS = 0.25
"""The time limit for judging one answer in a room. A typical answer takes about a millisecond."""

MESSAGES_PER_CPU_SECOND = 200
"""CPU time counts against a player's rate limit at this rate, so that no player can stall the others."""

MAX_PENDING_MESSAGES = 256
"""A connection is closed when more than this many outgoing messages are waiting for it to read them."""

HANDSHAKE_SECONDS = 10
"""A new connection must create or join a room within this time."""

MIN_PLAYERS = 2
MAX_PLAYERS = 40
MAX_NAME_LENGTH = 24
MIN_KEY_LENGTH = 16

MAX_RECORDED_ANSWER_LENGTH = 100
"""A game's record truncates a wrong answer to this many characters."""

MAX_RECORDED_PLAYERS = 200
"""Beyond this many players, a game's record forgets any who leave without a point."""

MAX_ROUNDS = 50
MIN_ROUND_SECONDS = 1
MAX_ROUND_SECONDS = 600

MAX_ROOMS = 1_000
MAX_ROOMS_PER_ADDRESS = 250
"""This is high because a whole school may share one IP address."""

EMPTY_ROOM_SECONDS = 600
"""A room is dropped after this long with nobody connected."""

INACTIVE_ROOM_SECONDS = 3_600
"""A room is also dropped after this long without activity from any player."""
