"""The server's stated limits. docs/server.md lists them."""

MAX_BODY_BYTES = 65_536
"""The body of a request."""

REQUEST_SECONDS = 10
"""A connection is dropped if a whole request has not come this soon."""

MAX_MESSAGE_BYTES = 4_096
"""A message from a player. The longest answer that the checker reads fits, even in Chinese characters."""

MESSAGES_PER_SECOND = 10
MESSAGE_BURST = 40
"""A player may send this many messages at once, and from then on only at that rate."""

JUDGING_SECONDS = 0.25
"""The longest that a room spends on one answer. A real one takes about a millisecond."""

MESSAGES_PER_SECOND_OF_WORK = 200
"""A message that keeps the server busy counts as more than one, so that no player can hold up the others."""

MAX_UNSENT = 256
"""Messages that wait for a connection which does not read them. Past this, it is closed."""

GREETING_SECONDS = 10
"""A new connection must make or join a room this soon."""

MIN_PLAYERS = 2
MAX_PLAYERS = 40
MAX_NAME_LENGTH = 24
MIN_KEY_LENGTH = 16

MAX_KEPT_ANSWER = 100
"""A game's record keeps this many characters of a wrong answer."""

MAX_ROUNDS = 50
MIN_ROUND_SECONDS = 1
MAX_ROUND_SECONDS = 600

MAX_ROOMS = 1_000
MAX_ROOMS_PER_ADDRESS = 250
"""A whole school may share one address."""

EMPTY_ROOM_SECONDS = 600
"""A room is dropped after this long with nobody connected."""

SILENT_ROOM_SECONDS = 3_600
"""It is also dropped after this long without a message from any player."""
